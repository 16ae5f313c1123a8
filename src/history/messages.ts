/** Converts a transcript to a flat list of messages. */
import { type Entry, fragmentsOf, kindOf, type Notice, type ToolCall } from "../model/event.ts";
import { oneLine, shorten } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { LANE, LANES } from "../store/chunk.ts";
import { rewoundTest } from "./entries.ts";

/**
 * On a tool's input, `tool` is the tool's name. On an output that does not directly follow its call, it identifies the
 * call. The flags are present only when true.
 */
export type Message = Readonly<{
  role: string;
  text: string;
  tool?: string;
  failed?: true;
  cause?: string;
  rewound?: true;
}>;

export type Parts = Readonly<{ tools?: boolean; thinking?: boolean }>;

/** Describes what a call did in readable form. */
function callText({ command, changes = [], files = [], plan, subject, action, input }: ToolCall): string {
  if (command !== undefined) return command;
  if (changes.some(({ diff }) => diff)) return changes.map(({ path, diff }) => `${path}\n${diff}`.trimEnd()).join("\n");
  if (plan)
    return (
      plan.text ?? (plan.steps ?? []).map(({ status = "pending", text, id }) => `${status}: ${text ?? id}`).join("\n")
    );
  return (
    (action === "read" && files.join("\n")) ||
    ((action === "search" || action === "fetch") && subject) ||
    input.join("\n")
  );
}

function describeNotice({ notice, text }: Notice): Message | null {
  if (!text) return null;
  if (notice === "error") return { role: "tool-output", text, failed: true };
  if (notice === "shell") return { role: "tool-output", text: `! ${text.replace(/^!\s*/, "")}` };
  // The task that a parent gave a subagent is shown as a prompt.
  return notice === "task" ? { role: "user", text } : null;
}

function messageOf(entry: Entry): Message | null {
  if (entry.type === "notice") return describeNotice(entry);
  const message = { role: kindOf(entry) ?? "unknown", text: fragmentsOf(entry).join("\n") };
  if (entry.type === "call") return { ...message, text: callText(entry), tool: entry.name };
  if (entry.type === "result" && entry.failed)
    return { ...message, ...(entry.cause ? { cause: entry.cause } : { failed: true }) };
  return message.text === "" ? null : message;
}

export function* messagesOf(
  history: History,
  session: Session,
  { tools, thinking }: Parts = {},
  from = 0,
): Generator<Message> {
  const talk: readonly number[] = [LANE.user, LANE.assistant, LANE.other];
  const lanes = LANES.filter((lane) => talk.includes(lane) || (lane === LANE.thinking ? thinking : tools));
  const isRewound = rewoundTest(history, session);
  const open = new Map<string, string>();
  let lastCall: string | undefined;
  for (const { number, entry } of history.texts.all(session.row, lanes, from)) {
    let message = messageOf(entry);
    if (entry.type === "call")
      open.set(entry.id, `${entry.name} ${shorten(oneLine(message?.text.slice(0, 200) ?? ""), 60)}`);
    // The results of parallel calls arrive in any order.
    if (entry.type === "result" && message && entry.callId !== lastCall)
      message = { ...message, tool: open.get(entry.callId) };
    if (entry.type === "result") open.delete(entry.callId);
    lastCall = entry.type === "call" ? entry.id : undefined;
    if (message) yield isRewound(number) ? { ...message, rewound: true } : message;
  }
}

/** Formats a message's text without its role prefix. */
export function plainBody(role: string, text: string): string {
  return role === "tool-output" ? text.trimEnd().replace(/^(?!(?<=\r)\n)/gm, "  | ") : text;
}

/** Formats a message as plain text. */
export function plainMessage({ role, text, tool, failed, cause, rewound }: Message): string {
  const outcome = failed ? "failed" : cause;
  const mark = rewound ? "(rewound) " : "";
  if (role === "user") return `>>> ${mark}${text}`;
  if (role === "tool-input") return `${mark}[${tool}] ${text}`;
  if (role === "tool-output")
    return `${mark}${tool ? `[result of ${tool}]\n` : ""}${outcome ? `[${outcome}]\n` : ""}${plainBody(role, text)}`;
  return role === "thinking" ? `${mark}[thinking] ${text}` : mark + text;
}
