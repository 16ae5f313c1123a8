import type { Options, Values } from "../../command/options.ts";
import { LESSON_STATES } from "../../model/lesson.ts";

export const SNOOZE_DAYS = 30;

/** Those of every verb. The table of verbs says which takes which. */
export const OPTIONS = {
  words: { type: "words", place: "argument", value: "ID", help: "Lessons, by id or its start; for import, a file" },
  rule: { type: "text", value: "TEXT", help: "With add, the rule" },
  as: { type: "text", value: "TEXT", help: "With approve or merge, a new wording" },
  tool: { type: "text", value: "TOOL", help: "The tool whose calls it is about" },
  trigger: { type: "text", value: "TEXT", help: "The text in a tool call that triggers it" },
  always_on: { type: "flag", help: "Give it to agents whatever the topic" },
  no_always_on: { type: "flag", help: "With approve, give it to agents only on its topic" },
  enforce: { type: "flag", help: "Require your permission for a call that triggers it" },
  no_enforce: { type: "flag", help: "With approve, only warn" },
  dir: { type: "text", short: "d", value: "PATH", help: "This folder's repository, in place of the current one" },
  group: { type: "text", value: "NAME", help: "A group of folders, from [groups] in ~/.ahrc" },
  everywhere: { type: "flag", help: "For every folder" },
  all: { type: "flag", short: "a", help: "The lessons of every scope" },
  state: { type: "list", value: "STATE", choices: LESSON_STATES, help: "Only lessons in this state" },
  topic: { type: "text", value: "WORDS", help: "With list, what an agent gets for this topic" },
  since_last: { type: "flag", help: "With mine, only what has come up since the last time" },
  from: { type: "text", value: "AGENT", help: "With import, this agent's memory files in place of a bundle" },
  days: {
    type: "count",
    value: "N",
    min: 1,
    max: 3650,
    help: `With snooze or -i, for how long; ${SNOOZE_DAYS} by default`,
  },
  out: { type: "text", value: "FILE", help: "With export, write this new file" },
} as const satisfies Options;

export type LessonValues = Values<typeof OPTIONS>;
