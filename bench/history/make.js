import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ClaudeTranscript } from "./claude.js";
import { CodexTranscript } from "./codex.js";
import { generateConversation } from "./conversation.js";
import { makeNeedles } from "./needles.js";
import {
  drawChance,
  drawHex,
  drawInt,
  drawLogNormal,
  drawRandom,
  drawUuid,
  pick,
  pickZipf,
  repeat,
  seedRandom,
} from "./random.js";
import { makeProjects, makeRequest, makeSentence } from "./text.js";
import { capitalize } from "./words.js";

const DAY = 86_400_000;
const END = Date.parse("2026-12-30T18:00:00Z");

const createTokenCounts = () => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

/** Three in ten are Codex's; one in 401 is of 10 to 40 MB. */
function planSession(number) {
  return {
    agent: [1, 4, 7].includes(number % 10) ? "codex" : "claude",
    size: number % 401 === 200 ? 10e6 + 30e6 * drawRandom() ** 2 : drawLogNormal(76000, 1.27, 6e6),
    needles: [],
  };
}

function listCodexFiles(log) {
  const start = new Date(log.start).toISOString();
  const [day, second] = [start.slice(0, 10).replaceAll("-", "/"), start.slice(0, 19).replaceAll(":", "-")];
  return [{ log, group: "codex", path: `.codex/sessions/${day}/rollout-${second}-${log.id}.jsonl` }];
}

const getClaudeStem = (log) => `.claude/projects/${log.project.cwd.replaceAll("/", "-")}/${log.id}`;

function listClaudeFiles(log) {
  const stem = getClaudeStem(log);
  if (drawChance(0.4)) {
    const summary = capitalize(log.firstPrompt.split(/\. |。| in /)[0].slice(0, 60));
    log.write({ type: "summary", summary, leafUuid: log.last });
  }
  const subagents = repeat(drawChance(0.12) ? drawInt(1, 3) : 0, () => {
    const child = new ClaudeTranscript(log.id, log.project, drawInt(log.start, log.now));
    child.agentId = `a${drawHex(16)}`;
    generateConversation(child, drawLogNormal(50000, 0.8, 1e6), []);
    return { log: child, group: "claudeSubagents", path: `${stem}/subagents/agent-${child.agentId}.jsonl` };
  });
  return [{ log, group: "claude", path: `${stem}.jsonl` }, ...subagents];
}

/** The session's own file, then its subagents'. */
function generateSession({ agent, size, needles }, projects) {
  const [id, project] = [drawUuid(), pickZipf(projects)];
  // A year of sessions, busier lately.
  const start = Math.floor(END - DAY / 8 - size * 10 - 364 * DAY * drawRandom() ** 1.5);
  const log = new (agent === "claude" ? ClaudeTranscript : CodexTranscript)(id, project, start);
  generateConversation(log, size, needles);
  return agent === "claude" ? listClaudeFiles(log) : listCodexFiles(log);
}

/** Returns the file's size. */
function save(home, { log, group, path }, truth) {
  const [file, data] = [join(home, path), Buffer.from(`${log.lines.join("\n")}\n`)];
  const lastTimed = log.lines.findLast((line) => line.includes('"timestamp":"'));
  const modified = new Date(/"timestamp":"([^"]+)"/.exec(lastTimed)[1]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, data);
  utimesSync(file, modified, modified);
  truth.bytes += data.length;
  for (const [name, count] of Object.entries(log.tokens)) {
    truth.tokens.total[name] += count;
    truth.tokens[group][name] += count;
  }
  return data.length;
}

/**
 * Generates and saves each planned session, and records the expected results in `truth.json`. `play` returns a plan's
 * files.
 */
function writeHistory(home, { plans, needles, play, ...facts }) {
  for (const needle of needles) pick(plans.filter((plan) => plan.agent === needle.agent)).needles.push(needle);

  const truth = {
    ...facts,
    sessions: plans.length,
    byAgent: { claude: 0, codex: 0 },
    subagents: 0,
    bytes: 0,
    tokensNote: "input excludes cached tokens; total = claude + codex + claudeSubagents",
    tokens: {
      total: createTokenCounts(),
      claude: createTokenCounts(),
      codex: createTokenCounts(),
      claudeSubagents: createTokenCounts(),
    },
    needles,
    sessionList: [],
  };
  for (const plan of plans) {
    const files = play(plan);
    const [bytes] = files.map((file) => save(home, file, truth));
    const [{ log, path }] = files;
    const { id, project, prompts, toolCalls, tokens } = log;
    truth.byAgent[plan.agent] += 1;
    truth.subagents += files.length - 1;
    truth.sessionList.push({ id, agent: plan.agent, cwd: project.cwd, path, bytes, prompts, toolCalls, tokens });
    for (const needle of plan.needles) Object.assign(needle, { sessionId: id, path });
  }
  writeFileSync(join(home, "truth.json"), `${JSON.stringify(truth, null, 1)}\n`);
  return truth;
}

/**
 * Writes a synthetic history into `home`, and the right answers about it into `home/truth.json`.
 * The same arguments always give the same bytes. 2,000 sessions come to about 500 MB.
 */
export function makeHistory(home, sessions, seed = 1) {
  seedRandom(seed);
  const projects = makeProjects();
  const plans = repeat(sessions, planSession);
  return writeHistory(home, { seed, plans, needles: makeNeedles(), play: (plan) => generateSession(plan, projects) });
}

function generateOneTurn({ needles }, project) {
  const log = new ClaudeTranscript(drawUuid(), project, Math.floor(END - DAY / 8 - 364 * DAY * drawRandom()));
  const addNeedles = (kind, text) => [text, ...needles.filter((n) => n.kind === kind).map((n) => n.planted)].join(" ");
  log.record("user", { role: "user", content: addNeedles("user", makeRequest(project)) });
  log.prompts++;
  log.reply(addNeedles("assistant", makeSentence(project)));
  return [{ log, group: "claude", path: `${getClaudeStem(log)}.jsonl` }];
}

/**
 * Like `makeHistory`, but writes one folder of single-turn Claude Code sessions, such as a script that calls an agent
 * creates.
 */
export function makeTinyHistory(home, sessions, seed = 1) {
  seedRandom(seed);
  const [project] = makeProjects();
  const plans = repeat(sessions, () => ({ agent: "claude", needles: [] }));
  const needles = makeNeedles().filter(({ agent, kind }) => agent === "claude" && !kind.startsWith("tool"));
  return writeHistory(home, { seed, tiny: true, plans, needles, play: (plan) => generateOneTurn(plan, project) });
}
