/** Reads a conversation's database. Its blobs are protobuf with no published schema, so fields are addressed by number. */
import type { Usage } from "../../model/event.ts";
import { type Json, time } from "../../model/json.ts";
import { readDatabase, type Tables } from "../shared/database.ts";
import { bytesAt, numberAt, textAt } from "../shared/protobuf.ts";
import { workspaceOf } from "./catalog.ts";

/** `steps` have the shape of a transcript's. */
export type Store = Readonly<{ cwd?: string; title?: string; usage: Usage[]; steps: Json[] }>;

const PROMPT = 14;
const REPLY = 15;
const TITLE = 23;

function usageOf({ data }: Json): Usage[] {
  const counts = bytesAt(data, 1, 4);
  if (!counts) return [];
  // Protobuf leaves out a field that is zero.
  const count = (field: number) => numberAt(counts, field) ?? 0;
  const at = time(numberAt(data, 1, 9, 4, 1));
  const model = textAt(data, 1, 21) ?? null;
  return [{ type: "usage", at, model, input: count(2), output: count(3), cacheRead: count(5), cacheWrite: null }];
}

function stepOf({ step_type: type, step_payload: payload }: Json): Json[] {
  const created_at = numberAt(payload, 5, 1, 1);
  if (type === PROMPT) return [{ type: "USER_INPUT", created_at, content: textAt(payload, 19, 2) }];
  if (type !== REPLY) return [];
  return [{ type: "PLANNER_RESPONSE", created_at, content: textAt(payload, 20, 1), thinking: textAt(payload, 20, 3) }];
}

function each<T>(tables: Tables, table: string, clause: string, take: (row: Json) => T[]): T[] {
  if (tables.columns(table).size === 0) return [];
  return Array.from(tables.rows(`SELECT * FROM ${table} ${clause}`), take).flat();
}

export function readStore(path: string, withSteps: boolean): Store {
  return readDatabase(path, (tables) => {
    const uris = ({ data }: Json) => [textAt(data, 1, 1), textAt(data, 1, 2), textAt(data, 7)];
    const titles = ({ step_payload }: Json) => [textAt(step_payload, 30, 4)];
    return {
      cwd: workspaceOf(each(tables, "trajectory_metadata_blob", "WHERE id = 'main'", uris)),
      title: each(tables, "steps", `WHERE step_type = ${TITLE} ORDER BY idx`, titles).find(Boolean),
      usage: each(tables, "gen_metadata", "ORDER BY idx", usageOf),
      steps: withSteps ? each(tables, "steps", `WHERE step_type IN (${PROMPT}, ${REPLY}) ORDER BY idx`, stepOf) : [],
    };
  });
}
