/** Reads which sessions Codex imported from another agent. */
import { join } from "node:path";
import { asRecord, asRecords, asText, parseJson } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

export const isImportedTurn = (turn: string) => turn.startsWith("external-import-turn-");

/** Codex shows this as the last reply of the copy. */
export const IMPORT_MARK = "<EXTERNAL SESSION IMPORTED>";

/** Maps each imported session to its original's id, which is the name of the original's file. */
export function readImports(root: string, disk: TrackedFs): Map<unknown, string> {
  const file = asRecord(parseJson(disk.text(join(root, "external_agent_session_imports.json")) ?? "{}"));
  return new Map(
    asRecords(file.records).map(({ imported_thread_id, source_path }) => [
      imported_thread_id,
      getBaseName(asText(source_path) ?? "").replace(/\.jsonl$/, ""),
    ]),
  );
}
