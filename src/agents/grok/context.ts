/** Reads the model's context, for a session that has no log. It has no times, and loses turns at each compaction. */
import type { Entry } from "../../model/event.ts";
import { asNumber, asRecords, asText, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { extractElement } from "../shared/elements.ts";
import { createSpeech, createUserEntry } from "../shared/events.ts";
import { readRecords } from "../shared/lines.ts";
import { findExitStatus } from "../shared/tools.ts";
import { parseGrokCall } from "./tools.ts";

const at = null;

/** The first injected line is not flagged, so a line counts only if it has a prompt's wrapper or number. */
function parseUserRow(row: Json, { subagent }: SessionFacts): Entry[] {
  const whole = joinBlockTexts(row.content);
  if (row.synthetic_reason || whole.startsWith("<user_info>")) return [];
  const wrapped = extractElement(whole, "user_query");
  if (!wrapped && !subagent && asNumber(row.prompt_index) === undefined) return [];
  return createUserEntry(at, (wrapped ?? whole).trim(), 0, subagent);
}

function parseEntries(row: Json, facts: SessionFacts): Entry[] {
  switch (row.type) {
    case "user":
      return parseUserRow(row, facts);
    case "reasoning":
      return asRecords(row.summary).flatMap((part) => createSpeech("thinking", at, part.text));
    case "assistant": {
      const calls = asRecords(row.tool_calls).map(({ id, name, arguments: input }) =>
        parseGrokCall({ at, id, name, input, cwd: facts.cwd }),
      );
      return [...createSpeech("reply", at, joinBlockTexts(row.content)), ...calls];
    }
    case "tool_result": {
      const output = joinBlockTexts(row.content);
      const callId = asText(row.tool_call_id) ?? "";
      return [{ type: "result", at, callId, text: output, ...findExitStatus(output, /^exit: (-?\d+)/) }];
    }
    default:
      return [];
  }
}

export function readGrokContext(path: string, facts: SessionFacts, out: Recorder): void {
  readRecords(path, out, (row) => {
    for (const entry of parseEntries(row, facts)) out.add(entry);
  });
}
