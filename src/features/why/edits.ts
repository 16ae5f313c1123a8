/** The edits that sessions made to a repository's files, with a tool or through the shell. */
import { getFirstOwnEntry } from "../../history/entries.ts";
import { listCallChanges } from "../../insights/changes.ts";
import { findShellEdits } from "../../insights/shell/edits.ts";
import { getBaseName } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { CallStep } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import { createShellSetting } from "../../search/shell-setting.ts";
import { Transcript } from "../../search/transcript.ts";
import { findCommandsByName, findEditsByName } from "../../store/traces.ts";
import type { Checkouts } from "./checkouts.ts";
import { buildShellDiff } from "./shell-diff.ts";

/** `recorded` is the file's path as the session had it. */
export type FileEdit = Readonly<{
  session: Session;
  entry: number;
  at: number | null;
  recorded: string;
  sure: boolean;
}>;

export const getEditTime = ({ at, session }: Pick<FileEdit, "at" | "session">): number => at ?? session.createdAt;

export function readCallStep(history: History, session: Session, entry: number): CallStep | undefined {
  const [step] = Transcript.get(history, session).readSteps(entry, entry + 1);
  return step?.type === "call" ? step : undefined;
}

const splitWords = (text: string): string[] => text.match(/[\w.-]+/g) ?? [];

/** Finds the edits to the named files up to the time `end`, keyed by name. */
export function findFileEdits(history: History, checkouts: Checkouts, names: readonly string[], end: number) {
  const sessions = new Map(history.catalog.sessions.map((session) => [session.row, session]));
  const edits = new Map(names.map((name): [string, FileEdit[]] => [name, []]));
  const endings = new Set(names.map(getBaseName));
  const isWanted = (path: string) => endings.has(getBaseName(path));
  const words = new Set([...endings].map((name) => splitWords(name).sort((a, b) => b.length - a.length)[0]));
  const mayName = (command: string) => words.has(undefined) || splitWords(command).some((word) => words.has(word));
  const add = (row: number, entry: number, at: number | null, listPaths: (session: Session) => string[]) => {
    const session = sessions.get(row);
    if (!session || getEditTime({ at, session }) > end || entry < getFirstOwnEntry(history, session)) return;
    for (const recorded of new Set(listPaths(session).filter(isWanted)))
      for (const { path, sure } of checkouts.toRepositoryPaths(recorded, session))
        edits.get(path)?.push({ session, entry, at, recorded, sure });
  };
  for (const [row, entry, at, path] of findEditsByName(history.index, [...endings])) add(row, entry, at, () => [path]);
  for (const [row, entry, at, command, failed] of findCommandsByName(history.index, [...endings])) {
    if (!mayName(command)) continue;
    add(row, entry, at, (session) => {
      const listEditedPaths = (call?: CallStep) =>
        findShellEdits(command, createShellSetting(history, session, call?.folder)).flatMap((edit) =>
          !failed || edit.despiteFailure ? edit.path : [],
        );
      // Only the full call record has the folder, and decompressing it is slow.
      return listEditedPaths().some(isWanted) ? listEditedPaths(readCallStep(history, session, entry)) : [];
    });
  }
  return edits;
}

/** `whole` means that the edit may have rewritten the whole file. */
export function readEditDiff(history: History, { session, entry, recorded }: FileEdit) {
  const call = readCallStep(history, session, entry);
  const changes = (call ? listCallChanges(call) : []).filter(({ path, movedTo }) => [path, movedTo].includes(recorded));
  if (changes.length === 0 && call?.command) {
    const setting = createShellSetting(history, session, call.folder);
    const edits = findShellEdits(call.command, setting);
    const whole = edits.some(({ path, change }) => path === recorded && change === "write");
    return { diff: buildShellDiff(call.command, recorded, setting), whole };
  }
  return { diff: changes.map(({ diff }) => diff).join("\n@@\n"), whole: changes.some(({ kind }) => kind === "add") };
}
