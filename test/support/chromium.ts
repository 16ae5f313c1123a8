import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll } from "vitest";

const CHROMIUM = "/usr/bin/chromium";
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-pings",
  "--host-resolver-rules=MAP * ~NOTFOUND",
];

/** Call once at the top of a test file, whose tests then share one headless Chromium. */
export function useChromium() {
  let home: string | undefined;
  let starting: Promise<import("playwright-core").Browser> | undefined;
  afterAll(async () => {
    await (await starting)?.close();
    if (home) rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }, 60_000);

  async function start() {
    const { chromium } = await import("playwright-core");
    home = mkdtempSync(join(tmpdir(), "ah-chromium-"));
    return chromium.launch({ executablePath: CHROMIUM, args: OFFLINE, env: { HOME: home, PATH: "/usr/bin:/bin" } });
  }

  /** `test` is the test's context. `problems` gathers console errors, exceptions, dialogs and requests. */
  return async function openPage(test, path, options = {}) {
    test.skip(!existsSync(CHROMIUM), `${CHROMIUM} is missing: install the chromium package`);
    starting ??= start();
    const page = await (await starting).newPage({ offline: true, ...options });
    test.onTestFinished(() => page.close());
    const address = pathToFileURL(path).href;
    const problems: string[] = [];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => {
      if (request.url() !== address && !/^(data|blob):/.test(request.url())) problems.push(`request: ${request.url()}`);
    });
    await page.goto(address);
    return { page, problems };
  };
}
