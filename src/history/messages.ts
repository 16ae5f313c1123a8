/** Converts a transcript to a flat list of messages. */
import { type Entry, getEntryKind, listFragments, type Notice, type ToolCall } from "../model/event.ts";
import { collapseWhitespace, shorten } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { createRewoundTest } from "../store/calls.ts";
import { TEXT_KIND, TEXT_KINDS } from "../store/text-kinds.ts";

/**
 * On a tool's input, `tool` is the tool's name. On an output that does not directly follow its call, it identifies the
 * call. The flags are present only when true.
 */
export type TranscriptMessage = Readonly<{
  role: string;
  text: string;
  tool?: string;
  failed?: true;
  cause?: string;
  rewound?: true;
}>;

export type MessageParts = Readonly<{ tools?: boolean; thinking?: boolean }>;

function describeCall({ command, changes = [], files = [], plan, subject, action, input }: ToolCall): string {
  if (command !== undefined) return command;
  if (changes.some(({ diff }) => diff)) return changes.map(({ path, diff }) => `${path}\n${diff}`.trimEnd()).join("\n");
  const steps = plan?.steps?.map(({ status = "pending", text, id }) => `${status}: ${text ?? id}`) ?? [];
  if (plan) return plan.text ?? steps.join("\n");
  return (
    (action === "read" && files.join("\n")) ||
    ((action === "search" || action === "fetch") && subject) ||
    input.join("\n")
  );
}

function describeNotice({ notice, text }: Notice): TranscriptMessage | null {
  if (!text) return null;
  if (notice === "error") return { role: "tool-output", text, failed: true };
  if (notice === "shell") return { role: "tool-output", text: `! ${text.replace(/^!\s*/, "")}` };
  // The task that a parent gave a subagent is shown as a prompt.
  return notice === "task" ? { role: "user", text } : null;
}

function toMessage(entry: Entry): TranscriptMessage | null {
  if (entry.type === "notice") return describeNotice(entry);
  const message = { role: getEntryKind(entry) ?? "unknown", text: listFragments(entry).join("\n") };
  if (entry.type === "call") return { ...message, text: describeCall(entry), tool: entry.name };
  if (entry.type === "result" && entry.failed)
    return { ...message, ...(entry.cause ? { cause: entry.cause } : { failed: true }) };
  return message.text === "" ? null : message;
}

export function* readMessages(
  history: History,
  session: Session,
  { tools, thinking }: MessageParts = {},
  from = 0,
): Generator<TranscriptMessage> {
  const talk: readonly number[] = [TEXT_KIND.user, TEXT_KIND.assistant, TEXT_KIND.other];
  const textKinds = TEXT_KINDS.filter(
    (textKind) => talk.includes(textKind) || (textKind === TEXT_KIND.thinking ? thinking : tools),
  );
  const isRewound = createRewoundTest(history.index, session);
  const open = new Map<string, string>();
  let lastCall: string | undefined;
  for (const { number, entry } of history.texts.streamEntries(session.row, textKinds, from)) {
    let message = toMessage(entry);
    if (entry.type === "call")
      open.set(entry.id, `${entry.name} ${shorten(collapseWhitespace(message?.text.slice(0, 200) ?? ""), 60)}`);
    // The results of parallel calls arrive in any order.
    if (entry.type === "result" && message && entry.callId !== lastCall)
      message = { ...message, tool: open.get(entry.callId) };
    if (entry.type === "result") open.delete(entry.callId);
    lastCall = entry.type === "call" ? entry.id : undefined;
    if (message) yield isRewound(number) ? { ...message, rewound: true } : message;
  }
}

/** Formats a message's text without its role prefix. */
export function formatPlainBody(role: string, text: string): string {
  return role === "tool-output" ? text.trimEnd().replace(/^(?!(?<=\r)\n)/gm, "  | ") : text;
}

export function formatPlainMessage({ role, text, tool, failed, cause, rewound }: TranscriptMessage): string {
  const outcome = failed ? "failed" : cause;
  const mark = rewound ? "(rewound) " : "";
  if (role === "user") return `>>> ${mark}${text}`;
  if (role === "tool-input") return `${mark}[${tool}] ${text}`;
  if (role === "tool-output")
    return `${mark}${tool ? `[result of ${tool}]\n` : ""}${outcome ? `[${outcome}]\n` : ""}${formatPlainBody(role, text)}`;
  return role === "thinking" ? `${mark}[thinking] ${text}` : mark + text;
}
