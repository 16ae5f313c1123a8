import { getAgent } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare, describeFields } from "../../command/declaration.ts";
import { refuseTogether, type Values } from "../../command/options.ts";
import { createMessage, createTable, type Result } from "../../command/result.ts";
import { NAMED_SESSION, REDACTION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { getVaultFolder } from "../../config/context.ts";
import { expandPath } from "../../config/host.ts";
import { requireSessionName, resolveSession } from "../../history/find-session.ts";
import { pluralize } from "../../model/amounts.ts";
import { shorten } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import { listForgottenTops } from "../../vault/forgotten.ts";
import { type ForgetResult, forgetSessions, undoForget } from "./forget-session.ts";

const OPTIONS = {
  ...NAMED_SESSION,
  more: { type: "words", place: "argument", value: "SESSION", help: "Further sessions to forget with it" },
  yes: { type: "flag", short: "y", help: "Do not ask" },
  undo: { type: "flag", help: "List and back up a forgotten session again, if its agent still has it" },
  list: { type: "flag", help: "List the forgotten sessions" },
  ...REDACTION,
} as const;

function listForgotten({ context, note }: CommandContext): Result {
  const tops = listForgottenTops(getVaultFolder(context));
  if (tops.length === 0) note("No forgotten sessions found.");
  const rows = tops.map(({ agent, id, top }) => ({ agent, id, path: top }));
  return createTable(["agent", "id", "path"], rows);
}

function describeForgotten({ session, files, forks }: ForgetResult): string[] {
  const formatSection = (heading: string, items: readonly string[]) =>
    items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
  return [
    `Forgot ${session.id}. It is out of the vault and the index, and stays out until: ah forget --undo ${session.id}`,
    ...formatSection(`${getAgent(session).name}'s own record remains, since ah never deletes an agent's files:`, files),
    ...formatSection(
      "These sessions remain, with the turns, plan or summary that they took over from it:",
      forks.map(({ id, path }) => `${id}  ${path}`),
    ),
  ];
}

async function runForget(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  refuseTogether(values, "list", ["undo", "yes"]);
  if (values.list) return listForgotten(run);
  const name = requireSessionName(values, "ah forget");
  if (values.undo) {
    if (values.more) throw new UserError("--undo takes one session. Run it once for each.");
    const { id } = await undoForget(run.context, name, expandPath(name, run.context.host));
    const line = `${id} is no longer forgotten. It is listed again if its agent still has it.`;
    return createMessage({ id, forgotten: false }, [line]);
  }

  const history = await run.history({ promptsOnly: true });
  const resolve = (each: string) => resolveSession(each, history, values.agent, { promptsOnly: true });
  const sessions = [...new Set([name, ...(values.more ?? [])].map(resolve))];
  const onlyCopies = sessions.filter(({ kept }) => kept).length;
  const whose = sessions.length > 1 ? ` of ${pluralize(onlyCopies, "session")}` : "";
  const loss = onlyCopies > 0 ? ` The vault has the only copy${whose}, so this cannot be undone.` : "";
  const titles = sessions.map(({ title, id }) => `"${shorten(title, 60)}" (${id})`).join(", ");
  const agreed = values.yes || (await run.confirm?.(`Forget ${titles}?${loss}`));
  const ids = sessions.map(({ id }) => id).join(", ");
  if (!agreed) throw new UserError(agreed === false ? "Nothing was forgotten." : `Add --yes to forget ${ids}.${loss}`);
  const results = await forgetSessions(history, sessions);
  const rows = results.map(({ session, files, forks }) => ({
    id: session.id,
    forgotten: true,
    files,
    forks: forks.map(({ id, path }) => ({ id, path })),
  }));
  const [row, ...others] = rows;
  if (row && others.length === 0) return createMessage(row, results.flatMap(describeForgotten));
  return createTable(["id", "forgotten", "files", "forks"], rows);
}

export const forget = declare(
  {
    name: "forget",
    changes: true,
    actsOnSession: ({ list }) => !list,
    needsPerson: ({ list, undo }) => !list && (undo ? "Bringing back a forgotten session" : "Forgetting a session"),
    summary: "Remove sessions from the vault and the index, and keep them out",
    shortSummary: "drop a session",
    details: [
      "None of its text, or of its subagents', stays in any file of ah, except in a lesson that you approved. The agent's own files are not touched.",
    ],
    examples: [["ah forget 3f2a9c1e --yes", "without being asked"]],
    options: OPTIONS,
    fields: {
      ...describeFields(["id", "forgotten"], "The session, and whether it is now kept out"),
      ...describeFields(["files", "forks"], "What remains: the agent's own files, and a list of {id, path}"),
      ...describeFields(["agent", "path"], "With --list: whose it is, and where it was"),
    },
    formats: TABLE_FORMATS,
  },
  runForget,
);
