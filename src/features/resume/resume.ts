import { existsSync } from "node:fs";
import { getAgent } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { refuseTogether, type Values } from "../../command/options.ts";
import { PICKER_FIELDS, SESSION_PICKER } from "../../command/picker.ts";
import type { LaunchOption, Result } from "../../command/result.ts";
import { MATCHING, REDACTION, SCOPE, SESSION } from "../../command/shared-options.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { buildLaunch, formatLaunchCommand, type LaunchRequest } from "../../history/launch.ts";
import { findLaunchBlockers, type LaunchBlocker } from "../../history/launch-blockers.ts";
import { explainNotRestorable, restoreSessionTree } from "../../history/restore.ts";
import { pluralize } from "../../model/amounts.ts";
import type { LiveSession, Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { Launch } from "../../system/launch.ts";

const OPTIONS = {
  ...SESSION,
  extra_args: { type: "words", place: "rest", value: "ARGS", help: "Further arguments for the agent" },
  print: { type: "flag", help: "Print the command and run nothing" },
  prompt: { type: "text", value: "TEXT", help: "Start with this prompt, if the agent accepts one" },
  fork: { type: "flag", help: "Resume a copy of the session, if the agent can fork" },
  cwd: { type: "text", value: "PATH", help: "Resume in this folder, not in the session's own" },
  restore: { type: "flag", help: "If only the vault's copy is left, restore the session first" },
  force: { type: "flag", help: "Do not ask if the session is already running" },
  reopen: { type: "flag", help: "Reopen in tmux windows what a reboot or a crash cut off" },
  dismiss: { type: "flag", help: "Stop listing those sessions as cut off, and reopen none" },
  ...MATCHING,
  ...SCOPE,
  ...REDACTION,
} as const;

function refuse(blocker: LaunchBlocker, session: Session): void {
  if (blocker.type === "not-installed") {
    const remedy = `Install it, or set bin under [agents.${session.agent}] in ~/.ahrc`;
    throw new UserError(`${blocker.program} was not found on PATH. ${remedy}.`);
  }
  if (blocker.type === "folder-gone") {
    const other = blocker.offers[0]?.path ?? "PATH";
    throw new UserError(
      `The folder ${blocker.folder} is gone. Name another, as in: ah resume ${session.id} --cwd ${other}`,
    );
  }
}

function askAboutRunning({ pid }: LiveSession, launches: Launch[], fork: ReturnType<typeof buildLaunch>): Result {
  const forks: LaunchOption[] = "refused" in fork ? [] : [{ key: "f", label: "fork it", launches: [fork] }];
  return {
    type: "question",
    question: `This session is already running${pid === null ? "" : ` (process ${pid})`}.`,
    courses: [...forks, { key: "r", label: "resume it anyway", launches }],
    remedy: `Add ${forks.length > 0 ? "--fork to continue in a copy, or " : ""}--force to resume it anyway.`,
  };
}

async function restoreSession(run: CommandContext, session: Session, folder: string | null, asked = false) {
  const gone = `${getAgent(session).name} no longer has this session, but the vault does.`;
  if (!asked && !(await run.confirm?.(`${gone} Restore it?`)))
    throw new UserError(`${gone} Add --restore to restore and resume it.`);
  const history = await run.history();
  const { members } = history.catalog.getTree(session);
  const written = await restoreSessionTree(history, members, { folder, note: run.note });
  const unit = written.every(existsSync) ? "file" : "session";
  run.note(`Restored ${pluralize(written.length, unit)}.`);
}

async function runResume(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  const forOne = ["prompt", "fork", "cwd", "restore", "force", ...Object.keys(MATCHING)];
  refuseTogether(values, "reopen", forOne);
  refuseTogether(values, "dismiss", [...forOne, "reopen", "print"]);
  if (values.reopen || values.dismiss) {
    if (values.session !== undefined || values.extra_args?.length)
      throw new UserError(
        `--${values.reopen ? "reopen" : "dismiss"} takes no session and no arguments. Narrow it with filters, such as --here.`,
      );
    return (await import("./reopen.ts")).runReopen(values, run);
  }
  const { context } = run;
  const history = await run.history({ promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now);
  const mode = values.fork ? "fork" : "resume";
  const request: LaunchRequest = { mode, folder: values.cwd, extraArgs: values.extra_args, prompt: values.prompt };
  const launch = buildLaunch(context, session, request);
  if ("refused" in launch) throw new UserError(launch.refused);
  const refusal = session.kept && explainNotRestorable(context, session, launch.cwd);
  if (refusal) throw new UserError(refusal);
  if (values.print) {
    if (session.kept && values.restore) await restoreSession(run, session, launch.cwd, true);
    else if (session.kept) run.note(`Only the vault has this session. First run: ah vault restore ${session.id}`);
    return { type: "text", lines: [formatLaunchCommand(context, session, launch)] };
  }

  const blockers = findLaunchBlockers(context, session, request);
  for (const blocker of blockers) refuse(blocker, session);
  if (session.kept) await restoreSession(run, session, launch.cwd, values.restore);
  const launches = [...blockers.flatMap((blocker) => (blocker.type === "archived" ? blocker.unarchive : [])), launch];
  if (launches.length > 1) run.note("This session is archived, so its agent is asked to unarchive it first.");
  const live = values.force ? undefined : blockers.find((blocker) => blocker.type === "running")?.live;
  if (!live) return { type: "launch", launches };
  return askAboutRunning(live, launches, buildLaunch(context, session, { ...request, mode: "fork" }));
}

export const resume = declare(
  {
    name: "resume",
    summary: "Resume a session, in its agent and its folder",
    shortSummary: "continue a session",
    details: ["The agent gets the terminal, and its exit status becomes that of ah."],
    examples: [
      ["ah resume", "the newest session in this folder"],
      ["ah resume 3f2a -- --model opus", "with further arguments for the agent"],
      ["ah resume --reopen", "all that were open before a reboot or a crash"],
    ],
    options: OPTIONS,
    formats: [],
    picker: {
      ...SESSION_PICKER,
      listedBy: "log",
      showsOption: "fields",
      verb: "resume",
      yields: { runs: "resume" },
      refuses: [],
      options: {
        fields: { ...PICKER_FIELDS.interactive_display, short: "o" },
        ltsv: { type: "flag", help: "Show each field in the list as label:value" },
      },
    },
    remote: { launch: async (...args) => (await import("./on-remote.ts")).resumeOnRemote(...args) },
    choosesSessions: ["reopen", "dismiss"],
    actsOnSession: ({ print, restore }) => !print || restore === true,
  },
  runResume,
);
