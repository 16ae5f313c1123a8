/** What Claude Code's rows hold of a file's text. All of it has LF line ends, whatever the file has. */
import { asNumber, asRecord, asRecords, asText, asTime, type Json } from "../../model/json.ts";
import type { FileRecord } from "../agent.ts";
import { joinBlockTexts, toBlocks } from "../shared/blocks.ts";
import { listBackupRecords } from "./file-history.ts";
import { replayEdit } from "./patches.ts";

/** Older releases read no more lines than this, and cut longer lines, without saying so. */
const READ_LIMIT = 2000;
const NUMBERED = /^ *(\d+)(?:[→\t]|$)/;

type Read = NonNullable<Extract<FileRecord, { type: "call" }>["read"]>;

const mayBeCut = (line: string) => line.length >= READ_LIMIT && line.length < READ_LIMIT + 30;

/** Subagents' rows have only the numbered lines that the model got. */
function parseNumberedLines(output: string, { limit }: Json): Read | undefined {
  const rows = output.split("\n");
  const firstLine = Number(NUMBERED.exec(rows[0] ?? "")?.[1]);
  const end = rows.findIndex((row, i) => Number(NUMBERED.exec(row)?.[1]) !== firstLine + i);
  if (end === 0) return undefined;
  const lines = (end < 0 ? rows : rows.slice(0, end)).map((row) => row.replace(NUMBERED, ""));
  const rest = end < 0 ? "" : rows.slice(end).join("\n").trim();
  const hasEnded = rest === "" || (rest.startsWith("<system-reminder>") && !/truncat|partial/i.test(rest));
  const isWhole = firstLine === 1 && hasEnded && lines.length < Number(limit ?? READ_LIMIT);
  return { firstLine, lines, isWhole, isCut: lines.some(mayBeCut) };
}

function parseRead(output: string, input: Json, { file }: Json): Read | undefined {
  const { content, startLine, numLines, totalLines, truncatedByTokenCap } = asRecord(file);
  if (typeof content !== "string") return parseNumberedLines(output, input);
  const [firstLine, lines] = [Math.max(1, asNumber(startLine) ?? 1), content.split("\n")];
  const isWhole = firstLine === 1 && numLines === totalLines && !truncatedByTokenCap;
  return { firstLine, lines, isWhole, isCut: lines.some(mayBeCut) || (isWhole && lines.length < Number(totalLines)) };
}

function parseResult(callId: string, call: Json, block: Json, details: Json): FileRecord[] {
  const input = asRecord(call.input);
  const record = { type: "call", callId, before: asText(details.originalFile) || undefined } as const;
  if (call.name === "Read") return [{ ...record, read: parseRead(joinBlockTexts(block.content), input, details) }];
  if (call.name === "Write") return [{ ...record, written: asText(details.content) ?? asText(input.content) }];
  if (call.name !== "Edit" && call.name !== "MultiEdit") return [];
  const asked = call.name === "Edit" ? [input] : asRecords(input.edits);
  const edits = asked.map((each) => ({
    oldString: each.old_string,
    newString: each.new_string,
    replaceAll: each.replace_all,
    // The result has the strings that were used, which may differ in white space and quotation marks.
    ...(call.name === "Edit" && details),
  }));
  const [first] = edits;
  if (edits.length === 1 && first?.oldString === "") return [{ ...record, written: asText(first.newString) }];
  return [{ ...record, edit: (text) => replayEdit(text, edits, details.structuredPatch) }];
}

export function createFileRecordParser(): (row: Json) => FileRecord[] {
  const calls = new Map<string, Json>();
  return (row) => {
    const { type, filename } = asRecord(row.attachment);
    if (type === "edited_text_file")
      return [{ type: "changed", path: asText(filename) ?? "", at: asTime(row.timestamp) }];
    const blocks = toBlocks(asRecord(row.message).content);
    for (const block of blocks) if (block.type === "tool_use") calls.set(asText(block.id) ?? "", block);
    const results = blocks.filter((block) => block.type === "tool_result");
    const details = asRecord(results.length === 1 ? row.toolUseResult : undefined);
    return [
      ...listBackupRecords(row),
      ...results.flatMap((block) => {
        const callId = asText(block.tool_use_id) ?? "";
        return parseResult(callId, calls.get(callId) ?? {}, block, details);
      }),
    ];
  };
}
