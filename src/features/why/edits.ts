/** The edits that sessions made to a repository's files, with a tool or through the shell. */
import { changesOfCall } from "../../insights/changes.ts";
import { shellEdits } from "../../insights/shell/edits.ts";
import { lastName } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { CallStep } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import { createShellSetting } from "../../search/shell-setting.ts";
import { Transcript } from "../../search/transcript.ts";
import { commandsNaming, editsNaming } from "../../store/traces.ts";
import type { Checkouts } from "./checkouts.ts";
import { shellDiff } from "./written.ts";

/** `recorded` is the file's path as the session had it. */
export type Edit = Readonly<{ session: Session; entry: number; at: number | null; recorded: string; sure: boolean }>;

export const timeOf = ({ at, session }: Pick<Edit, "at" | "session">): number => at ?? session.createdAt;

/** A fork's inherited turns belong to its original, unless that is gone. */
export function firstEntry({ catalog }: History, { agent, forkedFrom, ownFrom }: Session): number {
  if (ownFrom === 0 || forkedFrom === null) return ownFrom;
  return catalog.sessions.some((other) => other.agent === agent && other.id === forkedFrom) ? ownFrom : 0;
}

export function callAt(history: History, session: Session, entry: number): CallStep | undefined {
  const [step] = Transcript.of(history, session).steps(entry, entry + 1);
  return step?.type === "call" ? step : undefined;
}

const wordsIn = (text: string): string[] => text.match(/[\w.-]+/g) ?? [];

/** Finds the edits to the named files up to the time `end`, keyed by name. */
export function editsOf(history: History, checkouts: Checkouts, names: readonly string[], end: number) {
  const sessions = new Map(history.catalog.sessions.map((session) => [session.row, session]));
  const edits = new Map(names.map((name): [string, Edit[]] => [name, []]));
  const endings = new Set(names.map(lastName));
  const isWanted = (path: string) => endings.has(lastName(path));
  const words = new Set([...endings].map((name) => wordsIn(name).sort((a, b) => b.length - a.length)[0]));
  const mayName = (command: string) => words.has(undefined) || wordsIn(command).some((word) => words.has(word));
  const add = (row: number, entry: number, at: number | null, pathsIn: (session: Session) => string[]) => {
    const session = sessions.get(row);
    if (!session || timeOf({ at, session }) > end || entry < firstEntry(history, session)) return;
    for (const recorded of new Set(pathsIn(session).filter(isWanted)))
      for (const { path, sure } of checkouts.namesOf(recorded, session))
        edits.get(path)?.push({ session, entry, at, recorded, sure });
  };
  for (const [row, entry, at, path] of editsNaming(history.index, [...endings])) add(row, entry, at, () => [path]);
  for (const [row, entry, at, command, failed] of commandsNaming(history.index, [...endings])) {
    if (!mayName(command)) continue;
    add(row, entry, at, (session) => {
      const pathsFrom = (call?: CallStep) =>
        shellEdits(command, createShellSetting(history, session, call?.folder)).flatMap((edit) =>
          !failed || edit.despiteFailure ? edit.path : [],
        );
      // Only the full call record has the folder, and decompressing it is slow.
      return pathsFrom().some(isWanted) ? pathsFrom(callAt(history, session, entry)) : [];
    });
  }
  return edits;
}

/** `whole` means that the edit may have rewritten the whole file. */
export function changeOf(history: History, { session, entry, recorded }: Edit): { diff: string; whole: boolean } {
  const call = callAt(history, session, entry);
  const changes = (call ? changesOfCall(call) : []).filter(({ path, movedTo }) => [path, movedTo].includes(recorded));
  if (changes.length === 0 && call?.command) {
    const setting = createShellSetting(history, session, call.folder);
    const whole = shellEdits(call.command, setting).some(({ path, change }) => path === recorded && change === "write");
    return { diff: shellDiff(call.command, recorded, setting), whole };
  }
  return { diff: changes.map(({ diff }) => diff).join("\n@@\n"), whole: changes.some(({ kind }) => kind === "add") };
}
