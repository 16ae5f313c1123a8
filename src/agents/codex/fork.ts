import { asNumber, asRecord, type Json } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { TurnRows } from "../shared/turn-rows.ts";
import { extractTexts } from "./message-text.ts";
import { parseHistoryBase } from "./meta.ts";
import { RolloutReader } from "./read.ts";
import { listCodexSources } from "./sources.ts";
import { CodexTranscript } from "./transcript.ts";

const ENDS_TURN = new Set<unknown>(["task_complete", "turn_aborted"]);
const FOLLOWS_TURN = new Set<unknown>(["task_started", "thread_rolled_back", "compacted", "session_meta"]);
const SETTINGS = new Set<unknown>(["thread_settings_applied", "turn_context", "world_state"]);
const INSTRUCTIONS = /^(<environment_context>|<user_instructions>|# AGENTS\.md instructions)/;

const getRowType = (row: Json) => (row.type === "event_msg" ? asRecord(row.payload).type : row.type);

/** Codex would restore the original's permissions from its settings. Without them, it adds all instructions anew. */
function isSettingOrInstruction(row: Json): boolean {
  const { role, content } = asRecord(row.payload);
  const [text = ""] = extractTexts(content);
  if (role === "developer") return !text.startsWith("<turn_aborted>");
  return SETTINGS.has(getRowType(row)) || (role === "user" && row.verbatim !== true && INSTRUCTIONS.test(text));
}

const precedesPrompt = (row: Json = {}) => row.type === "turn_context" || asRecord(row.payload).role === "user";

/** Returns the index after the turn's last row. A compaction that only follows the turn is not part of it. */
function findEnd({ rows, entries, nextPrompt }: TurnRows): number | undefined {
  const types = rows.map(getRowType);
  const last = entries.findLast(
    ({ entry, row }) => !(entry.type === "notice" && entry.notice === "compacted") && !FOLLOWS_TURN.has(types[row]),
  );
  if (!last) return undefined;
  let end = nextPrompt?.row ?? rows.length;
  for (let index = last.row; index < end; index++) {
    if (ENDS_TURN.has(types[index])) return index + 1;
    if (FOLLOWS_TURN.has(types[index])) return index;
  }
  // The oldest files mark no turns, and a prompt can also be typed during one.
  while (nextPrompt && end > last.row + 1 && precedesPrompt(rows[end - 1])) end--;
  return end;
}

/**
 * Lists a session's rows as they were at the end of a turn, with those that it inherited and without those that were
 * rewound by then. `meta` is that of the file in which the turn ends.
 */
export function listRowsThrough({ root, id }: Session, turn: number): { meta: Json; rows: Json[] } | undefined {
  const source = listCodexSources(root, new TrackedFs()).find(({ key }) => key === id);
  if (!source) return undefined;
  const found = new TurnRows(turn);
  new RolloutReader(source, new CodexTranscript(found, {}), found, (row) => found.addRow(row)).read();
  const end = findEnd(found);
  if (end === undefined) return undefined;
  let meta: Json = {};
  let rows: Json[] = [];
  for (const row of found.rows.slice(0, end)) {
    if (row.type !== "session_meta") {
      if (!isSettingOrInstruction(row)) rows.push(row);
      continue;
    }
    meta = asRecord(row.payload);
    const kept = parseHistoryBase(meta)?.end ?? asNumber(row.ordinal);
    if (kept !== undefined) rows = rows.filter(({ ordinal }) => (asNumber(ordinal) ?? 0) < kept);
  }
  return { meta, rows };
}
