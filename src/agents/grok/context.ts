/** Reads the model's context, for a session that has no log. It has no times, and loses turns at each compaction. */
import type { Entry } from "../../model/event.ts";
import { type Json, number, records, text } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { contentText } from "../shared/blocks.ts";
import { insideElement } from "../shared/elements.ts";
import { readRecords } from "../shared/lines.ts";
import { exitIn } from "../shared/tools.ts";
import { callOf } from "./tools.ts";

const at = null;

/** The first injected line is not flagged, so a line counts only if it has a prompt's wrapper or number. */
function asked(row: Json, { subagent }: Facts): Entry[] {
  const whole = contentText(row.content);
  if (row.synthetic_reason || whole.startsWith("<user_info>")) return [];
  const wrapped = insideElement(whole, "user_query");
  const said = (wrapped ?? whole).trim();
  if (!said || (!wrapped && !subagent && number(row.prompt_index) === undefined)) return [];
  return [subagent ? { type: "notice", at, notice: "task", text: said } : { type: "prompt", at, text: said }];
}

const spoken = (type: "reply" | "thinking", said: string): Entry[] => (said.trim() ? [{ type, at, text: said }] : []);

function entriesOf(row: Json, facts: Facts): Entry[] {
  switch (row.type) {
    case "user":
      return asked(row, facts);
    case "reasoning":
      return records(row.summary).flatMap((part) => spoken("thinking", text(part.text) ?? ""));
    case "assistant": {
      const calls = records(row.tool_calls).map(({ id, name, arguments: input }) =>
        callOf({ at, id, name, input, cwd: facts.cwd }),
      );
      return [...spoken("reply", contentText(row.content)), ...calls];
    }
    case "tool_result": {
      const output = contentText(row.content);
      const callId = text(row.tool_call_id) ?? "";
      return [{ type: "result", at, callId, text: output, ...exitIn(output, /^exit: (-?\d+)/) }];
    }
    default:
      return [];
  }
}

export function readContext(path: string, facts: Facts, out: Recorder): void {
  readRecords(path, out, (row) => {
    for (const entry of entriesOf(row, facts)) out.add(entry);
  });
}
