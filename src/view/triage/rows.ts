/** A lesson as a row, and as a preview with its evidence. */
import { counted } from "../../model/amounts.ts";
import type { Evidence, Lesson, LessonScope, LessonState } from "../../model/lesson.ts";
import { type Line, type Style, span } from "../../model/line.ts";
import { lastName, shortPath } from "../../model/paths.ts";
import { localTime } from "../../model/time-spec.ts";
import type { Preview } from "../picker/state.ts";
import { wrap } from "../transcript/wrap.ts";
import { ACCENT, BOLD, DIM, dotted, ERROR, safe, WARNING } from "../widgets/theme.ts";

const STYLES: Readonly<Record<LessonState, Style>> = {
  candidate: DIM,
  approved: { color: "green" },
  rejected: ERROR,
  snoozed: WARNING,
};

const ORIGINS: Readonly<Record<Lesson["origin"], string>> = {
  person: "Added by you",
  mined: "Mined from the history",
  imported: "Imported",
  agent: "Recorded by an agent",
};

function scopeName(scope: LessonScope, folder: (path: string) => string): string {
  if (scope.kind === "repository") return folder(scope.path);
  return scope.kind === "group" ? `group ${scope.name}` : "everywhere";
}

export function cellsOf({ state, scope, rule }: Lesson): Line[] {
  return [
    [span(state.padEnd("candidate".length), STYLES[state])],
    [safe(rule)],
    [safe(scopeName(scope, lastName), ACCENT)],
  ];
}

/** A session's key is its agent, its root and its source. */
function sessionName(key = ""): string {
  const [agent = "", , source = ""] = key.split("\n");
  return `${agent} ${lastName(source).replace(/\.jsonl?$/, "")}`;
}

function evidenceLines({ at, session, file, quote }: Evidence, home: string, width: number): Line[] {
  const source = safe(file ? shortPath(file, home) : sessionName(session), DIM);
  const quoted = (quote ? wrap([safe(quote)], width - 2) : []).map((line) => [span("│ ", DIM), ...line]);
  return [[], ...wrap(dotted([span(localTime(new Date(at)), DIM), source]), width), ...quoted];
}

/** Everything that approval would put into effect comes first. */
export function previewOf(lesson: Lesson, home: string): Preview {
  const { rule, scope, tool, trigger, alwaysOn, enforce, evidence, origin } = lesson;
  const fact = (name: string, value?: string): Line[] => (value ? [[span(`${name}: `, DIM), safe(value)]] : []);
  const head = [
    [safe(rule, BOLD)],
    ...fact(
      "Scope",
      scopeName(scope, (path) => shortPath(path, home)),
    ),
    ...fact("Tool", tool),
    ...fact("Trigger", trigger),
    ...fact("Marked", [...(alwaysOn ? ["always on"] : []), ...(enforce ? ["enforced"] : [])].join(", ")),
  ];
  const amount = evidence.length > 0 ? `${counted(evidence.length, "piece")} of evidence` : "no evidence";
  return {
    title: `${ORIGINS[origin]} · ${amount}`,
    lines: (width) => [
      ...head.flatMap((line) => wrap(line, width)),
      ...evidence.toSorted((a, b) => b.at - a.at).flatMap((each) => evidenceLines(each, home, width)),
    ],
  };
}
