import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { isGiven, refuseTogether, type Values } from "../../command/options.ts";
import { createTable, type Result } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE, SESSION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { getVaultFolder } from "../../config/context.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { collapseWhitespace } from "../../model/safe-text.ts";
import { changeEffectiveMarks, readEffectiveMarks } from "../../vault/marks.ts";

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

async function runMark(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  refuseTogether(values, "pin", ["unpin"]);
  refuseTogether(values, "hide", ["unhide"]);
  const vault = getVaultFolder(run.context);
  const history = await run.history({ promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now, { promptsOnly: true });
  const toSwitch = (on = false, off = false) => (on || off ? on : undefined);
  const change = {
    pinned: toSwitch(values.pin, values.unpin),
    hidden: toSwitch(values.hide, values.unhide),
    name: values.name && collapseWhitespace(values.name),
  };
  if (Object.values(change).some((value) => value !== undefined))
    await changeEffectiveMarks(vault, history.roots, session.key, change);
  const marks = readEffectiveMarks(vault, history.roots).get(session.key);
  const { pinned = false, hidden = false, name = null } = marks ?? {};
  return createTable(Object.keys(FIELDS), [{ id: session.id, pinned, hidden, name: name && history.mask(name) }]);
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
