import { declare, describeFields } from "../../command/declaration.ts";
import { isGiven, toFlag } from "../../command/options.ts";
import { REDACTION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createChoiceArgument, createCountArgument, REPOSITORY } from "../../command/tool.ts";
import type { ListLimit } from "../../command/tool-call.ts";
import { UserError } from "../../model/user-error.ts";
import { OPTIONS } from "./options.ts";
import { VERBS } from "./verbs.ts";

const verbOption = {
  type: "text",
  place: "argument",
  value: "VERB",
  choices: Object.keys(VERBS),
  help: "What to do; list is the default",
} as const;

const TOOL_LIMIT: ListLimit = ["max_results", 20];

export const lesson = declare(
  {
    name: "lesson",
    changes: true,
    needsPerson: ({ verb = "list" }) => VERBS[verb]?.decision,
    summary: "Keep short rules for your agents, and decide on proposed ones",
    shortSummary: "rules for agents",
    details: [
      "Only a lesson that you added or approved reaches an agent.",
      ...Object.entries(VERBS).map(([name, { words, help }]) => `${words ? `${name} ${words}` : name}: ${help}.`),
    ],
    examples: [
      ['ah lesson add --rule "Use pnpm, not npm" --trigger "npm install"', "a rule for this repository"],
      ["ah lesson list --state candidate", "what waits for your decision"],
      ["ah lesson -i", "decide on each with a key"],
      ['ah lesson approve 3f2a --as "Run the linter first"', "approve one in your own words"],
    ],
    options: { verb: verbOption, ...OPTIONS, ...REDACTION },
    fields: {
      ...describeFields(["id", "state", "scope", "rule", "tool", "trigger"], "The lesson"),
      flags: "always-on and enforce, as a list",
      origin: "Where it came from, and a list of {session, position, file, seen_at, quote}",
      evidence: "Where it came from, and a list of {session, position, file, seen_at, quote}",
      ...describeFields(["hits", "last_hit_at"], "How often it has fired, and when last"),
      created_at: "When it was made and approved, and when its snooze ends",
      approved_at: "When it was made and approved, and when its snooze ends",
      wakes_at: "When it was made and approved, and when its snooze ends",
      corrections: "With report: what recurred, in how many sessions, and when last",
      failures: "With report: what recurred, in how many sessions, and when last",
      sessions: "With report: what recurred, in how many sessions, and when last",
      last_at: "With report: what recurred, in how many sessions, and when last",
    },
    formats: TABLE_FORMATS,
    displayOptions: { interactive: { type: "flag", short: "i", help: "Decide on the candidates with single keys" } },
    tools: [
      {
        name: "lessons",
        description:
          "The rules that the user approved for this repository. Ask before a task. Always-on ones come whatever the topic.",
        takes: [],
        own: {
          topic: { type: "text", help: "A few words on the task" },
          scope: createChoiceArgument(["repository", "group", "everywhere"]),
          ...REPOSITORY,
          max_results: createCountArgument(TOOL_LIMIT[1]),
        },
        runsInDir: true,
        isLocal: () => true,
        answer: async (call) => (await import("./tools.ts")).answerLessons(call, TOOL_LIMIT),
      },
      {
        name: "record_lesson",
        description:
          "Propose a short rule for this repository after a correction or a repeated mistake. It takes effect only if the user approves it.",
        takes: [],
        own: {
          rule: { type: "text", help: "" },
          evidence: { type: "text", help: "What happened, in a sentence" },
          tool: { type: "text", help: "The tool that it is about" },
          trigger: { type: "text", help: "Text in a call that should recall it" },
          group: { type: "text", help: "For this group of folders" },
          everywhere: { type: "flag", help: "" },
          ...REPOSITORY,
        },
        required: ["rule"],
        isLocal: ({ everywhere, group }) => !everywhere && group === undefined,
        writes: true,
        runsInDir: true,
        answer: async (call) => (await import("./tools.ts")).recordLesson(call),
      },
    ],
  },
  async ({ verb: name = "list", ...values }, run) => {
    const verb = VERBS[name];
    if (!verb) throw new UserError(`ah lesson has no verb '${name}'.`);
    const takes: readonly string[] = [...(verb.words ? ["words"] : []), ...verb.takes, ...Object.keys(REDACTION)];
    const [stray] = Object.entries(values).find(([option, value]) => isGiven(value) && !takes.includes(option)) ?? [];
    if (stray)
      throw new UserError(
        `ah lesson ${name} does not take ${stray === "words" ? "arguments" : toFlag(stray)}. See ah lesson --help.`,
      );
    return (await verb.load())(values, run);
  },
);
