import type { Values } from "../../command/options.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";

export const EXPORT_OPTIONS = {
  ...SESSION,
  out: { type: "text", value: "FILE", help: "Write this file, as Markdown if it ends in .md; - is standard output" },
  markdown: { type: "flag", help: "Write Markdown, whatever the file's name" },
  turns: { type: "text", value: "RANGE", help: "Only these turns, such as 3, 3-5 or 3-" },
  thinking: { type: "flag", help: "Include the agent's thinking" },
  no_tools: { type: "flag", help: "Leave out tool calls and their output" },
  force: { type: "flag", help: "Replace the file if it exists" },
  ...REDACTION,
  ...MATCHING,
  ...SCOPE,
} as const;

export type ExportValues = Values<typeof EXPORT_OPTIONS>;
