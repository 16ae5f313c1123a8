import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { needsOldSqlite } from "../../scripts/old-sqlite.js";
import { chooseInputs } from "../inputs.js";
import { reportRatio, reportSizes } from "../report.js";
import { interleave, timeProgram } from "../timing.js";
import { AH } from "../workspace.js";

const LESSONS = 500;

function writeLessons(data, command) {
  const lessons = Array.from({ length: LESSONS }, (_, n) => ({
    id: n.toString(16).padStart(8, "0"),
    rule: `Check the state of service ${n} before you deploy it, and say what you found.`,
    scope: { kind: "everywhere" },
    state: "approved",
    origin: "person",
    tool: "Bash",
    trigger: n === 0 ? command : `deploy service-${n}`,
    evidence: [{ at: 0, quote: `You deployed service ${n} without looking at it first.` }],
    createdAt: n,
  }));
  mkdirSync(join(data, "ah"), { recursive: true });
  writeFileSync(join(data, "ah/lessons.json"), JSON.stringify(lessons, null, 1));
}

/** The command that ran most often among those whose last run in some folder failed, and that folder. */
function findFailingCommand(cache) {
  const name = readdirSync(join(cache, "ah")).find((each) => /^index-\w+\.db$/.test(each));
  const Database = createRequire(import.meta.url)(needsOldSqlite ? "better-sqlite3-12" : "better-sqlite3");
  const index = new Database(join(cache, "ah", name));
  const found = index
    .prepare(`SELECT command, cwd FROM (
      SELECT command, cwd, failed, max(at), sum(count(*)) OVER (PARTITION BY command) AS runs
      FROM calls JOIN sessions USING (source) WHERE command IS NOT NULL GROUP BY 1, 2) WHERE failed ORDER BY runs DESC`)
    .get();
  index.close();
  return found;
}

/** Measures the slowest path, on which a lesson matches and the command has failed before. */
export async function measureHookBeforeCall({ ah, cache, env, node, noVault, runs, scratch }) {
  ah(["sync"]);
  const { command, cwd } = findFailingCommand(cache);
  const data = join(scratch, "hook-data");
  writeLessons(data, command);
  let session = 0;
  const call = (given) => () => {
    const event = { hook_event_name: "PreToolUse", session_id: `s${session++}`, cwd };
    const input = JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command } });
    const { ms, stdout } = timeProgram(process.execPath, [AH, "hook"], {
      input,
      env: { ...given, XDG_DATA_HOME: data },
    });
    if (!/service 0 .*failed in this project/.test(stdout))
      throw new Error(`The hook did not give both warnings: ${stdout}`);
    return ms;
  };
  const times = await interleave(runs, { plain: call(env), set: call(noVault), bare: () => node(["-e", "0"]).ms });
  const baseline = { name: "node -e 0", times: times.bare };
  return [
    reportRatio(`Hook before a call, ${LESSONS} lessons`, times.plain, baseline, 3),
    reportRatio("The same with a ~/.ahrc", times.set, baseline, 3),
  ];
}

/** The other events, in the folder of a small and of a large session. The primer describes the newest ones there. */
export async function measureEveryHook(workspace) {
  const { env, runs } = workspace;
  const { small, large } = chooseInputs(workspace);
  const rows = [];
  for (const [name] of workspace.select([["SessionStart"], ["SubagentStart"], ["Stop"]])) {
    const createTrial = ({ id, cwd }) => {
      const input = JSON.stringify({ hook_event_name: name, session_id: name === "Stop" ? id : "new", cwd });
      return async () => {
        // The work of the call before may still be going on in the background.
        await pause(1000);
        return timeProgram(process.execPath, [AH, "hook"], { input, env }).ms;
      };
    };
    const times = await interleave(runs, { small: createTrial(small), large: createTrial(large) });
    rows.push(reportSizes(`Hook ${name}`, times, { small, large }));
  }
  // This waits for the backup that the last hook began.
  workspace.ah(["sync"]);
  await pause(1000);
  return rows;
}
