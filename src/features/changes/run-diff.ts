import { posix } from "node:path";
import type { Run } from "../../command/declare.ts";
import { exclude } from "../../command/options.ts";
import type { Result, Row } from "../../command/result.ts";
import { findPathBelow, isInFolder } from "../../config/same-folder.ts";
import { namedOrNewest } from "../../history/named.ts";
import type { Changes, Edit, Turn } from "../../insights/changes.ts";
import { describeGaps, findGaps } from "../../insights/patch-gaps.ts";
import { MASK } from "../../insights/secrets.ts";
import { headerOf, hunksOf, isApplicable, passingChanges } from "../../insights/unified.ts";
import { counted } from "../../model/amounts.ts";
import type { FileChange } from "../../model/event.ts";
import { aligned, bold, dim, type Line, lineText, type Style, span } from "../../model/line.ts";
import { isWindowsPath, normalizeWindowsPath, shortPath } from "../../model/paths.ts";
import { safeLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { dateOf } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { changeLine, countsLine, sessionLine } from "./layout.ts";
import type { DiffValues } from "./options.ts";
import { changesOfSession, fileRow, placeOf, sessionRow, shellChanges } from "./reading.ts";

const PROMPT_LENGTH = 300;
const STYLES: Readonly<Record<string, Style>> = {
  "+": { color: "green" },
  "-": { color: "red" },
  "@": { color: "cyan" },
};

type View = Readonly<{ history: History; session: Session; folder: string; passing: ReadonlySet<FileChange> }>;

const slashed = (path: string) =>
  posix.normalize(isWindowsPath(path) ? normalizeWindowsPath(path).replaceAll("\\", "/") : path);
/** Programs that apply a patch ignore these lines. */
const comment = (line: Line): Line => [dim("# "), ...line];

/** Returns the session's folder or, if nothing changed there, the common ancestor of the changed files. */
function folderOf({ cwd }: Session, { files }: Changes): string {
  const paths = files.map(({ path }) => slashed(path));
  const own = slashed(cwd ?? ".");
  if (paths.length === 0 || paths.some((path) => isInFolder(path, own))) return own;
  let folder = posix.dirname(paths[0] ?? "");
  while (folder !== posix.dirname(folder) && !paths.every((path) => isInFolder(path, folder)))
    folder = posix.dirname(folder);
  return folder;
}

function nameIn(folder: string, given: string): string | undefined {
  const path = slashed(given);
  return findPathBelow(path, folder) ?? (/^(?:\/|[a-z]:|\.\.\/)/i.test(path) ? undefined : path);
}

const isInside = (folder: string, { path, movedTo = path }: Edit) =>
  [path, movedTo].every((each) => nameIn(folder, each));
const holderOf = ({ subagent }: Edit, { history, session }: View) =>
  (subagent && history.catalog.withKey(subagent)) || session;

function editLines(edit: Edit, view: View): Line[] {
  const nameOf = (path: string) => nameIn(view.folder, path) ?? path;
  const hunks = hunksOf(edit).map((line) => [span(line, STYLES[line.charAt(0)])]);
  const notes = [
    ...(edit.subagent ? [`By the subagent ${holderOf(edit, view).id}`] : []),
    ...(edit.rewound ? ["Rewound"] : []),
  ].map((note) => comment([dim(safeLine(note))]));
  const remark = (words: string) => comment([span(safeLine(nameOf(edit.path)), { bold: true }), dim(words)]);
  if (!isInside(view.folder, edit)) return [...notes, remark(" is outside the folder"), ...hunks.map(comment)];
  if (view.passing.has(edit)) return [...notes, remark(" was made and removed in this session"), ...hunks.map(comment)];
  if (edit.diff === "" && !isApplicable(edit))
    return [...notes, remark(` was ${edit.kind === "delete" ? "deleted" : "written"}; no changed lines are recorded`)];
  return [...notes, ...headerOf(edit, nameOf).map((line) => [bold(line)]), ...hunks];
}

function turnLines({ prompt, edits }: Turn, view: View): Line[] {
  const asked = prompt ? `❯ ${shorten(safeLine(prompt.text), PROMPT_LENGTH)}` : "Before any prompt";
  return [
    [],
    comment([span(asked, { color: "yellow", bold: true })]),
    ...edits.flatMap((edit) => editLines(edit, view)),
  ];
}

function summaryLines(changes: Changes, { session, folder }: View, home: string, shell: number): Line[] {
  const { failed, unanswered, rewound, inherited } = changes.leftOut;
  const leftOut = [
    failed && `${failed} failed`,
    unanswered && `${unanswered} without a result`,
    rewound && `${rewound} rewound (--with rewound)`,
    inherited && `${inherited} inherited (--with inherited)`,
    shell && `${shell} through the shell (see ah edits)`,
  ].filter(Boolean);
  const recorded = session.cwd !== null && slashed(session.cwd) === folder ? session.cwd : folder;
  const where = folder === "." ? "" : ` in ${safeLine(shortPath(recorded, home))}`;
  return [
    sessionLine(session),
    changes.files.length === 0
      ? [span("No edit tool changed a file.")]
      : [span(`${counted(changes.files.length, "file")} changed${where}, `), ...countsLine(changes)],
    ...(leftOut.length > 0 ? [[dim(`Edits left out: ${leftOut.join(", ")}`)]] : []),
  ];
}

function editRow(edit: Edit, view: View): Row {
  return {
    file: edit.path,
    kind: edit.kind,
    moved_to: edit.movedTo ?? null,
    added: edit.added,
    removed: edit.removed,
    diff: hunksOf(edit).join("\n"),
    applicable: isApplicable(edit),
    tool: edit.tool,
    edited_at: dateOf(edit.at),
    subagent_id: edit.subagent ? holderOf(edit, view).id : null,
    rewound: edit.rewound,
    ...placeOf(view.history, holderOf(edit, view), edit.number),
  };
}

async function* bytesOf(lines: readonly Line[]): AsyncGenerator<Uint8Array> {
  yield Buffer.from(lines.map((line) => `${lineText(line)}\n`).join(""));
}

export async function runDiff(values: DiffValues, run: Run): Promise<Result> {
  exclude(values, "raw", ["stat"]);
  const history = await run.history();
  const { session } = await namedOrNewest(values, history, run.now);
  const wanted = { rewound: values.with?.includes("rewound"), inherited: values.with?.includes("inherited") };
  const changes = changesOfSession(history, session, wanted);
  const all = changes.turns.flatMap(({ edits }) => edits);
  const view = { history, session, folder: folderOf(session, changes), passing: passingChanges(all) };
  const byShell = shellChanges(history, session, wanted);
  const shell = byShell.length;
  const summary = summaryLines(changes, view, run.context.host.home, shell);
  const { added, removed, leftOut } = changes;
  const totals = {
    ...sessionRow(session),
    added,
    removed,
    files: changes.files.map(fileRow),
    left_out: { ...leftOut, shell },
  };
  if (values.stat) {
    const name = (path: string) => span(`  ${safeLine(nameIn(view.folder, path) ?? path)}`);
    const files = aligned(changes.files.map((file) => [[name(file.path)], changeLine(file)]));
    return { type: "document", data: totals, lines: [...summary, ...files] };
  }

  const patched = all.filter((edit) => isInside(view.folder, edit) && !view.passing.has(edit));
  const warnings = describeGaps(
    findGaps(patched, new Set(byShell.map(({ file }) => file))),
    (path) => nameIn(view.folder, path) ?? path,
  );
  summary.push(...warnings.map((warning) => [span(safeLine(warning), { color: "yellow" })]));
  // Someone who pipes the patch into a program never sees the heading.
  if (values.raw) for (const warning of warnings) run.note(`${safeLine(warning)}.`);
  const lines = [...summary.map(comment), ...changes.turns.flatMap((turn) => turnLines(turn, view))];
  if (history.masked && lines.some((line) => lineText(line).includes(MASK)))
    run.note(`Secrets are masked, so applying this patch would write ${MASK} in their place.`);
  if (values.raw) return { type: "bytes", blocks: bytesOf(lines) };
  const turns = changes.turns.map(({ prompt, edits }) => ({
    prompt: prompt?.text ?? null,
    asked_at: dateOf(prompt?.at ?? null),
    edits: edits.map((edit) => editRow(edit, view)),
  }));
  return { type: "document", data: { ...totals, warnings, turns }, lines };
}
