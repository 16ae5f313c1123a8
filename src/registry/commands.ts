import type { Command } from "../command/declaration.ts";
import { calls, edits, errors, incidents } from "../features/calls/calls.ts";
import { compare } from "../features/changes/compare.ts";
import { diff } from "../features/changes/diff.ts";
import { file } from "../features/changes/file.ts";
import { plan } from "../features/changes/plan.ts";
import { context } from "../features/digest/context.ts";
import { digest } from "../features/digest/digest.ts";
import { doctor } from "../features/doctor/doctor.ts";
import { listAgents } from "../features/doctor/list-agents.ts";
import { sync } from "../features/doctor/sync.ts";
import { exportCommand } from "../features/export/export.ts";
import { handoff } from "../features/handoff/handoff.ts";
import { lesson } from "../features/lessons/lesson.ts";
import { memory } from "../features/memory/memory.ts";
import { addRemoteSupport } from "../features/remote/with-remotes.ts";
import { resume } from "../features/resume/resume.ts";
import { impact, review } from "../features/review/review.ts";
import { agent } from "../features/sessions/agent.ts";
import { find } from "../features/sessions/find.ts";
import { log } from "../features/sessions/log.ts";
import { project } from "../features/sessions/project.ts";
import { search } from "../features/sessions/search.ts";
import { show } from "../features/sessions/show.ts";
import { setup, uninstall } from "../features/setup/setup.ts";
import { status } from "../features/status/status.ts";
import { report } from "../features/usage/report.ts";
import { stats } from "../features/usage/stats.ts";
import { forget } from "../features/vault/forget.ts";
import { mark } from "../features/vault/mark.ts";
import { vault } from "../features/vault/vault.ts";
import { why } from "../features/why/why.ts";
import { addTracing } from "../features/why/with-tracing.ts";
import { wrapped } from "../features/wrapped/wrapped.ts";

/** Every command, under its heading in `ah --help`. */
const LOCAL_GROUPS: Readonly<Record<string, readonly Command[]>> = {
  Find: [find, log, search, project, agent, memory],
  Continue: [show, digest, context, status, resume, handoff],
  Audit: [calls, errors, edits, incidents, diff, file, plan, compare, why, exportCommand],
  Usage: [stats, report, wrapped],
  Lessons: [lesson, review, impact],
  Maintain: [mark, vault, forget, sync, doctor, listAgents],
  "Set up": [setup, uninstall],
};

/** The commands without `--remote`, for the MCP server and other machines, which must not be able to start ssh. */
export const LOCAL_COMMANDS: readonly Command[] = Object.values(LOCAL_GROUPS).flat().map(addTracing);

export const GROUPS = Object.fromEntries(
  Object.entries(LOCAL_GROUPS).map(([title, commands]) => [title, commands.map(addRemoteSupport).map(addTracing)]),
);

export const COMMANDS: readonly Command[] = Object.values(GROUPS).flat();

export function findRegisteredCommand(name: string): Command | undefined {
  return COMMANDS.find((command) => command.name === name || command.aliases?.includes(name));
}
