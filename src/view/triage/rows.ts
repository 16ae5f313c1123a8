/** A lesson as a row, and as a preview with its evidence. */
import { pluralize } from "../../model/amounts.ts";
import type { Lesson, LessonEvidence, LessonScope, LessonState } from "../../model/lesson.ts";
import { type Line, type Style, toSpan } from "../../model/line.ts";
import { getBaseName, shortenPath } from "../../model/paths.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import type { PickerPreview } from "../picker/state.ts";
import { wrap } from "../transcript/wrap.ts";
import { ACCENT, BOLD, DIM, ERROR, joinWithDots, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";

const STYLES: Readonly<Record<LessonState, Style>> = {
  candidate: DIM,
  approved: THEME.success,
  rejected: ERROR,
  snoozed: WARNING,
};

const ORIGINS: Readonly<Record<Lesson["origin"], string>> = {
  person: "Added by you",
  mined: "Mined from the history",
  imported: "Imported",
  agent: "Recorded by an agent",
};

function formatScope(scope: LessonScope, folder: (path: string) => string): string {
  if (scope.kind === "repository") return folder(scope.path);
  return scope.kind === "group" ? `group ${scope.name}` : "everywhere";
}

export function renderLessonCells({ state, scope, rule }: Lesson): Line[] {
  return [
    [toSpan(state.padEnd("candidate".length), STYLES[state])],
    [toSafeSpan(rule)],
    [toSafeSpan(formatScope(scope, getBaseName), ACCENT)],
  ];
}

/** A session's key is its agent, its root and its source. */
function formatSessionName(key = ""): string {
  const [agent = "", , source = ""] = key.split("\n");
  return `${agent} ${getBaseName(source).replace(/\.jsonl?$/, "")}`;
}

function renderEvidence({ at, session, file, quote }: LessonEvidence, home: string, width: number): Line[] {
  const source = toSafeSpan(file ? shortenPath(file, home) : formatSessionName(session), DIM);
  const quoted = (quote ? wrap([toSafeSpan(quote)], width - 2) : []).map((line) => [toSpan("│ ", DIM), ...line]);
  return [[], ...wrap(joinWithDots([toSpan(formatLocalTime(new Date(at)), DIM), source]), width), ...quoted];
}

/** Everything that approval would put into effect comes first. */
export function createLessonPreview(lesson: Lesson, home: string): PickerPreview {
  const { rule, scope, tool, trigger, alwaysOn, enforce, evidence, origin } = lesson;
  const renderFact = (name: string, value?: string): Line[] =>
    value ? [[toSpan(`${name}: `, DIM), toSafeSpan(value)]] : [];
  const scopeName = formatScope(scope, (path) => shortenPath(path, home));
  const head = [
    [toSafeSpan(rule, BOLD)],
    ...renderFact("Scope", scopeName),
    ...renderFact("Tool", tool),
    ...renderFact("Trigger", trigger),
    ...renderFact("Marked", [...(alwaysOn ? ["always on"] : []), ...(enforce ? ["enforced"] : [])].join(", ")),
  ];
  const amount = evidence.length > 0 ? `${pluralize(evidence.length, "piece")} of evidence` : "no evidence";
  return {
    title: `${ORIGINS[origin]} · ${amount}`,
    lines: (width) => [
      ...head.flatMap((line) => wrap(line, width)),
      ...evidence.toSorted((a, b) => b.at - a.at).flatMap((each) => renderEvidence(each, home, width)),
    ],
  };
}
