import type { CommandContext } from "../../command/command-context.ts";
import { chooseColumns, listFields } from "../../command/listing.ts";
import { resolveOutPath, STANDARD_OUTPUT, saveNewFile } from "../../command/out-file.ts";
import { createMessage, createTable, type Result, type Row } from "../../command/result.ts";
import { expandRecordedPath } from "../../config/host.ts";
import { findPathBelow } from "../../config/same-folder.ts";
import { MASK } from "../../insights/secrets.ts";
import { formatPatchHeader } from "../../insights/unified-diff.ts";
import { pluralize } from "../../model/amounts.ts";
import { toSpan } from "../../model/line.ts";
import { getBaseName, shortenPath } from "../../model/paths.ts";
import { runToCompletion } from "../../model/resumable.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { toDate } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import { createFileNameTest } from "../../search/file-name.ts";
import type { History } from "../../search/history.ts";
import { isFolder } from "../../system/is-folder.ts";
import { colorDiffLine } from "./layout.ts";
import { FILE_FIELDS, type FileValues } from "./options.ts";
import { diffTexts, findVersionPrompt, type ShownVersion, showVersion } from "./versions/shown.ts";
import { listSimilarPaths, readVersions, type Version } from "./versions/versions.ts";

const COLUMNS = ["number", "seen_at", "agent", "source", "lines", "exact", "prompt"] as const;
const SUGGESTED_PATHS = 5;

type Target = Readonly<{ path: string; versions: readonly Version[]; number?: number }>;

/** A name that itself ends in `@` and digits is taken whole if a session knows such a file. */
function resolveTarget(typed: string, history: History): Target {
  const { host } = history.context;
  const read = (name: string) => {
    const path = expandRecordedPath(name, host);
    return { path, versions: runToCompletion(readVersions(history, path)) };
  };
  const whole = read(typed);
  const [, name = typed, digits] = /^(.+)@(-?\d+)$/s.exec(typed) ?? [];
  const target = digits && whole.versions.length === 0 ? { ...read(name), number: Number(digits) } : whole;
  if (target.versions.length > 0) return target;
  if (isFolder(target.path)) throw new UserError(`${name} is a folder. Name a file.`);
  const isNamed = createFileNameTest(name, host);
  const others = listSimilarPaths(history, name).filter((path) => path !== target.path && isNamed(path));
  const names = others.slice(0, SUGGESTED_PATHS).map((path) => history.maskName(shortenPath(path, host.home)));
  const advice = names.length > 0 ? ` Did you mean ${names.join(" or ")}?` : "";
  throw new UserError(`No session wrote ${target.path} or read it whole.${advice}`);
}

function toVersionRow(history: History, version: Version, number: number): Row {
  const { text, reason } = showVersion(history, version);
  const { session, at } = version.origin;
  return {
    number,
    seen_at: toDate(at),
    agent: session.agent,
    session_id: session.id,
    source: version.source,
    lines: text === undefined || version.gap ? null : text.split("\n").length - (/[^\n]$/.test(text) ? 0 : 1),
    exact: reason === undefined,
    reason: reason ?? null,
    confirmed: version.confirmed === true,
    prompt: findVersionPrompt(history, version),
    path: session.path,
  };
}

/** Refuses a version that is not exact, unless the user asked for that. Masked text may be read, but not saved. */
function requireText(shown: ShownVersion, number: number, values: FileValues, run: CommandContext): string {
  const { text, reason, isOnlyMasked } = shown;
  const problem = `Version ${number} is not exact: ${reason}.`;
  if (text === undefined) throw new UserError(`Version ${number} cannot be rebuilt: ${reason}.`);
  if (!reason) return text;
  const isSaved = values.out !== undefined && values.out !== STANDARD_OUTPUT;
  if (!values.inexact && isOnlyMasked && isSaved)
    throw new UserError(
      `${problem} Add --no-redact to write the file as it was, or --inexact to write ${MASK} in their place.`,
    );
  if (!values.inexact && !isOnlyMasked) throw new UserError(`${problem} Add --inexact to get it anyway.`);
  run.note(problem);
  return text;
}

async function* toBlocks(content: string | Uint8Array): AsyncGenerator<Uint8Array> {
  yield typeof content === "string" ? Buffer.from(content) : content;
}

function formatPatch(path: string, before: string | undefined, after: string, cwd: string): string[] {
  const hunks = diffTexts(before ?? "", after);
  const change = { path, kind: before === undefined ? "add" : "update", diff: hunks[0] ?? "" } as const;
  return [...formatPatchHeader(change, () => findPathBelow(path, cwd) ?? getBaseName(path)), ...hunks];
}

export async function runFile(values: FileValues, run: CommandContext): Promise<Result> {
  if (values.list_fields) return listFields(FILE_FIELDS, COLUMNS);
  const columns: readonly string[] = chooseColumns(FILE_FIELDS, COLUMNS, values);
  if (!values.path) throw new UserError("Name a file, as in: ah file src/cart.ts");
  const { host } = run.context;
  const history = await run.history();
  const { path, versions, number } = resolveTarget(values.path, history);
  if (number === undefined) {
    if (values.diff || values.out !== undefined || values.inexact)
      throw new UserError(`Name a version, as in ${values.path}@${versions.length}.`);
    const rows = versions.map((version, i) => toVersionRow(history, version, i + 1));
    const named = values.fields ? [] : Object.keys(FILE_FIELDS).filter((name) => !columns.includes(name));
    return createTable(columns, rows, { named });
  }
  const [previous, version] = [versions[number - 2], versions[number - 1]];
  if (!version)
    throw new UserError(
      `There is no version ${number}. ${path} has ${pluralize(versions.length, "version")}, numbered from 1.`,
    );
  const shown = showVersion(history, version);
  const text = requireText(shown, number, values, run);
  const before = values.diff && previous ? showVersion(history, previous) : undefined;
  if (values.diff && (shown.bytes || before?.bytes))
    throw new UserError("The file is not UTF-8, so it cannot be compared. Save each version with --out.");
  const old = before && requireText(before, number - 1, values, run);
  const patch = values.diff ? formatPatch(history.maskName(path), old, text, host.cwd) : undefined;
  const printed = patch ? `${patch.join("\n")}\n` : text;
  const content = shown.bytes ?? printed;
  const row = toVersionRow(history, version, number);
  if (values.out !== undefined && values.out !== STANDARD_OUTPUT) {
    const out = resolveOutPath(values.out, getBaseName(path), host);
    saveNewFile(out, content);
    return createMessage({ ...row, out }, [
      sanitizeLine(`Wrote ${patch ? "the diff of " : ""}version ${number} to ${out}`),
    ]);
  }
  if (run.dataOnly) return createMessage({ ...row, [patch ? "diff" : "text"]: shown.bytes ? null : printed }, []);
  const lines =
    patch?.map((line) => colorDiffLine(line.replace(/\r$/, ""))) ??
    text
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .map((line) => [toSpan(line)]);
  return { type: "bytes", blocks: toBlocks(content), lines };
}
