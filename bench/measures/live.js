import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countWorking, findSelectedLine, hasRows, withBrowser } from "../browser.js";
import { ClaudeTranscript } from "../history/claude.js";
import { generateConversation } from "../history/conversation.js";
import { drawUuid, seedRandom } from "../history/random.js";
import { makeProjects } from "../history/text.js";
import { reportP95 } from "../report.js";
import { browse, measureEchoBaseline } from "../typing.js";

const SESSIONS = 10;
const START_BYTES = 500_000;
const LATER_LINES = 2000;
/** Each session writes a line this often, which is several times the pace of a real agent. */
const WRITE_MS = 250;

/** Writes a session that its agent reports as busy. Returns a function that appends its next line. */
function startSession(root, project, number) {
  const log = new ClaudeTranscript(drawUuid(), project, Date.parse("2026-12-01T09:00:00Z"));
  generateConversation(log, START_BYTES, []);
  let written = log.lines.length;
  while (log.lines.length < written + LATER_LINES) generateConversation(log, log.size + 100_000, []);
  const file = join(root, "projects/live", `${log.id}.jsonl`);
  writeFileSync(file, `${log.lines.slice(0, written).join("\n")}\n`);
  const status = { sessionId: log.id, pid: process.pid, status: "busy", updatedAt: Date.now() - number };
  writeFileSync(join(root, "sessions", `${number}.json`), JSON.stringify(status));
  return () => written < log.lines.length && appendFileSync(file, `${log.lines[written++]}\n`);
}

/** The live sessions are in a second profile with its own index, so that the shared history stays unchanged. */
export async function measureLivePaint(workspace) {
  const home = join(workspace.scratch, "live");
  const root = join(home, "profile");
  for (const folder of ["projects/live", "sessions"]) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(home, ".ahrc"), `[agents.claude]\nhomes = ["~/profile"]\n`);
  const env = {
    ...workspace.noVault,
    HOME: home,
    XDG_CACHE_HOME: join(home, "cache"),
    XDG_DATA_HOME: join(home, "data"),
  };
  seedRandom(1);
  const [project] = makeProjects();
  const writers = Array.from({ length: SESSIONS }, (_, number) => startSession(root, project, number));
  workspace.ah(["sync"], env);
  const echo = await measureEchoBaseline(workspace);

  const times = [];
  await withBrowser({ ...workspace, env }, [], async (browser) => {
    await browser.until(() => countWorking(browser) === SESSIONS && hasRows(browser));
    let turn = 0;
    const timer = setInterval(() => writers[turn++ % SESSIONS](), WRITE_MS / SESSIONS);
    try {
      for await (const time of browse(browser, workspace.runs * 2, findSelectedLine)) times.push(time);
    } finally {
      clearInterval(timer);
    }
  });
  return [reportP95("Key to paint, ten live sessions writing", times, echo, workspace.targets.paint)];
}
