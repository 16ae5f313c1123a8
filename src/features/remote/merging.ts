/** Makes one listing out of those of several machines, in the command's own order and under its limits. */

import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { fieldNamed, sorted } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Row, Rows } from "../../command/result.ts";
import { text } from "../../model/json.ts";
import { gather, type Part } from "./machines.ts";

type Merging = Readonly<{ command: Command; values: AnyValues; note: Run["note"] }>;

const getTime = (row: Row) => row.modified_at ?? row.last_modified_at ?? null;

function sortByField(rows: readonly Row[], { command, values }: Merging): Row[] {
  const typed = text(values.sort);
  const name = typed === undefined ? undefined : fieldNamed(command.fields ?? {}, typed);
  return sorted(sorted(rows, getTime, {}), name ? (row) => row[name] ?? null : getTime, { asc: values.asc === true });
}

export async function merged(parts: readonly Part[], merging: Merging): Promise<Rows> {
  const { command, values, note } = merging;
  const { adjustValues, merge, machineField } = command.remote ?? {};
  const answers = await gather(
    command,
    parts.map((part) => ({ ...part, values: adjustValues?.(part.values) ?? part.values })),
  );
  const head = answers[0]?.head;
  if (!head) throw new RangeError("No machine was asked");
  const lists = answers.map(({ rows }) => rows);
  const rows = merge?.(lists, values, note) ?? sortByField(lists.flat(), merging);
  if (machineField === "none" || values.fields || head.columns.includes("remote")) return { ...head, rows };
  if (machineField === "column") return { ...head, rows, columns: [...head.columns, "remote"] };
  return { ...head, rows, named: [...(head.named ?? []), "remote"] };
}
