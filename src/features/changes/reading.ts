/** Reads the session data that `diff`, `plan` and `compare` share. */

import type { Row } from "../../command/result.ts";
import { isInFolder } from "../../config/same-folder.ts";
import { branchOf } from "../../history/branch.ts";
import { Call } from "../../history/call.ts";
import { startPosition } from "../../history/entries.ts";
import { shellTouches, type Touch } from "../../history/file-touches.ts";
import { type ChangedFile, type ChangeOptions, type Changes, changesIn } from "../../insights/changes.ts";
import { EDIT_HINTS } from "../../insights/shell/edits.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { subagentsOf } from "../../search/subagents.ts";
import { Transcript } from "../../search/transcript.ts";
import { callRecords } from "../../store/call-records.ts";

/** Includes the edits of the session's subagents. */
export function changesOfSession(history: History, session: Session, options: ChangeOptions = {}): Changes {
  const subagents = new Map(subagentsOf(history, session).map((member) => [member.key, member]));
  const stepsOf = (key: string) => {
    const member = subagents.get(key);
    return member ? Transcript.of(history, member).all() : [];
  };
  return changesIn(Transcript.of(history, session).all(), { ...options, stepsOf, subagents: [...subagents.keys()] });
}

/** Lists shell edits, subagents' too. It skips those outside the session's folder: mostly logs and scratch files. */
export function shellChanges(history: History, session: Session, { rewound, inherited }: ChangeOptions = {}): Touch[] {
  return branchOf(history, session).members.flatMap((member) =>
    callRecords(history.index, [member.row], { commandHolds: EDIT_HINTS })
      .filter(({ entry }) => inherited || entry >= member.ownFrom)
      .flatMap((record) => shellTouches(new Call(history, member, record), true))
      .filter(
        ({ call, file }) => (rewound || !call.rewound) && (session.cwd === null || isInFolder(file, session.cwd)),
      ),
  );
}

/** Also includes the files that only the shell changed. Their lines cannot be counted. */
export function changesWithShell(history: History, session: Session, options: ChangeOptions = {}): Changes {
  const changes = changesOfSession(history, session, options);
  const known = new Set(changes.files.map(({ path }) => path));
  const others = new Map<string, ChangedFile>();
  for (const { file: path, shell } of shellChanges(history, session, options)) {
    const kind = shell?.change === "delete" ? "delete" : "update";
    const edits = (others.get(path)?.edits ?? 0) + 1;
    if (!known.has(path)) others.set(path, { path, kind, added: 0, removed: 0, edits });
  }
  return { ...changes, files: [...changes.files, ...others.values()] };
}

export function placeOf(history: History, session: Session, number: number): Row {
  return { path: session.path, position: startPosition(history.texts.entry(session.row, number)) };
}

export const sessionRow = ({ id, agent, title, path, cwd }: Session): Row => ({ id, agent, title, path, cwd });

export function fileRow({ path, kind, movedFrom, added, removed, edits }: ChangedFile): Row {
  return { file: path, kind, moved_from: movedFrom ?? null, added, removed, edits };
}
