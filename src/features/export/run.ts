import type { CommandContext } from "../../command/command-context.ts";
import { resolveOutPath, STANDARD_OUTPUT } from "../../command/out-file.ts";
import { createMessage, type Result } from "../../command/result.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { UserError } from "../../model/user-error.ts";
import { readExport, type TurnRange } from "./document.ts";
import { chooseFormat, getExportName } from "./file-name.ts";
import type { ExportValues } from "./options.ts";
import { renderExport, saveExport } from "./save.ts";

function parseTurns(typed: string): TurnRange {
  const [, from, dash, to] = /^(\d*)(-|\.\.)?(\d*)$/.exec(typed.trim()) ?? [];
  const first = Number(from || 1);
  const last = dash ? Number(to || Number.POSITIVE_INFINITY) : first;
  if ((from || to) && first >= 1 && first <= last) return { first, last };
  throw new UserError(
    `Invalid value '${typed}' for --turns. It takes a turn or a range from 1 up, such as 3, 3-5 or 3-.`,
  );
}

async function* encodePieces(pieces: Iterable<string>): AsyncGenerator<Uint8Array> {
  for (const piece of pieces) yield Buffer.from(piece);
}

export async function runExport(values: ExportValues, run: CommandContext): Promise<Result> {
  const range = values.turns === undefined ? undefined : parseTurns(values.turns);
  const format = values.markdown ? "markdown" : chooseFormat(values.out ?? "");
  const history = await run.history({ masked: true, promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now, { promptsOnly: true });
  const document = readExport(history, session, { range, thinking: values.thinking, tools: !values.no_tools });
  const pieces = renderExport(document, format);
  if (values.out === STANDARD_OUTPUT) return { type: "bytes", blocks: encodePieces(pieces) };
  const path = resolveOutPath(values.out ?? getExportName(session, format), "session.html", run.context.host);
  if (!(await saveExport(history, path, pieces, { replace: values.force === true })))
    throw new UserError(`${path} exists already. Name another file, or replace it with --force.`);
  const { first, last, total } = document.turns;
  const data = { agent: session.agent, id: session.id, path, format, first_turn: first, last_turn: last, turns: total };
  return createMessage(data, [path]);
}
