import type { AgentText, Notice, Prompt, ToolCall, ToolResult } from "./event.ts";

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
