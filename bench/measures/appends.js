import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ClaudeTranscript } from "../history/claude.js";
import { generateConversation } from "../history/conversation.js";
import { drawUuid, seedRandom } from "../history/random.js";
import { makeProjects } from "../history/text.js";
import { measureFolderSize } from "../sizes.js";

const APPENDS = 1000;
const START_BYTES = 5e6;

/** A session's first lines, and those that follow. */
function makeGrowingSession() {
  seedRandom(1);
  const log = new ClaudeTranscript(drawUuid(), makeProjects()[0], Date.parse("2026-12-01T09:00:00Z"));
  generateConversation(log, START_BYTES, []);
  const start = log.lines.length;
  while (log.lines.length < start + APPENDS) generateConversation(log, log.size + 100_000, []);
  return { id: log.id, first: log.lines.slice(0, start), later: log.lines.slice(start, start + APPENDS) };
}

function reportGrowth(what, growth, appended) {
  const formatKilobytes = (bytes) => `${Math.round(bytes / 1000).toLocaleString("en")} KB`;
  return {
    what: `${what} growth, ${APPENDS.toLocaleString("en")} appends`,
    result: `${formatKilobytes(growth)}, ${(growth / appended).toFixed(2)}x`,
    baseline: `appended: ${formatKilobytes(appended)}`,
    target: "1x",
    met: growth <= appended,
  };
}

/** Uses a separate home, so that the shared history stays unchanged. */
export async function measureAppends({ ah, env, scratch }) {
  const home = join(scratch, "appends");
  const own = { ...env, HOME: home, XDG_CACHE_HOME: join(home, "cache"), XDG_DATA_HOME: join(home, "data") };
  const { id, first, later } = makeGrowingSession();
  const file = join(home, ".claude/projects/growing", `${id}.jsonl`);
  const append = (text) => {
    appendFileSync(file, `${text}\n`);
    ah(["sync"], own);
  };
  const readSizes = () => [
    measureFolderSize(own.XDG_CACHE_HOME),
    measureFolderSize(own.XDG_DATA_HOME),
    statSync(file).size,
  ];

  mkdirSync(dirname(file), { recursive: true });
  append(first.join("\n"));
  const before = readSizes();
  for (const line of later) append(line);
  const [index, vault, appended] = readSizes().map((size, i) => size - before[i]);
  const newest = JSON.parse(ah(["vault", "inspect", id, "--json"], own).stdout.trim().split("\n").at(-1));
  if (newest.size !== statSync(file).size) throw new Error("The vault's copy lacks some of the appends.");
  return [reportGrowth("Index", index, appended), reportGrowth("Vault", vault, appended)];
}
