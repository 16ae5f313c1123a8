import fc from "fast-check";
import { expect, test } from "vitest";
import { buildSessionDigest } from "../../src/search/session-digest.ts";
import { Transcript, WITHOUT_OUTPUT } from "../../src/search/transcript.ts";
import { bash, CWD, call, edit, prompt, reply, result, thinking, tool } from "../support/claude-rows.ts";
import { openTestHistory, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const patch = { structuredPatch: [{ oldStart: 3, oldLines: 1, newStart: 3, newLines: 2, lines: ["-a", "+b", "+c"] }] };
const COMMANDS = ["npm test", "npm test | tail", "npm run lint", "make && ./try", "git push", "ls", "echo x > out.txt"];
const OUTPUTS = ["", "3 passed", "1 failed", "command not found"];

const command = fc
  .tuple(fc.constantFrom(...COMMANDS), fc.constantFrom(...OUTPUTS), fc.constantFrom(0, 0, 1))
  .map(([line, output, exitCode]) => bash(line, output, { exitCode }));
const other = fc
  .constantFrom(
    () => prompt("Go on"),
    () => prompt("Go on"),
    () => reply("Done."),
    () => reply("That failure is pre-existing."),
    () => thinking("Hmm"),
    () => edit(`${CWD}/a.ts`, "a", "b"),
    () => edit(`${CWD}/b.ts`, "a", "b", { toolUseResult: { filePath: `${CWD}/b.ts`, ...patch } }),
    () => tool("Read", { file_path: `${CWD}/c.ts` }, "1→text"),
    () => tool("Write", { file_path: `${CWD}/c.ts`, content: "new\n" }, "The file has been updated."),
    () => tool("TodoWrite", { todos: [{ content: "Update the manual", status: "in_progress" }] }),
    () => bash("npm test", "Command running in background with ID: b1", { toolUseResult: { backgroundTaskId: "b1" } }),
    () => call("unanswered", "Bash", { command: "npm test" }),
    () => result("no-call", "ok"),
    () => prompt("[Request interrupted by user]"),
    () => prompt("Start again", { parentUuid: "first" }),
  )
  .map((create) => create());

async function openRandomSessions() {
  const home = makeHome();
  const rows = fc.sample(fc.array(fc.oneof(command, other), { maxLength: 25, size: "max" }), { seed: 7, numRuns: 300 });
  writeSessions(
    home,
    rows.map((some) => [prompt("Start"), reply("Begun.", { uuid: "first" }), ...some]),
  );
  return openTestHistory(home);
}

test("a digest of the recent steps has the same ending, unfinished work and files as the whole one", async () => {
  const history = await openRandomSessions();
  const summarize = (recent) =>
    history.catalog.sessions.map((session) => {
      const { turns, concluded, unfinished, files } = buildSessionDigest(history, session, { recent });
      return { turn: turns.at(-1), concluded, unfinished, files };
    });
  const whole = summarize(false);
  expect(summarize(true)).toEqual(whole);
  expect(whole.filter(({ unfinished }) => /Failed when last run/.test(unfinished.join())).length).toBeGreaterThan(30);
});

test("steps are the same whether their output is read at once or on first use", async () => {
  const history = await openRandomSessions();
  for (const session of history.catalog.sessions) {
    const transcript = Transcript.get(history, session);
    expect([...transcript.streamSteps({ textKinds: WITHOUT_OUTPUT })]).toEqual([...transcript.streamSteps()]);
  }
});

test("a digest decompresses no output that it does not use", async () => {
  const home = makeHome();
  const reads = Array.from({ length: 200 }, (_, n) => bash(`cat ${n}`, `line ${n}\n`.repeat(3000)));
  writeSessions(home, [[prompt("Read them"), ...reads, reply("Read.")]]);
  const history = await openTestHistory(home);
  expect(buildSessionDigest(history, history.catalog.sessions[0]).commands).toHaveLength(200);
  expect(history.texts.unpacked).toBeLessThan(10);
});
