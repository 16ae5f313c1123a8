/** Makes one listing out of those of several machines, in the command's own order and under its limits. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { resolveField, sortByValue } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Row, Rows } from "../../command/result.ts";
import { asText } from "../../model/json.ts";
import { gather, type MachineRequest } from "./machines.ts";

type MergeContext = Readonly<{ command: Command; values: AnyValues; note: CommandContext["note"] }>;

const getTime = (row: Row) => row.modified_at ?? row.last_modified_at ?? null;

function sortByField(rows: readonly Row[], { command, values }: MergeContext): Row[] {
  const typed = asText(values.sort);
  const name = typed === undefined ? undefined : resolveField(command.fields ?? {}, typed);
  return sortByValue(sortByValue(rows, getTime, {}), name ? (row) => row[name] ?? null : getTime, {
    asc: values.asc === true,
  });
}

export async function mergeListings(parts: readonly MachineRequest[], merging: MergeContext): Promise<Rows> {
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
