/** A command under `-i`: lists its rows, has one picked, and goes on with that one. */

import { withRun } from "../../command/context.ts";
import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { type AnyValues, exclude } from "../../command/options.ts";
import type { Picker } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import type { Context } from "../../config/context.ts";
import { text, texts } from "../../model/json.ts";
import { safeText } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import { queryOfWords } from "../../search/query.ts";
import { detectAudience } from "../audience.ts";
import { cellText, tsvCell } from "../print/cells.ts";
import { checkDisplay, runCommand } from "../run-command.ts";
import { progressLine, warn, writeOut } from "../streams.ts";
import { commandCalled, machineOf, withoutScope } from "./calls.ts";
import { cellsOf } from "./cells.ts";
import { type Offer, offerOf } from "./offer.ts";
import { PREVIEWS } from "./previews.ts";
import { pickOutside } from "./selector.ts";

/** The exit status that fzf uses, and that a shell uses after Ctrl-C. */
const CANCELLED = 130;

function check(command: Command, { refuses }: Picker, values: AnyValues): void {
  checkDisplay(command, values);
  exclude(values, "interactive", refuses);
  if (values.session !== undefined) throw new UserError("-i picks the session, so none can be named. Leave one out.");
}

/** The browser lists this machine's sessions in a form and order of its own, with subagents inside their parents. */
function suitsBrowser({ picker, rows, labelled }: Offer, values: AnyValues): boolean {
  const arranged = labelled || values[picker.showsOption ?? ""] || values.sort || values.asc || values.subagents;
  return picker.previews === "transcript" && !arranged && !rows.some((row) => row.remote);
}

async function pickInBrowser({ picker, rows, preview, printed }: Offer, values: AnyValues, context: Context) {
  const { pickSession } = await import("../../browser/pick.ts");
  const paths = new Set(rows.map((row) => cellText(row.path)));
  const picking = { verb: printed ? "print fields" : picker.verb, preview };
  const path = await pickSession(context, paths, queryOfWords(texts(values.words)), picking);
  return rows.find((row) => row.path === path);
}

async function pickInList(offer: Offer, note: string, run: Run): Promise<Row | undefined> {
  const { runPicker } = await import("../../browser/picker.ts");
  const { picker, rows, shown, labelled, preview, printed } = offer;
  const { host } = run.context;
  const items = rows.map((row) => cellsOf(row, shown, labelled, host.home));
  // Nothing may write to the terminal while the picker has it.
  const quiet = { ...run, silent: true, note() {}, debug() {}, onProgress() {} };
  const subject = { noun: picker.noun, verb: printed ? "print fields" : picker.verb, items, note, preview };
  const index = await runPicker(host, subject, (at) => PREVIEWS[picker.previews].of(rows[at] ?? {}, quiet));
  return index === null ? undefined : rows[index];
}

async function pick(command: Command, picker: Picker, values: AnyValues, context: Context) {
  const selector = (text(values.selector) ?? context.host.env.AH_SELECTOR)?.trim();
  const notes: string[] = [];
  const note = (said: string) => notes.push(said) && warn(said);
  const debug = (said: string) => values.debug && warn(said);
  const { offer, row, picked } = await withRun(context, { note, debug, onProgress: progressLine() }, async (run) => {
    const offer = await offerOf(command, picker, values, run);
    if (offer.rows.length === 0) return { offer, picked: true };
    // Only the list makes its previews from this run. The others may stay open for long, so the index is released first.
    if (selector || suitsBrowser(offer, values)) return { offer, picked: false };
    return { offer, row: await pickInList(offer, notes.at(-1) ?? "", run), picked: true };
  });
  if (picked) return { offer, row };
  return {
    offer,
    row: await (selector ? pickOutside(selector, offer, values, context) : pickInBrowser(offer, values, context)),
  };
}

/** Returns the exit status. */
export async function runInteractive(command: Command, values: AnyValues, given: Context): Promise<number> {
  const { host } = given;
  const shown = values.no_color ? { ...host, env: { ...host.env, NO_COLOR: "1" } } : host;
  const context = { ...given, host: shown, audience: detectAudience(values, host) };
  if (command.name === "lesson") return (await import("./triage.ts")).triage(command, values, context);
  const { picker } = command;
  if (!picker) return runCommand(command, values, given);
  check(command, picker, values);
  const { offer, row } = await pick(command, picker, values, context);
  if (offer.rows.length === 0) {
    warn(`There is no ${picker.noun} to pick.`);
    return 0;
  }
  if (!row) return CANCELLED;
  const { yields } = picker;
  if ("runs" in yields) {
    const place = { session: row.path, ...(row.position ? { at: row.position } : {}), ...machineOf(row) };
    return runCommand(commandCalled(yields.runs), { ...withoutScope(values), ...place }, given);
  }
  // A path for `$(…)` has to be exact.
  const line = offer.printed?.map((name) => tsvCell(row[name])).join("\t") ?? cellText(row[yields.prints]);
  await writeOut(`${process.stdout.isTTY ? safeText(line) : line}\n`);
  return 0;
}
