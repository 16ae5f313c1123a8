import { rawBlocks } from "../agents/raw.ts";
import { UserError } from "../model/user-error.ts";
import type { Run } from "./command.ts";
import { SESSION_FIELDS } from "./declarations/log.ts";
import type { SHOW_OPTIONS } from "./declarations/show.ts";
import { columnsOf, rowsOf } from "./listing.ts";
import { exclude, type Values } from "./options.ts";
import type { Result } from "./result.ts";
import { sessionGetters } from "./sessions/fields.ts";
import { messagesOf } from "./sessions/messages.ts";
import { namedOrNewest } from "./sessions/named.ts";
import { recordsAt } from "./sessions/records.ts";

type ShowValues = Values<typeof SHOW_OPTIONS>;

function check(values: ShowValues): void {
  exclude(values, "at", ["head", "follow", "raw", "fields"]);
  exclude(values, "fields", ["head", "follow", "raw", "with"]);
  exclude(values, "raw", ["with"]);
  exclude(values, "follow", ["head"]);
  if (values.context !== undefined && values.at === undefined) {
    throw new UserError("--context needs --at with a position from ah search or ah find.");
  }
}

function* first<T>(count: number, items: Iterable<T>): Generator<T> {
  let left = count;
  for (const item of items) {
    if (left-- <= 0) return;
    yield item;
  }
}

export async function runShow(values: ShowValues, run: Run): Promise<Result> {
  check(values);
  const columns = values.fields && columnsOf(SESSION_FIELDS, [], values);
  const history = await run.history();
  const { session, matched } = await namedOrNewest(values, history, run.now);
  const parts = {
    tools: values.with?.includes("tools") ?? false,
    thinking: values.with?.includes("thinking") ?? false,
  };
  if (columns) {
    return {
      type: "rows",
      look: "values",
      columns,
      rows: rowsOf([{ session, matched }], columns, sessionGetters(history, values)),
    };
  }
  if (values.at !== undefined)
    return recordsAt(history, session, values.at, { ...parts, context: values.context ?? 2 });
  const following = values.follow ? await import("./sessions/following.ts") : undefined;
  if (values.raw) return { type: "bytes", blocks: following?.followRaw(history, session) ?? rawBlocks(session) };
  return {
    type: "rows",
    look: "messages",
    columns: ["role", "text"],
    named: ["tool", "failed", "rewound"],
    rows:
      following?.followMessages(history, session, parts) ??
      first(values.head ?? Number.POSITIVE_INFINITY, messagesOf(history, session, parts)),
    endless: values.follow,
  };
}
