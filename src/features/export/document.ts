/** What an export says, in either format. Every text in it is masked, sanitized and free of home folders. */
import { getAgent } from "../../agents/roots.ts";
import { pluralize } from "../../model/amounts.ts";
import { isTurnPrompt, type Notice, type Time } from "../../model/event.ts";
import { sanitizeLine, sanitizeText, shorten, trimBlankLines } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { Transcript } from "../../search/transcript.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import { type CallContext, describeCall, type ExportedCall } from "./calls.ts";
import { createHomeShortener, findHome } from "./homes.ts";

/** Turns are counted from 1, and both ends are included. */
export type TurnRange = Readonly<{ first: number; last: number }>;
export type ExportOptions = Readonly<{ range?: TurnRange; thinking?: boolean; tools?: boolean }>;

/** `turn` is set on the prompt that starts one. `notes` say when it was written and what is special about it. */
export type ExportedMessage = Readonly<{
  type: "prompt" | "reply" | "thinking";
  author: string;
  text: string;
  notes: readonly string[];
  turn?: number;
}>;
export type ExportedNotice = Readonly<{ type: "notice"; label: string; text: string; failed: boolean }>;
export type ExportedItem = ExportedMessage | ExportedNotice | ExportedCall;

export type ExportDocument = Readonly<{
  title: string;
  facts: readonly (readonly [name: string, value: string])[];
  turns: TurnRange & Readonly<{ total: number }>;
  /** The start of each exported turn's prompt. */
  contents: readonly Readonly<{ turn: number; text: string }>[];
  /** It can be read only once. */
  items: Iterable<ExportedItem>;
  /** Says what was changed or left out. */
  footer: string;
}>;

type TurnStart = Readonly<{ number: number; text: string }>;

const CONTENTS_LENGTH = 90;

const NOTICES: Readonly<Record<Notice["notice"], string>> = {
  compacted: "Compacted: from here on, the agent saw only a summary of the above",
  copied: "The conversation up to here was copied from another session",
  interrupted: "Interrupted",
  error: "API error",
  command: "Command",
  shell: "Shell command",
  task: "Task from the parent session",
};

/** A session's folder may lie outside its home, so the home that its calls' files are most often in counts too. */
function listHomes(history: History, session: Session): string[] {
  const counts = new Map<string, number>();
  for (const { entry } of history.texts.streamEntries(session.row, [TEXT_KIND.input]))
    for (const home of entry.type === "call" ? [entry.folder ?? "", ...(entry.files ?? [])].map(findHome) : [])
      if (home) counts.set(home, (counts.get(home) ?? 0) + 1);
  const [commonest] = [...counts].sort((a, b) => b[1] - a[1]).map(([home]) => home);
  const recorded = [session.cwd ?? "", session.path, ...session.otherFolders].map(findHome);
  return [history.context.host.home, commonest, ...recorded].filter((home) => home !== undefined);
}

function createCleaner(history: History, session: Session): (text: string) => string {
  const shortenHomes = createHomeShortener(listHomes(history, session));
  return (text) => trimBlankLines(shortenHomes(sanitizeText(text)));
}

function listTurnStarts(history: History, session: Session, clean: CallContext["clean"]): TurnStart[] {
  const starts: TurnStart[] = [];
  const { copyMarker } = Transcript.get(history, session);
  for (const { number, entry } of history.texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.other])) {
    if (!isTurnPrompt(entry) || number === copyMarker) continue;
    const text = shorten(sanitizeLine(clean(entry.text).slice(0, 8 * CONTENTS_LENGTH)), CONTENTS_LENGTH);
    starts.push({ number, text });
  }
  return starts;
}

const formatTime = (at: Time) => (at === null ? "" : formatLocalTime(new Date(at)));

function describeStep(step: Step, turn: number | undefined, context: CallContext): ExportedItem {
  if (step.type === "call") {
    const call = describeCall(step, context);
    return step.rewound ? { ...call, status: [call.status, "rewound"].filter(Boolean).join(", ") } : call;
  }
  const text = context.clean(step.text ?? "");
  if (step.type === "notice")
    return { type: "notice", label: NOTICES[step.notice], text, failed: step.notice === "error" };
  const notes = step.rewound ? ["rewound"] : [];
  if (step.type === "thinking") return { type: "thinking", author: context.agent, text, notes };
  if (step.type !== "prompt")
    return { type: "reply", author: step.type === "reply" ? context.agent : "Unknown author", text, notes };
  if (step.images) notes.push(`${pluralize(step.images, "image")} left out`);
  if (step.at !== null) notes.push(formatTime(step.at));
  return { type: "prompt", author: step.role === "carried" ? "Carried over" : "User", text, notes, turn };
}

function describeTurns({ first, last, total }: ExportDocument["turns"]): string {
  if (last - first + 1 >= total) return String(total);
  return `${first === last ? first : `${first} to ${last}`} of ${total}`;
}

function writeFooter({ masked }: History, { promptsOnly }: Session, { tools = true }: ExportOptions): string {
  const sentences = [
    "Exported with ah.",
    masked ? "Secrets that it recognised are replaced by [redacted]." : "Secrets are not masked.",
    !tools && "Tool calls are left out.",
    promptsOnly && "Only the prompts of this session are left.",
    `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local time"}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function readExport(history: History, session: Session, options: ExportOptions = {}): ExportDocument {
  const { range, thinking = false, tools = true } = options;
  const clean = createCleaner(history, session);
  const starts = listTurnStarts(history, session, clean);
  const total = starts.length;
  if (range && range.first > total)
    throw new UserError(`There is no turn ${range.first}: this session has ${pluralize(total, "turn")}.`);
  const turns = { first: range?.first ?? Math.min(1, total), last: Math.min(range?.last ?? total, total), total };
  // What precedes the first prompt belongs to the first turn.
  const from = turns.first > 1 ? starts[turns.first - 1]?.number : 0;
  const to = starts[turns.last]?.number;
  const agent = getAgent(session).name;

  function* readItems(): Generator<ExportedItem> {
    const context = { agent, clean, home: history.context.host.home, cwd: session.cwd };
    const numbers = new Map(starts.map(({ number }, index) => [number, index + 1]));
    for (const step of Transcript.get(history, session).streamSteps({ start: from, end: to })) {
      if ((step.type === "thinking" && !thinking) || (step.type === "call" && !tools)) continue;
      const item = describeStep(step, numbers.get(step.number), context);
      if ((item.type !== "reply" && item.type !== "thinking") || item.text !== "") yield item;
    }
  }

  const cleanLine = (text: string | null) => sanitizeLine(clean(history.mask(text ?? "")));
  const facts = {
    Agent: agent,
    Model: session.model,
    Folder: session.cwd,
    Branch: session.branch,
    Started: formatTime(session.createdAt),
    Turns: total > 0 ? describeTurns(turns) : null,
    Session: session.id,
  };
  return {
    // A title that was cut inside a path may end in part of a home folder.
    title: cleanLine(session.title).replace(/(?<!\S)\S*[/\\]\S*…$/, "…") || "Untitled session",
    facts: Object.entries(facts).flatMap(([name, value]) => (value ? [[name, cleanLine(value)] as const] : [])),
    turns,
    contents: starts.map(({ text }, index) => ({ turn: index + 1, text })).slice(turns.first - 1, turns.last),
    items: readItems(),
    footer: writeFooter(history, session, options),
  };
}
