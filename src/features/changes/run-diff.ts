import { posix } from "node:path";
import type { CommandContext } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import type { Result, Row } from "../../command/result.ts";
import { findPathBelow, isInFolder } from "../../config/same-folder.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import type { Edit, EditTurn, SessionChanges } from "../../insights/changes.ts";
import { describeGaps, findGaps } from "../../insights/patch-gaps.ts";
import { MASK } from "../../insights/secrets.ts";
import { findTransientChanges, formatHunks, formatPatchHeader, isApplicable } from "../../insights/unified-diff.ts";
import { pluralize } from "../../model/amounts.ts";
import type { FileChange } from "../../model/event.ts";
import { alignColumns, getLineText, type Line, toBold, toDim, toSpan } from "../../model/line.ts";
import { isWindowsPath, normalizeWindowsPath, shortenPath } from "../../model/paths.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { toDate } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { colorDiffLine, formatFileChange, formatLineCounts, formatSessionHeading } from "./layout.ts";
import type { DiffValues } from "./options.ts";
import {
  locateEntry,
  readSessionChanges,
  readShellChanges,
  toChangedFileRow,
  toIdentityRow,
} from "./session-changes.ts";

const PROMPT_LENGTH = 300;

type DiffContext = Readonly<{ history: History; session: Session; folder: string; transient: ReadonlySet<FileChange> }>;

const toSlashedPath = (path: string) =>
  posix.normalize(isWindowsPath(path) ? normalizeWindowsPath(path).replaceAll("\\", "/") : path);
/** Programs that apply a patch ignore these lines. */
const toComment = (line: Line): Line => [toDim("# "), ...line];

/** Returns the session's folder or, if nothing changed there, the common ancestor of the changed files. */
function choosePatchFolder({ cwd }: Session, { files }: SessionChanges): string {
  const paths = files.map(({ path }) => toSlashedPath(path));
  const own = toSlashedPath(cwd ?? ".");
  if (paths.length === 0 || paths.some((path) => isInFolder(path, own))) return own;
  let folder = posix.dirname(paths[0] ?? "");
  while (folder !== posix.dirname(folder) && !paths.every((path) => isInFolder(path, folder)))
    folder = posix.dirname(folder);
  return folder;
}

function toRelativeName(folder: string, given: string): string | undefined {
  const path = toSlashedPath(given);
  return findPathBelow(path, folder) ?? (/^(?:\/|[a-z]:|\.\.\/)/i.test(path) ? undefined : path);
}

const toPatchName = ({ folder }: DiffContext, path: string) => toRelativeName(folder, path) ?? path;
const isInside = (folder: string, { path, movedTo = path }: Edit) =>
  [path, movedTo].every((each) => toRelativeName(folder, each));
const getEditSession = ({ subagent }: Edit, { history, session }: DiffContext) =>
  (subagent && history.catalog.findByKey(subagent)) || session;

function renderEdit(edit: Edit, view: DiffContext): Line[] {
  const formatPath = (path: string) => toPatchName(view, path);
  const hunks = formatHunks(edit).map(colorDiffLine);
  const notes = [
    ...(edit.subagent ? [`By the subagent ${getEditSession(edit, view).id}`] : []),
    ...(edit.rewound ? ["Rewound"] : []),
  ].map((note) => toComment([toDim(sanitizeLine(note))]));
  const renderRemark = (words: string) =>
    toComment([toSpan(sanitizeLine(formatPath(edit.path)), { bold: true }), toDim(words)]);
  if (!isInside(view.folder, edit)) return [...notes, renderRemark(" is outside the folder"), ...hunks.map(toComment)];
  if (view.transient.has(edit))
    return [...notes, renderRemark(" was made and removed in this session"), ...hunks.map(toComment)];
  const verb = edit.kind === "delete" ? "deleted" : "written";
  if (edit.diff === "" && !isApplicable(edit))
    return [...notes, renderRemark(` was ${verb}; no changed lines are recorded`)];
  return [...notes, ...formatPatchHeader(edit, formatPath).map((line) => [toBold(line)]), ...hunks];
}

function renderTurn({ prompt, edits }: EditTurn, view: DiffContext): Line[] {
  const asked = prompt ? `❯ ${shorten(sanitizeLine(prompt.text), PROMPT_LENGTH)}` : "Before any prompt";
  const heading = toComment([toSpan(asked, { color: "yellow", bold: true })]);
  return [[], heading, ...edits.flatMap((edit) => renderEdit(edit, view))];
}

function renderSummary(changes: SessionChanges, { session, folder }: DiffContext, home: string, shell: number): Line[] {
  const { failed, unanswered, rewound, inherited } = changes.leftOut;
  const leftOut = [
    failed && `${failed} failed`,
    unanswered && `${unanswered} without a result`,
    rewound && `${rewound} rewound (--with rewound)`,
    inherited && `${inherited} inherited (--with inherited)`,
    shell && `${shell} through the shell (see ah edits)`,
  ].filter(Boolean);
  const recorded = session.cwd !== null && toSlashedPath(session.cwd) === folder ? session.cwd : folder;
  const where = folder === "." ? "" : ` in ${sanitizeLine(shortenPath(recorded, home))}`;
  return [
    formatSessionHeading(session),
    changes.files.length === 0
      ? [toSpan("No edit tool changed a file.")]
      : [toSpan(`${pluralize(changes.files.length, "file")} changed${where}, `), ...formatLineCounts(changes)],
    ...(leftOut.length > 0 ? [[toDim(`Edits left out: ${leftOut.join(", ")}`)]] : []),
  ];
}

function toEditRow(edit: Edit, view: DiffContext): Row {
  return {
    file: edit.path,
    kind: edit.kind,
    moved_to: edit.movedTo ?? null,
    added: edit.added,
    removed: edit.removed,
    diff: formatHunks(edit).join("\n"),
    applicable: isApplicable(edit),
    tool: edit.tool,
    edited_at: toDate(edit.at),
    subagent_id: edit.subagent ? getEditSession(edit, view).id : null,
    rewound: edit.rewound,
    ...locateEntry(view.history, getEditSession(edit, view), edit.number),
  };
}

async function* encodeLines(lines: readonly Line[]): AsyncGenerator<Uint8Array> {
  yield Buffer.from(lines.map((line) => `${getLineText(line)}\n`).join(""));
}

export async function runDiff(values: DiffValues, run: CommandContext): Promise<Result> {
  refuseTogether(values, "raw", ["stat"]);
  const history = await run.history();
  const { session } = await resolveSessionOrNewest(values, history, run.now);
  const wanted = { rewound: values.with?.includes("rewound"), inherited: values.with?.includes("inherited") };
  const changes = readSessionChanges(history, session, wanted);
  const all = changes.turns.flatMap(({ edits }) => edits);
  const view = { history, session, folder: choosePatchFolder(session, changes), transient: findTransientChanges(all) };
  const byShell = readShellChanges(history, session, wanted);
  const shell = byShell.length;
  const summary = renderSummary(changes, view, run.context.host.home, shell);
  const { added, removed, leftOut } = changes;
  const totals = {
    ...toIdentityRow(session),
    added,
    removed,
    files: changes.files.map(toChangedFileRow),
    left_out: { ...leftOut, shell },
  };
  if (values.stat) {
    const renderName = (path: string) => toSpan(`  ${sanitizeLine(toPatchName(view, path))}`);
    const files = alignColumns(changes.files.map((file) => [[renderName(file.path)], formatFileChange(file)]));
    return { type: "document", data: totals, lines: [...summary, ...files] };
  }

  const patched = all.filter((edit) => isInside(view.folder, edit) && !view.transient.has(edit));
  const gaps = findGaps(patched, new Set(byShell.map(({ file }) => file)));
  const warnings = describeGaps(gaps, (path) => toPatchName(view, path));
  summary.push(...warnings.map((warning) => [toSpan(sanitizeLine(warning), { color: "yellow" })]));
  // Someone who pipes the patch into a program never sees the heading.
  if (values.raw) for (const warning of warnings) run.note(`${sanitizeLine(warning)}.`);
  const lines = [...summary.map(toComment), ...changes.turns.flatMap((turn) => renderTurn(turn, view))];
  if (history.masked && lines.some((line) => getLineText(line).includes(MASK)))
    run.note(`Secrets are masked, so applying this patch would write ${MASK} in their place.`);
  if (values.raw) return { type: "bytes", blocks: encodeLines(lines) };
  const turns = changes.turns.map(({ prompt, edits }) => ({
    prompt: prompt?.text ?? null,
    asked_at: toDate(prompt?.at),
    edits: edits.map((edit) => toEditRow(edit, view)),
  }));
  return { type: "document", data: { ...totals, warnings, turns }, lines };
}
