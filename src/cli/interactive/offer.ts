/** The rows that a command offers to pick from. */
import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { columnsOf } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Picker } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import { texts } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { commandCalled, rowsFrom } from "./calls.ts";
import { PREVIEWS } from "./previews.ts";

export type Offer = Readonly<{
  picker: Picker;
  rows: readonly Row[];
  shown: readonly string[];
  /** Each field is shown after its name. */
  labelled: boolean;
  preview: boolean;
  /** The fields of `-o`, where they are what picking prints. */
  printed: readonly string[] | null;
}>;

const listIn = (value: unknown) => (value === undefined ? undefined : texts(value));

function fieldsOf({ fields = {} }: Command, picker: Picker, values: AnyValues) {
  const { shows, showsOption, yields } = picker;
  const asked = { fields: listIn(values.fields), extra_fields: listIn(values.extra_fields) };
  const usual = values.query && "matched" in fields ? [...shows, "matched"] : shows;
  if (showsOption === "fields") return { shown: columnsOf(fields, usual, asked), printed: null };
  const shown = columnsOf(fields, usual, { fields: listIn(values.interactive_display) });
  // Checked for every command, so that a misspelt field is refused before anything is picked.
  const printed = columnsOf(fields, "prints" in yields ? [yields.prints] : [], asked);
  return { shown, printed: "prints" in yields && (asked.fields || asked.extra_fields) ? printed : null };
}

export async function offerOf(command: Command, picker: Picker, values: AnyValues, run: Run): Promise<Offer> {
  const source = picker.listedBy ? commandCalled(picker.listedBy) : command;
  const { shown, printed } = fieldsOf(source, picker, values);
  const key = "prints" in picker.yields ? picker.yields.prints : "path";
  const fields = [...new Set([key, ...shown, ...(printed ?? []), ...PREVIEWS[picker.previews].needs])];
  // A list that is scrolled and searched has no need to be short.
  const result = await rowsFrom(source, { max_results: 0, ...values, fields, extra_fields: undefined }, run);
  const rows: Row[] = [];
  for await (const row of result.rows) if (row[key]) rows.push(row);
  if (rows.length === 0 && result.whenEmpty) throw new UserError(await result.whenEmpty());
  const machine = rows.some((row) => row.remote) && !shown.includes("remote") ? ["remote"] : [];
  const labelled = Boolean(values.ltsv);
  return { picker, rows, shown: [...machine, ...shown], labelled, preview: !values.no_preview, printed };
}
