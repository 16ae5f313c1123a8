import { isatty } from "node:tty";
import type { Caller, CommandContext } from "../command/command-context.ts";
import type { Command } from "../command/declaration.ts";
import { type AnyValues, pickValues, refuseTogether } from "../command/options.ts";
import type { Result } from "../command/result.ts";
import { withCommandContext } from "../command/with-context.ts";
import type { Context } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { EmptySelectionError } from "../history/select.ts";
import { sanitizeText } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import { detectAudience } from "./audience.ts";
import { askLetter, launch } from "./launching.ts";
import { readSessionArgument } from "./piped-session.ts";
import { printDocument } from "./print/document.ts";
import { printRows } from "./print/rows.ts";
import { watchScope } from "./scope-note.ts";
import { createProgressLine, OutputBuffer, warn, writeOut } from "./streams.ts";

export function checkDisplay({ formats }: Command, values: AnyValues): void {
  for (const format of formats) refuseTogether(values, format, [...formats, "raw"]);
  refuseTogether(values, "at", ["highlight", "tsv"]);
  if (formats.includes("md")) refuseTogether(values, "fields", ["md", "pretty", "highlight"]);
}

/** Picks the values that the command itself declares, and reads a piped session. */
async function resolveOwnValues(
  { options, formats, actsOnSession, choosesSessions }: Command,
  values: AnyValues,
): Promise<AnyValues> {
  const own = pickValues(values, options);
  // A transcript has no TSV, so there the flag asks for its title.
  if (values.tsv && formats.includes("md")) own.fields ??= ["title"];
  // A program that asks for JSON wants the command, not an agent in its terminal.
  if (values.json && options.print) own.print = true;
  if (!options.session || own.list_fields || own.current || choosesSessions?.some((name) => own[name])) return own;
  if (!options.session.place && own.session === undefined) return own;
  return { ...own, session: await readSessionArgument(own.session, { acts: actsOnSession?.(own) ?? false }) };
}

function refuseRowFormats(values: AnyValues): void {
  const format = ["table", "tsv", "ltsv", "csv"].find((name) => values[name]);
  if (format) throw new UserError(`--${format} is for a list, and this answer is not one. Use --json.`);
}

async function print(result: Result, values: AnyValues, { context, index }: CommandContext, output: OutputBuffer) {
  // SQLite cannot reuse its log while a snapshot is open, and a pager may stay open for days.
  if (result.type === "rows") await printRows(result, values, context.host, output, () => index.endRead());
  else if (result.type !== "text" || Array.isArray(result.lines)) index.endRead();
  if (result.type === "document") await printDocument(result, values, context.host);
  if (result.type === "text") for await (const line of result.lines) await writeOut(`${sanitizeText(line)}\n`);
  if (result.type !== "bytes") return;
  if (result.lines && isatty(1))
    await printDocument({ type: "document", data: null, lines: result.lines }, values, context.host);
  else for await (const block of result.blocks) await writeOut(block);
}

function createCaller(values: AnyValues, host: Host): Caller {
  const debug = (text: string) => values.debug && warn(`[${performance.now().toFixed(0)} ms] ${text}`);
  const confirm = async (question: string) => {
    const letter = await askLetter(`${question} [y/N] `, host);
    return letter === undefined ? undefined : letter === "y";
  };
  return { note: warn, debug, confirm, onProgress: createProgressLine(), dataOnly: values.json === true };
}

const noteScope = (note: string | undefined) => note && warn(note);

/** Returns the exit status. */
export async function runStandalone(
  command: Command,
  runAlone: NonNullable<Command["runAlone"]>,
  values: AnyValues,
  host: Host,
): Promise<number> {
  const caller = { ...createCaller(values, host), audience: detectAudience(values, host) };
  const document = await runAlone(await resolveOwnValues(command, values), host, caller);
  await printDocument(document, values, host);
  return document.status ?? 0;
}

/** Returns the exit status. */
export async function runCommand(command: Command, values: AnyValues, context: Context): Promise<number> {
  checkDisplay(command, values);
  const own = await resolveOwnValues(command, values);
  const output = new OutputBuffer();
  const caller = createCaller(values, context.host);
  const audience = { ...context.audience, ...detectAudience(values, context.host) };
  const result = await withCommandContext({ ...context, audience }, caller, async (run) => {
    caller.debug("started");
    output.restart();
    const scope = watchScope(own, run);
    const given = await command.run(own, scope.run).catch(async (error) => {
      // A command that takes the newest session fails if this folder has none.
      if (error instanceof EmptySelectionError) noteScope(await scope.findNote());
      throw error;
    });
    if (given.type === "document" && !command.changes) refuseRowFormats(values);
    const note = await scope.findNote();
    // The note follows the result, so that a long listing does not scroll it away.
    await print(given, values, run, output).finally(() => noteScope(note));
    return given;
  });
  caller.debug("done");
  if (result.type === "document" || result.type === "text") return result.status ?? 0;
  if (result.type !== "launch" && result.type !== "question") return 0;
  return launch(result, context.host);
}
