import { buildDigest, type Digest } from "../../../insights/digest.ts";
import { STATE_LABELS } from "../../../insights/state.ts";
import { formatCostWithCaveats, markTokens } from "../../../insights/usage/format.ts";
import { groupUsageByKey } from "../../../insights/usage/groups.ts";
import type { UsageRecord } from "../../../insights/usage/record.ts";
import { getKnownCost, sumUsageRecords, type UsageTotals } from "../../../insights/usage/totals.ts";
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import { shortenPath } from "../../../model/paths.ts";
import type { Session, StateName } from "../../../model/session.ts";
import { formatLocalTime } from "../../../model/time-spec.ts";
import type { History } from "../../../search/history.ts";
import { listModelsUsed } from "../../../store/calls.ts";
import { hasPartialUsage } from "../../../store/usage.ts";
import type { IncidentNote } from "../../../view/protocol.ts";
import type { TabPart, Tone } from "../../../view/tabs/content.ts";
import { describeRelation, nameLinked } from "../../../view/thread-links.ts";
import { listLinkedSessions } from "../thread-links.ts";
import { collectTreeChanges, formatChangeSize } from "./changes.ts";
import { createFactPart, createNotePart, createSectionParts, joinDetails, toBriefLine } from "./parts.ts";
import { buildPublishedParts } from "./published.ts";
import type { TreeSteps } from "./record.ts";
import { listSubagentNodes } from "./subagents.ts";

/** What a session and its subagents used. */
export type Pricer = (history: History, session: Session) => UsageRecord[];

/** Each list shows at most this many of its newest items. */
const MOST = { prompts: 12, failures: 8, incidents: 20, subagents: 500 };

const STATE_TONES: Readonly<Record<StateName, Tone>> = {
  working: "good",
  input: "warning",
  approval: "warning",
  idle: "plain",
  done: "good",
  stopped: "bad",
  unknown: "plain",
};

function formatTimeSpan({ createdAt, modifiedAt }: Session): string {
  const [from, to] = [formatLocalTime(new Date(createdAt)), formatLocalTime(new Date(modifiedAt))];
  return from === to ? to : `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
}

type Counts = Readonly<Record<"input" | "output" | "cacheRead" | "cacheWrite", number | null>>;

function formatTokenCounts({ input, output, cacheRead, cacheWrite }: Counts): string {
  const formatAmount = (count: number | null, name: string) => count !== null && `${formatNumber(count)}\u00a0${name}`;
  return joinDetails(
    formatAmount(input, "in"),
    formatAmount(output, "out"),
    formatAmount(cacheRead || null, "cache\u00a0read"),
    formatAmount(cacheWrite || null, "cache\u00a0write"),
  );
}

function buildTokensPart(session: Session, { index }: History): TabPart {
  const { inputTokens, outputTokens, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = session;
  const text = formatTokenCounts({ input: inputTokens, output: outputTokens, cacheRead, cacheWrite });
  const caveats = { tokens_are_lower_bound: hasPartialUsage(index, [session.row]) };
  return text
    ? createFactPart("tokens", markTokens(text, caveats))
    : createFactPart("tokens", "not recorded", { tone: "faint" });
}

const formatCost = (totals: UsageTotals) => formatCostWithCaveats(getKnownCost(totals), totals.caveats);

function describeCaveats({ caveats }: UsageTotals): string {
  const unpriced = [...caveats.unpriced_models, ...caveats.unpriced_fees];
  return joinDetails(
    unpriced.length > 0 && `no price for ${unpriced.join(", ")}`,
    caveats.estimated_models.length > 0 && `${caveats.estimated_models.join(", ")} estimated from its family`,
    caveats.tokens_are_lower_bound && "some tokens not recorded",
  );
}

function buildCostParts({ key }: Session, usage: readonly UsageRecord[]): TabPart[] {
  const isOwn = ({ session, subagent }: UsageRecord) => (subagent ?? session).key === key;
  const [own, below] = [usage.filter(isOwn), usage.filter((record) => !isOwn(record))];
  const withTokens = (label: string, totals: UsageTotals) =>
    createFactPart(label, formatCost(totals), {
      id: `cost of ${label}`,
      note: joinDetails(formatTokenCounts(totals), describeCaveats(totals)),
    });
  const totals = sumUsageRecords(own);
  const source = own.every(({ recorded }) => recorded) ? "as the agent recorded it" : "estimated";
  const parts =
    own.length > 0 ? [createFactPart("cost", formatCost(totals), { note: describeCaveats(totals) || source })] : [];
  if (below.length === 0) return parts;
  return [...parts, withTokens("subagents", sumUsageRecords(below)), withTokens("total", sumUsageRecords(usage))];
}

function describeWork({ promptCount, toolCalls, toolErrors }: Session): string {
  const failed = toolErrors > 0 && `${formatNumber(toolErrors)} failed`;
  return joinDetails(promptCount > 0 && pluralize(promptCount, "prompt"), pluralize(toolCalls, "tool call"), failed);
}

function buildFactParts(tree: TreeSteps, history: History, usage: readonly UsageRecord[]): TabPart[] {
  const { session } = tree;
  const { state, evidence } = history.getState(session);
  const changes = collectTreeChanges(tree);
  const models = listModelsUsed(history.index, session).join(", ") || session.model;
  const folder = session.cwd && shortenPath(session.cwd, history.context.host.home);
  return [
    createFactPart("state", STATE_LABELS[state], { tone: STATE_TONES[state], note: evidence.join("; ") }),
    createFactPart("time", formatTimeSpan(session)),
    ...(folder ? [createFactPart("folder", folder, { note: session.branch ? `on ${session.branch}` : "" })] : []),
    createFactPart("work", describeWork(session)),
    ...(changes.files.length > 0
      ? [createFactPart("changed", pluralize(changes.files.length, "file"), { note: formatChangeSize(changes) })]
      : []),
    ...(models ? [createFactPart("model", models)] : []),
    buildTokensPart(session, history),
    ...buildCostParts(session, usage),
    createFactPart("id", session.id),
  ];
}

/** The first prompt says what it was all about, so it stays. */
function buildPromptParts({ turns }: Digest, key: string): TabPart[] {
  const parts = turns.map(({ number, asked, inherited }, index) =>
    createFactPart(String(index + 1), toBriefLine(asked), {
      id: `prompt ${number}`,
      note: inherited ? "inherited" : "",
      origin: { key, number },
    }),
  );
  const left = parts.length - MOST.prompts;
  return left > 1 ? parts.toSpliced(1, left, createNotePart("prompts", `… ${pluralize(left, "more prompt")}`)) : parts;
}

function takeNewest(parts: TabPart[], most: number, noun: string): TabPart[] {
  const left = parts.length - most;
  return left > 1 ? parts.toSpliced(0, left, createNotePart(noun, `… ${pluralize(left, `earlier ${noun}`)}`)) : parts;
}

function buildFailureParts({ failures }: Digest, { key, cwd }: Session): TabPart[] {
  const toRelativeLine = (text: string) => toBriefLine(cwd && cwd !== "/" ? text.replaceAll(` ${cwd}/`, " ") : text);
  const parts = failures.map(({ number, call, output, times, resolved }) =>
    createFactPart(resolved ? "fixed later" : times > 1 ? `failed ×${times}` : "failed", toRelativeLine(call), {
      id: `failure ${number}`,
      note: toRelativeLine(output),
      tone: resolved ? "plain" : "bad",
      origin: { key, number },
    }),
  );
  return takeNewest(parts, MOST.failures, "failure");
}

function keepFirst(parts: TabPart[], most: number, noun: string): TabPart[] {
  const left = parts.length - most;
  return left > 1 ? [...parts.slice(0, most), createNotePart(noun, `… ${pluralize(left, `more ${noun}`)}`)] : parts;
}

function buildSubagentParts(tree: TreeSteps, history: History, usage: readonly UsageRecord[]): TabPart[] {
  const costs = new Map(
    groupUsageByKey(usage, ({ subagent }) => subagent?.key).map(({ key, totals }) => [key, formatCost(totals)]),
  );
  const parts = listSubagentNodes(tree, history).map(({ session, lines }): TabPart => {
    const { key, title, subagentType } = session;
    const { state } = history.getState(session);
    const note = joinDetails(state !== "done" && state, subagentType, describeWork(session), costs.get(key));
    const tone = state === "done" ? "plain" : STATE_TONES[state];
    return {
      type: "node",
      id: key,
      label: lines,
      text: title || "(no prompt)",
      note,
      tone,
      origin: { key, number: 0 },
    };
  });
  return keepFirst(parts, MOST.subagents, "subagent");
}

function buildThreadParts({ session: own }: TreeSteps, history: History): TabPart[] {
  return listLinkedSessions(history, own).map(({ session, ...link }) =>
    createFactPart(describeRelation(link), nameLinked(session, own), {
      id: session.key,
      note: formatLocalTime(new Date(session.modifiedAt)),
      origin: { key: session.key, number: link.step ?? 0 },
    }),
  );
}

function buildIncidentParts(incidents: readonly IncidentNote[]): TabPart[] {
  const parts = incidents.map(({ command, high, note, origin }, index) =>
    createFactPart(high ? "high" : "medium", command, {
      id: `incident ${index}`,
      note,
      tone: high ? "bad" : "warning",
      origin,
    }),
  );
  return keepFirst(parts, MOST.incidents, "incident");
}

export function buildSummaryParts(
  tree: TreeSteps,
  history: History,
  incidents: readonly IncidentNote[],
  price?: Pricer,
): TabPart[] {
  const usage = price?.(history, tree.session) ?? [];
  const { key } = tree.session;
  const digest = buildDigest(tree.steps, undefined, tree.session.ending);
  const reply = tree.steps.findLast((step) => step.type === "reply" && !step.rewound && step.text.trim() !== "");
  const origin = reply && { key, number: reply.number };
  const conclusion: TabPart[] = digest.conclusion
    ? [{ type: "markdown", id: "reply", text: digest.conclusion, origin }]
    : [];
  const unfinished = digest.unfinished.map((text, index) =>
    createFactPart("!", toBriefLine(text), { id: `open ${index}`, tone: "warning" }),
  );
  return [
    ...createSectionParts("Session", buildFactParts(tree, history, usage)),
    ...createSectionParts("Thread", buildThreadParts(tree, history)),
    ...createSectionParts("Incidents", buildIncidentParts(incidents)),
    ...createSectionParts("Commits and pull requests", buildPublishedParts(tree, history)),
    ...createSectionParts("Looks unfinished", tree.session.promptsOnly ? [] : unfinished),
    ...createSectionParts("Asked", buildPromptParts(digest, key)),
    ...createSectionParts(digest.concluded ? "Concluded" : "Last reply", conclusion),
    ...createSectionParts("Failures", buildFailureParts(digest, tree.session)),
    ...createSectionParts("Subagents", buildSubagentParts(tree, history, usage)),
  ];
}
