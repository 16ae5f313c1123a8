import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import type { LessonValues } from "./options.ts";

type Verb = Readonly<{
  help: string;
  /** What stands for its arguments in help, if it takes any. */
  words?: string;
  takes: readonly (keyof LessonValues)[];
  /** Names the decision that the verb makes, which no agent may make. */
  decision?: string;
  load(): Promise<{ runVerb(values: LessonValues, run: CommandContext): Promise<Result> }>;
}>;

const SCOPE = ["dir", "group", "everywhere"] as const;
const TRAITS = ["tool", "trigger", "always_on", "enforce"] as const;

export const VERBS: Readonly<Record<string, Verb>> = {
  list: {
    help: "the lessons that apply here, or the named ones",
    words: "[ID...]",
    takes: [...SCOPE, "all", "state", "topic"],
    load: () => import("./list.ts"),
  },
  add: {
    help: "add an approved lesson, or a candidate if an agent runs it",
    takes: ["rule", ...SCOPE, ...TRAITS],
    load: () => import("./add.ts"),
  },
  approve: {
    help: "let lessons reach agents, or change approved ones",
    words: "ID...",
    takes: ["as", ...SCOPE, ...TRAITS, "no_always_on", "no_enforce"],
    decision: "Approving a lesson",
    load: () => import("./approve.ts"),
  },
  reject: {
    help: "reject lessons, so that they are not proposed again",
    words: "ID...",
    takes: [],
    decision: "Rejecting a lesson",
    load: () => import("./reject.ts"),
  },
  snooze: {
    help: "put off the decision",
    words: "ID...",
    takes: ["days"],
    decision: "Snoozing a lesson",
    load: () => import("./snooze.ts"),
  },
  merge: {
    help: "merge the others into the first",
    words: "ID ID...",
    takes: ["as"],
    decision: "Merging lessons",
    load: () => import("./merge.ts"),
  },
  rm: {
    help: "remove lessons",
    words: "ID...",
    takes: [],
    decision: "Removing a lesson",
    load: () => import("./rm.ts"),
  },
  export: {
    help: "print approved lessons as a bundle",
    words: "[ID...]",
    takes: [...SCOPE, "all", "state", "out"],
    load: () => import("./export.ts"),
  },
  import: {
    help: "import lessons as candidates",
    words: "FILE",
    takes: [...SCOPE, "from"],
    load: () => import("./import.ts"),
  },
  mine: { help: "propose what recurs in the whole history", takes: ["since_last"], load: () => import("./mine.ts") },
  report: { help: "what recurs despite an approved lesson", takes: [], load: () => import("./report.ts") },
};
