/** The rows that a command offers to pick from. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { chooseColumns } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { PickerSpec } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import { asTexts } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { PREVIEWS } from "./previews.ts";
import { requireCommand, runForRows } from "./run-for-rows.ts";

export type PickerRows = Readonly<{
  picker: PickerSpec;
  rows: readonly Row[];
  shown: readonly string[];
  /** Each field is shown after its name. */
  labelled: boolean;
  preview: boolean;
  /** The fields of `-o`, where they are what picking prints. */
  printed: readonly string[] | null;
}>;

const toOptionalList = (value: unknown) => (value === undefined ? undefined : asTexts(value));

function chooseFields({ fields = {} }: Command, picker: PickerSpec, values: AnyValues) {
  const { shows, showsOption, yields } = picker;
  const asked = { fields: toOptionalList(values.fields), extra_fields: toOptionalList(values.extra_fields) };
  const usual = values.query && "matched" in fields ? [...shows, "matched"] : shows;
  if (showsOption === "fields") return { shown: chooseColumns(fields, usual, asked), printed: null };
  const shown = chooseColumns(fields, usual, { fields: toOptionalList(values.interactive_display) });
  // Checked for every command, so that a misspelt field is refused before anything is picked.
  const printed = chooseColumns(fields, "prints" in yields ? [yields.prints] : [], asked);
  return { shown, printed: "prints" in yields && (asked.fields || asked.extra_fields) ? printed : null };
}

export async function loadPickerRows(command: Command, picker: PickerSpec, values: AnyValues, run: CommandContext) {
  const source = picker.listedBy ? requireCommand(picker.listedBy) : command;
  const { shown, printed } = chooseFields(source, picker, values);
  const key = "prints" in picker.yields ? picker.yields.prints : "path";
  const fields = [...new Set([key, ...shown, ...(printed ?? []), ...PREVIEWS[picker.previews].needs])];
  // A list that is scrolled and searched has no need to be short.
  const result = await runForRows(source, { max_results: 0, ...values, fields, extra_fields: undefined }, run);
  const rows: Row[] = [];
  for await (const row of result.rows) if (row[key]) rows.push(row);
  if (rows.length === 0 && result.whenEmpty) throw new UserError(await result.whenEmpty());
  const machine = rows.some((row) => row.remote) && !shown.includes("remote") ? ["remote"] : [];
  const labelled = Boolean(values.ltsv);
  return { picker, rows, shown: [...machine, ...shown], labelled, preview: !values.no_preview, printed };
}
