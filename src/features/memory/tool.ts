import type { Row } from "../../command/result.ts";
import { DEFAULT_MAX_CHARS, HARD_MAX_CHARS, measureJson, takeRows } from "../../command/tool-bounds.ts";
import type { AnswerDraft, ToolInvocation } from "../../command/tool-call.ts";

/** From the first body that does not fit, bodies are null. */
function dropBodies(rows: readonly Row[], room: number): Row[] {
  let left = room;
  return rows.map((row) => {
    if (typeof row.body !== "string") return row;
    left -= row.body.length;
    return left < 0 ? { ...row, body: null } : row;
  });
}

function fitFiles(rows: readonly Row[], room: number): Row[] {
  const bare = dropBodies(rows, 0);
  const left = room - measureJson(bare);
  return left < 0 ? takeRows(bare, room) : dropBodies(rows, left);
}

/** Bodies are left out before any file is. `max_chars` counts only the bodies. */
export async function answerMemory(call: ToolInvocation): Promise<AnswerDraft> {
  const result = await call.runForRows();
  const rows: Row[] = [];
  for await (const row of result.rows) rows.push(row);
  const room = call.getRoom(DEFAULT_MAX_CHARS);
  const { items } = await call.take({ ...result, rows: dropBodies(rows, room) }, rows.length, 2 * HARD_MAX_CHARS);
  const isSized = call.getCount("max_chars") !== undefined;
  const cutTo = (room: number) => {
    const shown = isSized ? takeRows(items, 2 * HARD_MAX_CHARS) : fitFiles(items, room);
    const dropped = shown.filter(({ body }, at) => body === null && typeof rows[at]?.body === "string").length;
    const cut =
      shown.length < rows.length
        ? `Showing ${shown.length} of ${rows.length}. Narrow the filters, or give max_chars.`
        : dropped > 0 &&
          `The last ${dropped} have no body. Read those files, raise max_chars, or narrow with query or type.`;
    return { head: { scope: call.getScope(), truncated: false }, list: ["memory", shown] as const, cut };
  };
  return { room, cutTo };
}
