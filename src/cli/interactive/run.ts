/** A command under `-i`: lists its rows, has one picked, and goes on with that one. */

import { type CommandContext, SILENT_CALLER } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { type AnyValues, refuseTogether } from "../../command/options.ts";
import type { PickerSpec } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import { withCommandContext } from "../../command/with-context.ts";
import type { Context } from "../../config/context.ts";
import { asText, asTexts } from "../../model/json.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import { buildQueryFromArgs } from "../../search/query.ts";
import { detectAudience } from "../audience.ts";
import { CANCELLED } from "../launching.ts";
import { formatTsvCell, toCellText } from "../print/cells.ts";
import { checkDisplay, runCommand } from "../run-command.ts";
import { watchScope } from "../scope-note.ts";
import { createProgressLine, warn, writeOut } from "../streams.ts";
import { renderPickerCells } from "./cells.ts";
import { loadPickerRows, type PickerRows } from "./picker-rows.ts";
import { PREVIEWS } from "./previews.ts";
import { getMachineValues, omitScope, requireCommand } from "./run-for-rows.ts";
import { pickWithSelector } from "./selector.ts";

/** The browser lists this machine's sessions in a form and order of its own, with subagents inside their parents. */
function canUseBrowser({ picker, rows, labelled }: PickerRows, values: AnyValues): boolean {
  const arranged = labelled || values[picker.showsOption ?? ""] || values.sort || values.asc || values.subagents;
  return picker.previews === "transcript" && !arranged && !rows.some((row) => row.remote);
}

async function pickInBrowser({ picker, rows, preview, printed }: PickerRows, values: AnyValues, context: Context) {
  const { pickSession } = await import("../../browser/browse.ts");
  const paths = new Set(rows.map((row) => toCellText(row.path)));
  const picking = { verb: printed ? "print fields" : picker.verb, preview };
  const path = await pickSession(context, paths, buildQueryFromArgs(asTexts(values.words)), picking);
  return rows.find((row) => row.path === path);
}

async function pickInList(offer: PickerRows, note: string, run: CommandContext): Promise<Row | undefined> {
  const { runPicker } = await import("../../browser/picker.ts");
  const { picker, rows, shown, labelled, preview, printed } = offer;
  const { host, settings } = run.context;
  const items = rows.map((row) => renderPickerCells(row, shown, labelled, host.home));
  // Nothing may write to the terminal while the picker has it.
  const quiet = { ...run, ...SILENT_CALLER, silent: true };
  const subject = {
    noun: picker.noun,
    verb: printed ? "print fields" : picker.verb,
    items,
    note,
    preview: preview && settings.browser.preview,
  };
  const index = await runPicker(run.context, subject, (at) => PREVIEWS[picker.previews].load(rows[at] ?? {}, quiet));
  return index === null ? undefined : rows[index];
}

async function pick(command: Command, picker: PickerSpec, values: AnyValues, context: Context) {
  for (const name of command.choosesSessions ?? []) refuseTogether(values, name, ["interactive"]);
  const selector = (asText(values.selector) ?? context.host.env.AH_SELECTOR)?.trim();
  const notes: string[] = [];
  const note = (said: string) => notes.push(said) && warn(said);
  const debug = (said: string) => values.debug && warn(said);
  const caller = { note, debug, onProgress: createProgressLine() };
  const { offer, row, picked } = await withCommandContext(context, caller, async (run) => {
    const scope = watchScope(values, run);
    const offer = await loadPickerRows(command, picker, values, scope.run);
    const scopeNote = await scope.findNote();
    if (scopeNote) note(scopeNote);
    if (offer.rows.length === 0) return { offer, picked: true };
    // Only the list makes its previews from this run. The others may stay open for long, so the index is released first.
    if (selector || canUseBrowser(offer, values)) return { offer, picked: false };
    return { offer, row: await pickInList(offer, notes.at(-1) ?? "", run), picked: true };
  });
  if (picked) return { offer, row };
  if (selector) return { offer, row: await pickWithSelector(selector, offer, values, context) };
  return { offer, row: await pickInBrowser(offer, values, context) };
}

/** Returns the exit status. */
export async function runInteractive(command: Command, values: AnyValues, given: Context): Promise<number> {
  const { host } = given;
  const shown = values.no_color ? { ...host, env: { ...host.env, NO_COLOR: "1" } } : host;
  const context = { ...given, host: shown, audience: detectAudience(values, host) };
  if (command.name === "lesson") return (await import("./triage.ts")).runLessonTriage(command, values, context);
  const { picker } = command;
  if (!picker) return runCommand(command, values, given);
  checkDisplay(command, values);
  refuseTogether(values, "interactive", picker.refuses);
  if (values.session !== undefined) throw new UserError("-i picks the session, so none can be named. Leave one out.");
  const { offer, row } = await pick(command, picker, values, context);
  if (offer.rows.length === 0) {
    warn(`There is no ${picker.noun} to pick.`);
    return 0;
  }
  if (!row) return CANCELLED;
  const { yields } = picker;
  if ("runs" in yields) {
    const place = { session: row.path, ...(row.position ? { at: row.position } : {}), ...getMachineValues(row) };
    return runCommand(requireCommand(yields.runs), { ...omitScope(values), ...place }, given);
  }
  // A path for `$(…)` has to be exact.
  const line = offer.printed?.map((name) => formatTsvCell(row[name])).join("\t") ?? toCellText(row[yields.prints]);
  await writeOut(`${process.stdout.isTTY ? sanitizeText(line) : line}\n`);
  return 0;
}
