import { declare } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { exclude, isGiven, type Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE, SESSION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { vaultFolder } from "../../config/context.ts";
import { namedOrNewest } from "../../history/named.ts";
import { oneLine } from "../../model/safe-text.ts";
import { changeMarksInForce, readMarksInForce } from "../../vault/marks.ts";

const OPTIONS = {
  ...SESSION,
  pin: { type: "flag", help: "List it first in the browser" },
  unpin: { type: "flag", help: "Remove the pin" },
  name: { type: "text", value: "TEXT", help: "Give it this title; an empty one restores the original" },
  hide: { type: "flag", help: "Leave it out of the browser's list, and keep it from agents" },
  unhide: { type: "flag", help: "Show it again" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
} as const;

const FIELDS = {
  id: "The session",
  pinned: "Whether it is pinned",
  hidden: "Whether it is hidden",
  name: "The name you gave it",
};

async function runMark(values: Values<typeof OPTIONS>, run: Run): Promise<Result> {
  exclude(values, "pin", ["unpin"]);
  exclude(values, "hide", ["unhide"]);
  const vault = vaultFolder(run.context);
  const history = await run.history({ promptsOnly: values.session !== undefined });
  const { session } = await namedOrNewest(values, history, run.now, { promptsOnly: true });
  const state = (on = false, off = false) => (on || off ? on : undefined);
  const change = {
    pinned: state(values.pin, values.unpin),
    hidden: state(values.hide, values.unhide),
    name: values.name && oneLine(values.name),
  };
  if (Object.values(change).some((value) => value !== undefined))
    await changeMarksInForce(vault, history.roots, session.key, change);
  const { pinned = false, hidden = false, name = null } = readMarksInForce(vault, history.roots).get(session.key) ?? {};
  return {
    type: "rows",
    look: "table",
    columns: Object.keys(FIELDS),
    rows: [{ id: session.id, pinned, hidden, name: name && history.mask(name) }],
  };
}

export const mark = declare(
  {
    name: "mark",
    changes: true,
    actsOnSession: ({ pin, unpin, hide, unhide, name }) => [pin, unpin, hide, unhide, name].some(isGiven),
    needsPerson: ({ unhide }) => unhide && "Unhiding a session",
    summary: "Pin, name or hide a session",
    shortSummary: "pin, name or hide",
    details: [
      "Marks are stored in the vault, never in the agent's files. Without an option, it shows the session's marks.",
    ],
    examples: [["ah mark 3f2a --pin --name 'Release checklist'", "both at once"]],
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
  },
  runMark,
);
