/** What `diff`, `plan` and `compare` all ask of a session. */
import { type ChangedFile, type ChangeOptions, type Changes, changesIn } from "../../insights/changes.ts";
import type { Time } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { positionOf } from "../../search/position.ts";
import { subagentsOf } from "../../search/subagents.ts";
import { Transcript } from "../../search/transcript.ts";
import type { Row } from "../result.ts";

/** With the edits of its subagents. */
export function changesOfSession(history: History, session: Session, options: ChangeOptions = {}): Changes {
  const subagents = new Map(subagentsOf(history, session).map((member) => [member.key, member]));
  const stepsOf = (key: string) => {
    const member = subagents.get(key);
    return member ? Transcript.of(history, member).all() : [];
  };
  return changesIn(Transcript.of(history, session).all(), { ...options, stepsOf, subagents: [...subagents.keys()] });
}

export const dateOf = (at: Time) => (at === null ? null : new Date(at));

export function placeOf(history: History, session: Session, number: number): Row {
  const stored = history.texts.entry(session.row, number);
  const entry = stored?.entry;
  const hasText = entry?.type === "call" ? entry.input.some(Boolean) : entry?.type !== "notice" && entry?.text;
  return {
    path: session.path,
    position: stored && hasText ? positionOf({ stored, fragment: 0, range: [0, 0] }) : null,
  };
}

export const sessionRow = ({ id, agent, title, path, cwd }: Session): Row => ({ id, agent, title, path, cwd });

export function fileRow({ path, kind, movedFrom, added, removed, edits }: ChangedFile): Row {
  return { file: path, kind, moved_from: movedFrom ?? null, added, removed, edits };
}
