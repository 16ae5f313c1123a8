import fc from "fast-check";
import { test } from "vitest";
import { claude } from "../../../src/agents/claude.ts";
import {
  aiTitle,
  attachment,
  call,
  customTitle,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  result,
  system,
  thinking,
} from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { expectAppendingEqualsWhole, expectDamageIsSurvived } from "../../support/reader-properties.ts";

/** Each makes a row from a small number, so that ids meet again. */
const MAKERS = [
  (n) => prompt(`質問 ${n} 🎫`),
  (n) => prompt(`Question ${n}`, { cwd: `/work/${n % 3}`, gitBranch: `b${n}`, entrypoint: "sdk-cli" }),
  (n) => reply("Answer", { id: `m${n % 6}`, usage: { output_tokens: n }, model: `model${n % 2}` }),
  (n) => ({ type: "cost-state", startTime: n % 2, modelUsage: { model0: { inputTokens: n, costUSD: n } } }),
  (n) => reply("Relayed", { id: "relay", requestId: `q${n % 2}`, usage: { input_tokens: n % 3, speed: "fast" } }),
  (n) => thinking("Hm", { id: `m${n % 6}` }),
  (n) => call(`t${n % 3}`, "Read", { file_path: "a.ts" }, { id: `c${n}`, cwd: undefined }),
  (n) => call(`t${n % 3}`, "TaskUpdate", { taskId: `${n % 2}`, status: "completed" }, { id: `c${n}` }),
  (n) => result(`t${n % 3}`, `Task #${n % 2} created`),
  (n) => reply("Copied", { id: `p${n}`, requestSessionId: "parent" }),
  () => prompt("Copied", { forkedFrom: { sessionId: "parent" } }),
  (n) => result(`t${n % 3}`, `Command running in background with ID: b${n % 2}.`),
  (n) => prompt(`<task-notification><task-id>b${n % 2}</task-id><status>failed</status></task-notification>`),
  () => prompt("<bash-input>ls</bash-input>"),
  () => prompt("<bash-stdout>a.ts</bash-stdout>"),
  () => prompt("<command-name>/plan</command-name>"),
  () => prompt("<command-name>/goal</command-name><command-args>Ship</command-args>"),
  () => prompt("<local-command-stdout>Set</local-command-stdout>"),
  () => prompt("Its body", { isMeta: true }),
  () => prompt('<teammate-message teammate_id="a">Done</teammate-message>'),
  (n) => result(`t${n % 3}`, "Launching skill: pdf"),
  (n) => ({ type: "queue-operation", operation: "enqueue", content: n % 2 ? "Also" : "More" }),
  (n) => ({ type: "queue-operation", operation: ["remove", "remove", "dequeue", "popAll"][n % 4] }),
  () => prompt("[Request interrupted by user]"),
  () => prompt("So far", { isCompactSummary: true }),
  () => prompt("Warmup", { isSidechain: true }),
  () => system("compact_boundary", { parentUuid: null }),
  () => system("turn_duration"),
  () => attachment({ type: "queued_command", prompt: "Also" }),
  (n) => ({ type: "summary", summary: `Summary ${n}`, leafUuid: `r${n}` }),
  (n) => (n < 4 ? [aiTitle, customTitle][n % 2](`Title ${n}`) : system("turn_duration")),
];

const small = fc.noBias(fc.nat(60));
const step = fc.record({
  make: fc.noBias(fc.constantFrom(...MAKERS)),
  n: small,
  back: fc.oneof({ weight: 7, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: fc.noBias(fc.nat(200)) }),
});

/** Long enough to outgrow what a bookmark holds, with rows that branch off anywhere before them. */
const rows = fc.array(step, { maxLength: 200, size: "max" }).map((steps) =>
  linkRows(
    steps.map(({ make, n, back }, index) => {
      const parent =
        back === undefined ? {} : { parentUuid: back % (index + 1) === index ? null : `r${back % (index + 1)}` };
      return { ...make(n), uuid: `r${index}`, ...parent };
    }),
  ).map((row, index, all) => (index % 23 === 22 && steps[index].n < 20 ? all[steps[index].n] : row)),
);

test("the fixture, appended in pieces, reads as it does whole", () => {
  expectAppendingEqualsWhole(claude, makeHome({ fixture: "claude" }));
});

test.each([
  { name: "a session", file: getSessionFile() },
  { name: "a subagent", file: getSessionFile({ agentId: "a1" }) },
  { name: "a version 2.0 subagent", file: ".claude/projects/-work-app/agent-a1.jsonl" },
])("any rows of $name, appended in pieces, read as they do whole", ({ file }) => {
  expectAppendingEqualsWhole(claude, makeHome(), { file, rows });
});

test("damage never throws, and lets nothing of the wrong type through", () => {
  expectDamageIsSurvived(claude, makeHome({ fixture: "claude" }));
});
