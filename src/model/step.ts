import type { AgentText, Notice, Prompt, ToolCall, ToolResult } from "./event.ts";
import { isSamePath } from "./paths.ts";

export type CallStep = ToolCall &
  Readonly<{
    /** Null while the call is running, or if it never returned. */
    result: ToolResult | null;
    /** The subagent session that it started. */
    child?: Readonly<{ key: string; steps: number }>;
  }>;

/** What a person reads as one item of a transcript: a message, a notice, or a call together with its result. */
export type Step = (Prompt | AgentText | Notice | CallStep) &
  Readonly<{
    /** The entry's number. Numbers rise, with gaps where results were. */
    number: number;
    inherited: boolean;
    rewound: boolean;
  }>;

/** Agents often begin by changing to the folder that they are in, which would crowd out what they ran. */
export function formatCommand(command: string, cwd: string | null): string {
  const [start = "", folder] = /^\s*cd ["']?([^\n"']{1,1000}?)["']? && /.exec(command) ?? [];
  return (folder && cwd && isSamePath(folder, cwd) ? command.slice(start.length) : command).trim();
}
