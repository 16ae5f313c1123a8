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
  load(): Promise<(values: LessonValues, run: CommandContext) => Promise<Result>>;
}>;

const SCOPE = ["dir", "group", "everywhere"] as const;
const TRAITS = ["tool", "trigger", "always_on", "enforce"] as const;

export const VERBS: Readonly<Record<string, Verb>> = {
  list: {
    help: "the lessons that apply here, or the named ones",
    words: "[ID...]",
    takes: [...SCOPE, "all", "state", "topic"],
    load: async () => (await import("./list.ts")).runList,
  },
  add: {
    help: "add an approved lesson, or a candidate if an agent runs it",
    takes: ["rule", ...SCOPE, ...TRAITS],
    load: async () => (await import("./change.ts")).runAdd,
  },
  approve: {
    help: "let lessons reach agents, or change approved ones",
    words: "ID...",
    takes: ["as", ...SCOPE, ...TRAITS, "no_always_on", "no_enforce"],
    decision: "Approving a lesson",
    load: async () => (await import("./change.ts")).runApprove,
  },
  reject: {
    help: "reject lessons, so that they are not proposed again",
    words: "ID...",
    takes: [],
    decision: "Rejecting a lesson",
    load: async () => (await import("./change.ts")).runReject,
  },
  snooze: {
    help: "put off the decision",
    words: "ID...",
    takes: ["days"],
    decision: "Snoozing a lesson",
    load: async () => (await import("./change.ts")).runSnooze,
  },
  merge: {
    help: "merge the others into the first",
    words: "ID ID...",
    takes: ["as"],
    decision: "Merging lessons",
    load: async () => (await import("./change.ts")).runMerge,
  },
  rm: {
    help: "remove lessons",
    words: "ID...",
    takes: [],
    decision: "Removing a lesson",
    load: async () => (await import("./change.ts")).runRemove,
  },
  export: {
    help: "print approved lessons as a bundle",
    words: "[ID...]",
    takes: [...SCOPE, "all", "state", "out"],
    load: async () => (await import("./list.ts")).runExport,
  },
  import: {
    help: "import lessons as candidates",
    words: "FILE",
    takes: [...SCOPE, "from"],
    load: async () => (await import("./import.ts")).runImport,
  },
  mine: {
    help: "propose what recurs in the whole history",
    takes: ["since_last"],
    load: async () => (await import("./mine.ts")).runMine,
  },
  report: {
    help: "what recurs despite an approved lesson",
    takes: [],
    load: async () => (await import("./mine.ts")).runReport,
  },
};
