import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, generateFieldRows, listFields } from "../../command/listing.ts";
import { createBudgetError, refuseTogether, type Values } from "../../command/options.ts";
import { SESSION_PICKER } from "../../command/picker.ts";
import type { Result } from "../../command/result.ts";
import { BUDGET, LISTING, MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { createChoiceArgument, MAX_CHARS } from "../../command/tool.ts";
import { streamRawRecords } from "../../history/backups.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "../../history/field-names.ts";
import { createFieldGetters } from "../../history/fields.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { maskRawBlocks } from "../../history/masked-raw.ts";
import { takeFirstMessages, takeLastMessages } from "../../history/message-range.ts";
import { readMessages, type TranscriptMessage } from "../../history/messages.ts";
import { readRecordsAround } from "../../history/records.ts";
import { UserError } from "../../model/user-error.ts";
import { followMessages, followRaw } from "./follow.ts";

const OPTIONS = {
  ...SESSION,
  head: { type: "count", value: "N", help: "Show only the first N messages" },
  tail: { type: "count", value: "N", help: "Show only the last N messages" },
  budget: { ...BUDGET.budget, help: "Print at most this much of the end, or with --head of the start; masks secrets" },
  ...REDACTION,
  with: { type: "list", value: "PARTS", choices: ["tools", "thinking"], help: "Show tools, thinking or both as well" },
  at: { type: "text", value: "POSITION", help: "Show the place of a match from ah search or ah find" },
  context: { type: "count", short: "C", value: "N", max: 1000, help: "With --at, show N records on each side (2)" },
  raw: { type: "flag", help: "Print the agent's own records, exactly" },
  follow: { type: "flag", short: "f", help: "Keep printing as the session grows" },
  fields: { ...LISTING.fields, help: "Print these fields of ah log in place of the transcript" },
  list_fields: LISTING.list_fields,
  ...FIELD_LIMITS,
  ...MATCHING,
  ...SCOPE,
} as const;

type ShowValues = Values<typeof OPTIONS>;

function checkOptions(values: ShowValues): void {
  refuseTogether(values, "at", ["head", "follow", "raw", "fields"]);
  refuseTogether(values, "fields", ["head", "follow", "raw", "with"]);
  refuseTogether(values, "raw", ["with"]);
  refuseTogether(values, "head", ["follow", "tail"]);
  refuseTogether(values, "tail", ["at", "fields", "raw", "follow"]);
  refuseTogether(values, "budget", ["at", "fields", "raw", "follow"]);
  if (values.context !== undefined && values.at === undefined)
    throw new UserError("--context needs --at with a position from ah search or ah find.");
}

function selectMessages(messages: () => Iterable<TranscriptMessage>, { head, tail, budget }: ShowValues) {
  const ALL = Number.POSITIVE_INFINITY;
  const take = head !== undefined || (tail === undefined && !budget) ? takeFirstMessages : takeLastMessages;
  const count = head ?? tail ?? ALL;
  if (!budget) return take(messages(), count, ALL);
  const taken = [...take(messages(), count, budget)];
  if (taken.length === 0 && count > 0 && [...takeFirstMessages(messages(), 1, ALL)].length > 0)
    throw createBudgetError(budget);
  return taken;
}

async function runShow(values: ShowValues, run: CommandContext): Promise<Result> {
  if (values.list_fields) return listFields(SESSION_FIELDS, ["title"]);
  checkOptions(values);
  const columns = values.fields && chooseColumns(SESSION_FIELDS, [], values);
  const history = await run.history({ masked: values.budget !== undefined, promptsOnly: values.session !== undefined });
  const { session, matched } = await resolveSessionOrNewest(values, history, run.now, {
    promptsOnly: !values.raw && !values.follow,
  });
  if (session.promptsOnly && !columns) run.note("Prompts only: the transcript of this session is gone.");
  const { with: added = [] } = values;
  const parts = { tools: added.includes("tools"), thinking: added.includes("thinking") };
  if (columns) {
    const getters = await createFieldGetters(history, values, columns, run.note);
    const rows = generateFieldRows([{ session, matched }], [...columns, "path"], getters);
    return { type: "rows", layout: "values", columns, rows };
  }
  if (values.at !== undefined)
    return readRecordsAround(history, session, values.at, { ...parts, context: values.context ?? 2 });
  if (values.raw) {
    const blocks = values.follow ? followRaw(history, session) : streamRawRecords(run.context, session);
    return { type: "bytes", blocks: history.masked ? maskRawBlocks(blocks) : blocks };
  }
  return {
    type: "rows",
    layout: "messages",
    columns: ["role", "text"],
    named: ["tool", "failed", "cause", "rewound"],
    rows: values.follow
      ? followMessages(history, session, parts)
      : selectMessages(() => readMessages(history, session, parts), values),
    endless: values.follow,
  };
}

export const show = declare(
  {
    name: "show",
    aliases: ["cat"],
    summary: "Print a session's transcript",
    shortSummary: "a transcript",
    examples: [
      ["ah show", "the newest session in this folder"],
      ["ah show 3f2a --with tools --md", "with its tool calls, as Markdown"],
      ["ah log -q deploy -o path | ah show", "the first session that is piped in"],
    ],
    options: OPTIONS,
    fields: SESSION_FIELDS,
    formats: ["pretty", "md", "json", "tsv"],
    displayOptions: { highlight: { type: "text", value: "REGEX", help: "Colour what matches" } },
    picker: { ...SESSION_PICKER, listedBy: "log", verb: "show", yields: { runs: "show" }, refuses: ["at", "context"] },
    tools: [
      {
        description: "Read one session's transcript, or with at the records round a position. digest is much shorter.",
        takes: ["session", "head", "context", "with"],
        own: {
          at: { type: "text", help: "A position from another tool" },
          format: createChoiceArgument(["md", "json"]),
          offset: { type: "count", help: "Skip N messages" },
          ...MAX_CHARS,
        },
        required: ["session"],
        answer: async (call) => (await import("./show-tool.ts")).answerShow(call),
      },
    ],
    remote: { layouts: ["messages", "records", "values"] },
  },
  runShow,
);
