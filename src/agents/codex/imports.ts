/** Reads which sessions Codex imported from another agent. */
import { join } from "node:path";
import { parseJson, record, records, text } from "../../model/json.ts";
import { lastName } from "../../model/paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";

export const isImportedTurn = (turn: string) => turn.startsWith("external-import-turn-");

/** Codex shows this as the last reply of the copy. */
export const IMPORT_MARK = "<EXTERNAL SESSION IMPORTED>";

/** Maps each imported session to its original's id, which is the name of the original's file. */
export function readImports(root: string, disk: Disk): Map<unknown, string> {
  const file = record(parseJson(disk.text(join(root, "external_agent_session_imports.json")) ?? "{}"));
  return new Map(
    records(file.records).map(({ imported_thread_id, source_path }) => [
      imported_thread_id,
      lastName(text(source_path) ?? "").replace(/\.jsonl$/, ""),
    ]),
  );
}
