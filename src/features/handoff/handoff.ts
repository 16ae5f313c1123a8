import { getAgent } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { DEFAULT_MAX_CHARS } from "../../command/tool-bounds.ts";
import { getDocumentData } from "../../command/tool-call.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { findLaunchBlockers } from "../../history/launch-blockers.ts";
import { refuseWithheldNewest } from "../../history/withheld.ts";
import { toSpan } from "../../model/line.ts";
import { UserError } from "../../model/user-error.ts";
import { formatShellCommand } from "../../system/launch.ts";
import { resolveHandoffTarget } from "./targets.ts";

const OPTIONS = {
  ...SESSION,
  to: { type: "text", value: "AGENT", help: "The agent to continue in" },
  note: { type: "text", value: "TEXT", help: "What it should do next" },
  print: { type: "flag", help: "Write the package, print the command and run nothing. --json implies it" },
  cwd: { type: "text", value: "PATH", help: "Start in this folder, not in the session's own" },
  ...REDACTION,
  ...MATCHING,
  ...SCOPE,
} as const;

const FIELDS = {
  agent: "The agent that the session is from",
  id: "The session's id",
  path: "The session's file",
  to: "The agent that takes over",
  package_path: "The package's file in the vault",
  package: "The package, as Markdown",
  prompt: "The first prompt",
  paste: "Whether the prompt must be pasted, since the command cannot carry it",
  cwd: "The folder to start in; null for the current one",
  command: "The line for a shell",
};

async function runHandoff(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  const { context } = run;
  const to = resolveHandoffTarget(values.to, context);
  const { name } = getAgent(to);
  const history = await run.history({ masked: true, promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now);
  if (values.session === undefined) refuseWithheldNewest(history, session, `ah handoff ${session.id}`);
  for (const blocker of findLaunchBlockers(context, session, { mode: "new", agent: to, folder: values.cwd })) {
    const problem =
      blocker.type === "not-installed"
        ? `${blocker.program} was not found on PATH. Install it, or set bin under [agents.${to.agent}] in ~/.ahrc.`
        : blocker.type === "folder-gone" &&
          `The folder ${blocker.folder} is gone. Name another, as in: --cwd ${blocker.offers[0]?.path ?? "PATH"}`;
    if (problem && !values.print) throw new UserError(problem);
    if (problem) run.note(problem);
  }

  const { prepareHandoff } = await import("./prepare.ts");
  const handoffOptions = { to, note: values.note, folder: values.cwd };
  const { path, text, prompt, paste, launch } = await prepareHandoff(history, session, handoffOptions);
  if (launch.cwd === null) run.note(`This session records no folder, so ${name} starts in the current one.`);
  if (history.getLiveSession(session)) run.note(`This session is still open in ${getAgent(session).name}.`);
  if (paste) run.note(`${name} cannot be given a prompt at start-up. Paste this as your first prompt:\n${paste}`);
  if (values.print) {
    const command = formatShellCommand(launch, context.host.platform);
    const from = { agent: session.agent, id: session.id, path: session.path };
    const made = { package_path: path, package: text, prompt, paste: paste !== null, cwd: launch.cwd, command };
    return { type: "document", data: { ...from, to: to.agent, ...made }, lines: [[toSpan(command)]] };
  }
  // The agent's screen may hide the prompt, so the user gets time to copy it first.
  if (paste && (await run.confirm?.(`Start ${name} now?`)) === false) return { type: "launch", launches: [] };
  const unattended = `Without a terminal, ${name} could run unattended, so it was not started. --print gives the command.`;
  return { type: "launch", launches: [launch], unattended };
}

export const handoff = declare(
  {
    name: "handoff",
    summary: "Continue a session's work in another agent",
    shortSummary: "move to another agent",
    details: [
      "Writes a private Markdown package (digest, plan, changed files, recent conversation) with secrets masked, and starts the agent on it in the session's folder. No permission bypass is added.",
    ],
    examples: [
      ['ah handoff 3f2a --to codex --note "finish the tests"', "with what to do next"],
      ["ah handoff --to gemini --print", "the command for the newest session here"],
    ],
    options: OPTIONS,
    fields: FIELDS,
    formats: ["json"],
    tools: [
      {
        description:
          "Save a package for going on with a session in another agent. Returns it and the command for the user to run. Starts nothing.",
        takes: ["session", "to", "note"],
        required: ["session", "to"],
        writes: true,
        async answer(call) {
          const data = getDocumentData(await call.runCommand({ print: true }));
          return call.draftDocument(data, DEFAULT_MAX_CHARS, "package_path holds the whole package.");
        },
      },
    ],
    actsOnSession: () => true,
  },
  runHandoff,
);
