/** Writes an HTML page and opens it for the user. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { getCacheFolder } from "../config/host.ts";
import { PAGE_START } from "../pages/shell.ts";
import { openInWebBrowser } from "../system/web-browser.ts";
import type { CommandContext } from "./command-context.ts";
import { resolveOutPath, STANDARD_OUTPUT, saveOutFile } from "./out-file.ts";
import { createMessage, type Document } from "./result.ts";

/** Writes the page of `data` to `out`, or else to `name` in the cache folder and opens that. The result's only line is the path. */
export async function deliverPage<Data extends Document["data"]>(
  data: Data,
  pageOf: (data: Data) => string,
  name: string,
  out: string | undefined,
  run: CommandContext,
): Promise<Document> {
  if (run.dataOnly && out === undefined) return createMessage(data, []);
  if (out === STANDARD_OUTPUT) return createMessage(data, pageOf(data).split("\n"));
  const { host } = run.context;
  const path = out === undefined ? join(getCacheFolder(host), "pages", name) : resolveOutPath(out, name, host);
  if (out === undefined) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  saveOutFile(path, pageOf(data), PAGE_START);
  if (out === undefined && !(await openInWebBrowser(path, host)))
    run.note("No web browser was opened. Open the file yourself, or set BROWSER.");
  return createMessage(data, [path]);
}
