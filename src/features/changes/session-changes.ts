/** Reads the session data that `diff`, `plan` and `compare` share. */

import type { Row } from "../../command/result.ts";
import { isInFolder } from "../../config/same-folder.ts";
import { IndexedCall } from "../../history/call.ts";
import { getStartPosition } from "../../history/entries.ts";
import { type FileTouch, listShellTouches } from "../../history/file-touches.ts";
import { type ChangedFile, type ChangeOptions, collectChanges, type SessionChanges } from "../../insights/changes.ts";
import { EDIT_HINTS } from "../../insights/shell/edits.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { Transcript, WITHOUT_OUTPUT } from "../../search/transcript.ts";
import { readCallRecords } from "../../store/call-records.ts";

/** Includes the edits of the session's subagents. */
export function readSessionChanges(history: History, session: Session, options: ChangeOptions = {}): SessionChanges {
  const subagents = new Map(history.catalog.listSubagents(session).map((member) => [member.key, member]));
  const streamSteps = (member: Session) => Transcript.get(history, member).streamSteps({ textKinds: WITHOUT_OUTPUT });
  const readSteps = (key: string) => {
    const member = subagents.get(key);
    return member ? streamSteps(member) : [];
  };
  return collectChanges(streamSteps(session), { ...options, readSteps, subagents: [...subagents.keys()] });
}

/** Lists shell edits, subagents' too. It skips those outside the session's folder: mostly logs and scratch files. */
export function readShellChanges(
  history: History,
  session: Session,
  { rewound, inherited }: ChangeOptions,
): FileTouch[] {
  return history.catalog.getSubtree(session).members.flatMap((member) =>
    readCallRecords(history.index, [member.row], { commandHolds: EDIT_HINTS })
      .filter(({ entry }) => inherited || entry >= member.ownFrom)
      .flatMap((record) => listShellTouches(new IndexedCall(history, member, record), true))
      .filter(
        ({ call, file }) => (rewound || !call.rewound) && (session.cwd === null || isInFolder(file, session.cwd)),
      ),
  );
}

/** Also includes the files that only the shell changed. Their lines cannot be counted. */
export function readChangesWithShell(history: History, session: Session, options: ChangeOptions = {}): SessionChanges {
  const changes = readSessionChanges(history, session, options);
  const known = new Set(changes.files.map(({ path }) => path));
  const others = new Map<string, ChangedFile>();
  for (const { file: path, shell } of readShellChanges(history, session, options)) {
    const kind = shell?.change === "delete" ? "delete" : "update";
    const edits = (others.get(path)?.edits ?? 0) + 1;
    if (!known.has(path)) others.set(path, { path, kind, added: 0, removed: 0, edits });
  }
  return { ...changes, files: [...changes.files, ...others.values()] };
}

export function locateEntry(history: History, session: Session, number: number): Row {
  return { path: session.path, position: getStartPosition(history.texts.readEntry(session.row, number)) };
}

export const toIdentityRow = ({ id, agent, title, path, cwd }: Session): Row => ({ id, agent, title, path, cwd });

export function toChangedFileRow({ path, kind, movedFrom, added, removed, edits }: ChangedFile): Row {
  return { file: path, kind, moved_from: movedFrom ?? null, added, removed, edits };
}
