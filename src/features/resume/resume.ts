import { existsSync } from "node:fs";
import { getAgent } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { refuseTogether, type Values } from "../../command/options.ts";
import { PICKER_FIELDS, SESSION_PICKER } from "../../command/picker.ts";
import type { LaunchOption, Result } from "../../command/result.ts";
import { MATCHING } from "../../command/shared-options.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { buildLaunch, formatLaunchCommand, type LaunchRequest, needsCopy } from "../../history/launch.ts";
import { findLaunchBlockers, refuseBlocked } from "../../history/launch-blockers.ts";
import { explainNotRestorable, restoreSessionTree } from "../../history/restore.ts";
import { pluralize } from "../../model/amounts.ts";
import type { LiveSession, Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { Launch } from "../../system/launch.ts";
import { RESUME_OPTIONS } from "./options.ts";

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

async function runResume(values: Values<typeof RESUME_OPTIONS>, run: CommandContext): Promise<Result> {
  const forOne = ["prompt", "fork", "in", "at", "budget", "cwd", "restore", "force", ...Object.keys(MATCHING)];
  refuseTogether(values, "reopen", forOne);
  refuseTogether(values, "dismiss", [...forOne, "reopen", "print"]);
  if (values.reopen || values.dismiss) {
    if (values.session !== undefined || values.extra_args?.length)
      throw new UserError(
        `--${values.reopen ? "reopen" : "dismiss"} takes no session and no arguments. Narrow it with filters, such as --here.`,
      );
    return (await import("./reopen.ts")).runReopen(values, run);
  }
  refuseTogether(values, "restore", ["in", "at"]);
  const asksForCopy = values.in !== undefined || values.at !== undefined;
  if (values.budget !== undefined && !asksForCopy) throw new UserError("--budget needs --in or --at.");
  const { context } = run;
  const history = await run.history({ promptsOnly: values.session !== undefined });
  const { session } = await resolveSessionOrNewest(values, history, run.now);
  if (asksForCopy || (getAgent(session).writer && needsCopy(session, { folder: values.cwd }, context.host))) {
    if (session.kept && values.restore) await restoreSession(run, session, session.cwd, true);
    return (await import("./run-transfer.ts")).runTransfer(values, run, session);
  }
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
  refuseBlocked(blockers, session);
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
      ["ah resume 3f2a --in codex", "in another agent, with the whole conversation"],
      ["ah resume --reopen", "all that were open before a reboot or a crash"],
    ],
    options: RESUME_OPTIONS,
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
