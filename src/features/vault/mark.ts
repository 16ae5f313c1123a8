import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { isGiven, refuseTogether, type Values } from "../../command/options.ts";
import { createTable, type Result } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE, SESSION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { getVaultFolder } from "../../config/context.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { collapseWhitespace } from "../../model/safe-text.ts";
import { findTagError, normalizeTag } from "../../model/tags.ts";
import { UserError } from "../../model/user-error.ts";
import { changeEffectiveMarks, readEffectiveMarks } from "../../vault/marks.ts";

const OPTIONS = {
  ...SESSION,
  pin: { type: "flag", help: "List it first in the browser" },
  unpin: { type: "flag", help: "Remove the pin" },
  name: {
    type: "text",
    value: "TEXT",
    help: "Give it this title, which also names it in commands; an empty one restores the original",
  },
  tag: { type: "list", value: "TAG", help: "Add this tag; commas name several" },
  untag: { type: "list", value: "TAG", help: "Remove this tag; commas name several" },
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
  tags: "Its tags, as a list",
};

function parseTags(values: Values<typeof OPTIONS>, option: "tag" | "untag"): string[] | undefined {
  const typed = values[option];
  if (typed?.length === 0) throw new UserError(`--${option} needs a tag, as in --${option} review.`);
  const error = typed?.map(findTagError).find(Boolean);
  if (error) throw new UserError(error);
  return typed?.map(normalizeTag);
}

async function runMark(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  refuseTogether(values, "pin", ["unpin"]);
  refuseTogether(values, "hide", ["unhide"]);
  const [tag, untag] = [parseTags(values, "tag"), parseTags(values, "untag")];
  const both = tag?.find((each) => untag?.includes(each));
  if (both) throw new UserError(`'${both}' is given to both --tag and --untag. Leave one out.`);
  const vault = getVaultFolder(run.context);
  const history = await run.history({ promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now, { promptsOnly: true });
  const toSwitch = (on = false, off = false) => (on || off ? on : undefined);
  const change = {
    pinned: toSwitch(values.pin, values.unpin),
    hidden: toSwitch(values.hide, values.unhide),
    name: values.name && collapseWhitespace(values.name),
    tag,
    untag,
  };
  if (Object.values(change).some((value) => value !== undefined))
    await changeEffectiveMarks(vault, history.roots, new Map([[session.key, change]]));
  const marks = readEffectiveMarks(vault, history.roots).get(session.key);
  const { pinned = false, hidden = false, name = null, tags = [] } = marks ?? {};
  const texts = { name: name && history.mask(name), tags: tags.map((each) => history.mask(each)) };
  return createTable(Object.keys(FIELDS), [{ id: session.id, pinned, hidden, ...texts }]);
}

export const mark = declare(
  {
    name: "mark",
    changes: true,
    actsOnSession: ({ pin, unpin, hide, unhide, name, tag, untag }) =>
      [pin, unpin, hide, unhide, name, tag, untag].some(isGiven),
    needsPerson: ({ unhide }) => unhide && "Unhiding a session",
    summary: "Pin, name, tag or hide a session",
    shortSummary: "pin, name, tag, hide",
    details: [
      "Marks are stored in the vault, never in the agent's files. Without an option, it shows the session's marks.",
      "A tag has letters, digits and - _ . / and is stored in lower case. The filter tag:TAG finds its sessions.",
    ],
    examples: [
      ["ah mark 3f2a --pin --name 'Release checklist'", "both at once"],
      ["ah mark 3f2a --tag review,billing --untag todo", "add two tags and remove one"],
    ],
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
  },
  runMark,
);
