/** Reads a conversation's database. Its blobs are protobuf with no published schema, so fields are addressed by number. */
import type { Usage } from "../../model/event.ts";
import { asTime, type Json } from "../../model/json.ts";
import { type DatabaseReader, readDatabase } from "../shared/database.ts";
import { createUsage } from "../shared/events.ts";
import { getProtoBytes, getProtoNumber, getProtoText } from "../shared/protobuf.ts";
import { findWorkspaceFolder } from "./catalog.ts";

/** `steps` have the shape of a transcript's. */
export type AgyStore = Readonly<{ cwd?: string; title?: string; usage: Usage[]; steps: Json[] }>;

const PROMPT = 14;
const REPLY = 15;
const TITLE = 23;

function parseUsage({ data }: Json): Usage[] {
  const counts = getProtoBytes(data, 1, 4);
  if (!counts) return [];
  // Protobuf leaves out a field that is zero.
  const count = (field: number) => getProtoNumber(counts, field) ?? 0;
  const at = asTime(getProtoNumber(data, 1, 9, 4, 1));
  return [createUsage(at, getProtoText(data, 1, 21), [count(2), count(3), count(5)])];
}

function parseStep({ step_type: type, step_payload: payload }: Json): Json[] {
  const created_at = getProtoNumber(payload, 5, 1, 1);
  if (type === PROMPT) return [{ type: "USER_INPUT", created_at, content: getProtoText(payload, 19, 2) }];
  if (type !== REPLY) return [];
  const [content, thinking] = [getProtoText(payload, 20, 1), getProtoText(payload, 20, 3)];
  return [{ type: "PLANNER_RESPONSE", created_at, content, thinking }];
}

function mapRows<T>(tables: DatabaseReader, table: string, clause: string, take: (row: Json) => T[]): T[] {
  if (tables.listColumns(table).size === 0) return [];
  return Array.from(tables.queryRows(`SELECT * FROM ${table} ${clause}`), take).flat();
}

export function readAgyStore(path: string, withSteps: boolean): AgyStore {
  return readDatabase(path, (tables) => {
    const getUris = ({ data }: Json) => [getProtoText(data, 1, 1), getProtoText(data, 1, 2), getProtoText(data, 7)];
    const getTitles = ({ step_payload }: Json) => [getProtoText(step_payload, 30, 4)];
    return {
      cwd: findWorkspaceFolder(mapRows(tables, "trajectory_metadata_blob", "WHERE id = 'main'", getUris)),
      title: mapRows(tables, "steps", `WHERE step_type = ${TITLE} ORDER BY idx`, getTitles).find(Boolean),
      usage: mapRows(tables, "gen_metadata", "ORDER BY idx", parseUsage),
      steps: withSteps
        ? mapRows(tables, "steps", `WHERE step_type IN (${PROMPT}, ${REPLY}) ORDER BY idx`, parseStep)
        : [],
    };
  });
}
