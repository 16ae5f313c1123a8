import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeTranscript } from "../history/claude.js";
import { generateConversation } from "../history/conversation.js";
import { drawUuid, seedRandom } from "../history/random.js";
import { makeProjects } from "../history/text.js";
import { reportRatio } from "../report.js";
import { interleave } from "../timing.js";

const LIMIT = 5;
const SESSION_BYTES = 1e6;

/** A live session is added to the history for the length of the measure. Its record gives no state, so its transcript must be read. */
export async function measureStatusLine({ ah, node, runs, home }) {
  seedRandom(1);
  const log = new ClaudeTranscript(drawUuid(), makeProjects()[0], Date.parse("2026-12-01T09:00:00Z"));
  generateConversation(log, SESSION_BYTES, []);
  const createPrompt = () => {
    const message = { role: "user", content: "Go on" };
    return `${JSON.stringify({ type: "user", uuid: drawUuid(), timestamp: new Date().toISOString(), message })}\n`;
  };
  const folders = [join(home, ".claude/projects/live"), join(home, ".claude/sessions")];
  const file = join(folders[0], `${log.id}.jsonl`);
  const timeLine = () => {
    const { ms, stdout } = ah(["status", "--line"]);
    if (!stdout.startsWith("1 working")) throw new Error(`ah status --line printed ${JSON.stringify(stdout)}.`);
    return ms;
  };
  const compare = async (what, before) => {
    const ours = () => {
      before();
      return timeLine();
    };
    const times = await interleave(runs, { ours, bare: () => node(["-e", "0"]).ms });
    return reportRatio(what, times.ours, { name: "node -e 0", times: times.bare }, LIMIT);
  };
  try {
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    writeFileSync(file, `${log.lines.join("\n")}\n${createPrompt()}`);
    writeFileSync(join(folders[1], "1.json"), JSON.stringify({ pid: process.pid, sessionId: log.id }));
    ah(["sync"]);
    timeLine();
    return [
      await compare("ah status --line", () => {}),
      await compare("The same, just after the live session has grown", () => appendFileSync(file, createPrompt())),
    ];
  } finally {
    for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  }
}
