import { type Digest, digestOf } from "../../../insights/digest.ts";
import { STATE_LABELS } from "../../../insights/state.ts";
import { groupsOf } from "../../../insights/usage/groups.ts";
import type { UsageRecord } from "../../../insights/usage/record.ts";
import { knownCost, type Totals, totalOf } from "../../../insights/usage/totals.ts";
import { costText, markTokens } from "../../../insights/usage/words.ts";
import { counted, grouped } from "../../../model/amounts.ts";
import { shortPath } from "../../../model/paths.ts";
import type { Session, StateName } from "../../../model/session.ts";
import { localTime } from "../../../model/time-spec.ts";
import type { History } from "../../../search/history.ts";
import { modelsUsed } from "../../../store/calls.ts";
import { hasPartialUsage } from "../../../store/usage.ts";
import type { Part, Tone } from "../../../view/tabs/content.ts";
import { changesOf, sizeOf } from "./changes.ts";
import { brief, fact, listed, note, section } from "./parts.ts";
import type { FamilyRecord } from "./record.ts";

/** What a session and its subagents used. */
export type Pricer = (history: History, session: Session) => UsageRecord[];

/** Each list shows at most this many of its newest items. */
const MOST = { prompts: 12, failures: 8, subagents: 200 };

const STATE_TONES: Readonly<Record<StateName, Tone>> = {
  working: "good",
  input: "warning",
  approval: "warning",
  idle: "plain",
  done: "good",
  stopped: "bad",
  unknown: "plain",
};

function timeOf({ createdAt, modifiedAt }: Session): string {
  const [from, to] = [localTime(new Date(createdAt)), localTime(new Date(modifiedAt))];
  return from === to ? to : `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
}

type Counts = Readonly<Record<"input" | "output" | "cacheRead" | "cacheWrite", number | null>>;

function tokenText({ input, output, cacheRead, cacheWrite }: Counts): string {
  const amount = (count: number | null, name: string) => count !== null && `${grouped(count)}\u00a0${name}`;
  return listed(
    amount(input, "in"),
    amount(output, "out"),
    amount(cacheRead || null, "cache\u00a0read"),
    amount(cacheWrite || null, "cache\u00a0write"),
  );
}

function tokensOf(session: Session, { index }: History): Part {
  const {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
  } = session;
  const text = tokenText({ input, output, cacheRead, cacheWrite });
  const caveats = { tokens_are_lower_bound: hasPartialUsage(index, [session.row]) };
  return text ? fact("tokens", markTokens(text, caveats)) : fact("tokens", "not recorded", { tone: "faint" });
}

const formatCost = (totals: Totals) => costText(knownCost(totals), totals.caveats);

function describeCaveats({ caveats }: Totals): string {
  const unpriced = [...caveats.unpriced_models, ...caveats.unpriced_fees];
  return listed(
    unpriced.length > 0 && `no price for ${unpriced.join(", ")}`,
    caveats.estimated_models.length > 0 && `${caveats.estimated_models.join(", ")} estimated from its family`,
    caveats.tokens_are_lower_bound && "some tokens not recorded",
  );
}

function costParts({ key }: Session, usage: readonly UsageRecord[]): Part[] {
  const isOwn = ({ session, subagent }: UsageRecord) => (subagent ?? session).key === key;
  const [own, below] = [usage.filter(isOwn), usage.filter((record) => !isOwn(record))];
  const withTokens = (label: string, totals: Totals) =>
    fact(label, formatCost(totals), {
      id: `cost of ${label}`,
      note: listed(tokenText(totals), describeCaveats(totals)),
    });
  const totals = totalOf(own);
  const source = own.every(({ recorded }) => recorded) ? "as the agent recorded it" : "estimated";
  return [
    ...(own.length > 0 ? [fact("cost", formatCost(totals), { note: describeCaveats(totals) || source })] : []),
    ...(below.length > 0 ? [withTokens("subagents", totalOf(below)), withTokens("total", totalOf(usage))] : []),
  ];
}

function workOf({ promptCount, toolCalls, toolErrors }: Session): string {
  const failed = toolErrors > 0 && `${grouped(toolErrors)} failed`;
  return listed(promptCount > 0 && counted(promptCount, "prompt"), counted(toolCalls, "tool call"), failed);
}

function factParts(record: FamilyRecord, history: History, usage: readonly UsageRecord[]): Part[] {
  const { session } = record;
  const { state, evidence } = history.stateOf(session);
  const changes = changesOf(record);
  const models = modelsUsed(history.index, session).join(", ") || session.model;
  const folder = session.cwd && shortPath(session.cwd, history.context.host.home);
  return [
    fact("state", STATE_LABELS[state], { tone: STATE_TONES[state], note: evidence.join("; ") }),
    fact("time", timeOf(session)),
    ...(folder ? [fact("folder", folder, { note: session.branch ? `on ${session.branch}` : "" })] : []),
    fact("work", workOf(session)),
    ...(changes.files.length > 0
      ? [fact("changed", counted(changes.files.length, "file"), { note: sizeOf(changes) })]
      : []),
    ...(models ? [fact("model", models)] : []),
    tokensOf(session, history),
    ...costParts(session, usage),
    fact("id", session.id),
  ];
}

/** The first prompt says what it was all about, so it stays. */
function askedParts({ turns }: Digest, key: string): Part[] {
  const parts = turns.map(({ number, asked, inherited }, index) =>
    fact(String(index + 1), brief(asked), {
      id: `prompt ${number}`,
      note: inherited ? "inherited" : "",
      origin: { key, number },
    }),
  );
  const left = parts.length - MOST.prompts;
  return left > 1 ? parts.toSpliced(1, left, note("prompts", `… ${counted(left, "more prompt")}`)) : parts;
}

function newest(parts: readonly Part[], most: number, noun: string): Part[] {
  const left = parts.length - most;
  return left > 1 ? [note(noun, `… ${counted(left, `earlier ${noun}`)}`), ...parts.slice(left)] : [...parts];
}

function failureParts({ failures }: Digest, { key, cwd }: Session): Part[] {
  const short = (text: string) => brief(cwd && cwd !== "/" ? text.replaceAll(` ${cwd}/`, " ") : text);
  const parts = failures.map(({ number, call, output, times, resolved }) =>
    fact(resolved ? "fixed later" : times > 1 ? `failed ×${times}` : "failed", short(call), {
      id: `failure ${number}`,
      note: short(output),
      tone: resolved ? "plain" : "bad",
      origin: { key, number },
    }),
  );
  return newest(parts, MOST.failures, "failure");
}

function subagentParts({ subagents }: FamilyRecord, history: History, usage: readonly UsageRecord[]): Part[] {
  const costs = new Map(
    groupsOf(usage, ({ subagent }) => subagent?.key).map(({ key, totals }) => [key, formatCost(totals)]),
  );
  const parts = subagents.map(({ session }) => {
    const { key, title, inputTokens, outputTokens } = session;
    const tokens = outputTokens !== null && `${grouped(inputTokens ?? 0)}\u00a0in · ${grouped(outputTokens)}\u00a0out`;
    const more = { id: key, note: listed(workOf(session), tokens, costs.get(key)), origin: { key, number: 0 } };
    return fact(history.stateOf(session).state, title || "(no prompt)", more);
  });
  return newest(parts, MOST.subagents, "subagent");
}

export function summaryParts(record: FamilyRecord, history: History, price?: Pricer): Part[] {
  const usage = price?.(history, record.session) ?? [];
  const { key } = record.session;
  const digest = digestOf(record.steps, undefined, record.session.ending);
  const reply = record.steps.findLast((step) => step.type === "reply" && !step.rewound && step.text.trim() !== "");
  const origin = reply && { key, number: reply.number };
  const conclusion: Part[] = digest.conclusion
    ? [{ type: "markdown", id: "reply", text: digest.conclusion, origin }]
    : [];
  const unfinished = digest.unfinished.map((text, index) =>
    fact("!", brief(text), { id: `open ${index}`, tone: "warning" }),
  );
  return [
    ...section("Session", factParts(record, history, usage)),
    ...section("Looks unfinished", record.session.promptsOnly ? [] : unfinished),
    ...section("Asked", askedParts(digest, key)),
    ...section(digest.concluded ? "Concluded" : "Last reply", conclusion),
    ...section("Failures", failureParts(digest, record.session)),
    ...section("Subagents", subagentParts(record, history, usage)),
  ];
}
