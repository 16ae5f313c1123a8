import { agent } from "./agent.ts";
import { calls, edits, errors, incidents } from "./calls.ts";
import type { Command } from "./command.ts";
import { compare } from "./compare.ts";
import { context } from "./context.ts";
import { diff } from "./diff.ts";
import { digest } from "./digest.ts";
import { doctor } from "./doctor.ts";
import { find } from "./find.ts";
import { forget } from "./forget.ts";
import { handoff } from "./handoff.ts";
import { lesson } from "./lesson.ts";
import { listAgents } from "./list-agents.ts";
import { log } from "./log.ts";
import { mark } from "./mark.ts";
import { memory } from "./memory.ts";
import { plan } from "./plan.ts";
import { project } from "./project.ts";
import { withRemotes } from "./remote/with-remotes.ts";
import { report } from "./report.ts";
import { resume } from "./resume.ts";
import { impact, review } from "./review.ts";
import { search } from "./search.ts";
import { setup, uninstall } from "./setup.ts";
import { show } from "./show.ts";
import { stats } from "./stats.ts";
import { status } from "./status.ts";
import { sync } from "./sync.ts";
import { vault } from "./vault.ts";
import { why } from "./why.ts";
import { wrapped } from "./wrapped.ts";

/** By what people want to do. */
export const GROUPS: Readonly<Record<string, readonly Command[]>> = {
  Find: [...[find, log, search, project, agent].map(withRemotes), memory],
  "Read and go on": [withRemotes(show), digest, context, status, withRemotes(resume), handoff],
  Audit: [calls, errors, edits, incidents, diff, plan, compare, why],
  Usage: [stats, report, wrapped],
  Lessons: [lesson, review, impact],
  "Look after": [mark, vault, forget, sync, doctor, listAgents],
  "Set up": [setup, uninstall],
};

export const COMMANDS: readonly Command[] = Object.values(GROUPS).flat();

export function commandNamed(name: string): Command | undefined {
  return COMMANDS.find((command) => command.name === name || command.aliases?.includes(name));
}
