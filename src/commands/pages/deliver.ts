/** Gets a finished page to the person. */
import { closeSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { cacheFolder, expandPath } from "../../config/host.ts";
import { span } from "../../model/line.ts";
import { errorCode, reasonOf, UserError } from "../../model/user-error.ts";
import { PAGE_START } from "../../pages/shell.ts";
import { openInWebBrowser } from "../../system/web-browser.ts";
import type { Run } from "../command.ts";
import type { Document } from "../result.ts";

function holdsPage(path: string): boolean {
  const start = Buffer.alloc(PAGE_START.length);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.toString() === PAGE_START;
}

/** Only its owner can read the file. One that exists is replaced only if it is empty or an earlier page. */
function savePage(path: string, text: string): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isFile() && old.size > 0 && !holdsPage(path))
      throw new Error("it holds something else. Remove it or name another file");
    if (old && !old.isFile()) writeFileSync(path, text);
    else writeFileAtomic.sync(path, text, { mode: 0o600 });
  } catch (error) {
    const reason = errorCode(error) === "ENOENT" ? `there is no folder ${dirname(path)}` : reasonOf(error);
    throw new UserError(`${path} was not written: ${reason}.`);
  }
}

/** Writes the page of `data` to `out`, or else to `name` in the cache folder and opens that. Its path is the one line. */
export async function deliverPage<Data extends Document["data"]>(
  data: Data,
  pageOf: (data: Data) => string,
  name: string,
  out: string | undefined,
  run: Run,
): Promise<Document> {
  if (run.dataOnly && out === undefined) return { type: "document", data, lines: [] };
  if (out === "" || out?.endsWith("/") || out?.endsWith(sep))
    throw new UserError(`--out takes the name of a file, as in ${out}${name}.`);
  const { host } = run.context;
  const path = out === undefined ? join(cacheFolder(host), "pages", name) : expandPath(out, host);
  if (out === undefined) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  savePage(path, pageOf(data));
  if (out === undefined && !(await openInWebBrowser(path, host)))
    run.note("No web browser was opened. Open the file yourself, or set BROWSER.");
  return { type: "document", data, lines: [[span(path)]] };
}
