import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { codex } from "../../src/agents/codex.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { listFragments } from "../../src/model/event.ts";
import { outlineEntries, readCodexSessions, sumOwnTokens } from "../support/codex-reading.ts";
import { CODEX_ID } from "../support/codex-rows.ts";
import { makeHome } from "../support/home.ts";

const numbered = (home, number) => readCodexSessions(home).find(({ known }) => known.id.endsWith(`00${number}`));

describe("a history of every generation", () => {
  const FIRST_TURN = [
    "prompt Why does the kiln overshoot? 窯 🔥",
    "thinking The gain may be too high.",
    "reply Reading the controller.",
    "run cat pid.py",
    "result GAIN = 9",
    "edit /work/kiln/pid.py /work/kiln/TUNING.md",
    "result M pid.py",
    "other text(gain.toFixed())",
    "failed gain is not defined",
    "reply The gain is now 4.",
  ];
  const SOAK = [
    "prompt Raise the soak time",
    "edit /work/kiln/firing.toml",
    "result Success. Updated the following files:\nM firing.toml",
    "reply It soaks for 20 minutes.",
  ];
  const inherited = (lines) => lines.map((line) => `^${line}`);
  const parent = (number) => expect.stringMatching(`00${number}$`);

  test.each([
    {
      name: "code mode",
      number: 1,
      facts: { title: "Kiln tuning", cwd: "/work/kiln", branch: "main", model: "gpt-5.5", archived: false },
      tokens: [700, 6300, 70],
      lines: [
        ...FIRST_TURN,
        "prompt Have a helper check the probe",
        "delegate probe_check",
        'result {"task_name":"/root/probe_check"}',
        "run pytest",
        "failed 1 failed",
        "reply One test still fails.",
        "shell date\nThursday",
        "prompt Explain every line",
        "interrupted",
        "compacted The gain was lowered.",
      ],
    },
    {
      name: "a subagent",
      number: 2,
      facts: { subagent: true, parentId: parent(1), title: "probe_check" },
      tokens: [200, 1800, 20],
      lines: [
        "^prompt Have a helper check the probe",
        "^delegate probe_check",
        "task Check the probe.",
        "run cat probe.log",
        "result drift 2°C",
        "reply The probe drifts.",
      ],
    },
    {
      name: "a fork that points at its parent",
      number: 3,
      facts: { forkedFrom: parent(1) },
      tokens: [100, 900, 10],
      lines: [...inherited(FIRST_TURN), "prompt Try a slower ramp instead", "reply The ramp is 60°C an hour."],
    },
    {
      name: "a rewind",
      number: 4,
      facts: { title: "Glaze names" },
      tokens: [300, 2700, 30],
      lines: [
        "prompt Name the glaze",
        "reply Harbour Fog.",
        "~prompt Make it rhyme",
        "~reply Foggy Soggy.",
        "prompt Make it shorter",
        "reply Fog.",
      ],
    },
    {
      name: "legacy events",
      number: 5,
      facts: { automated: true },
      tokens: [200, 1800, 20],
      lines: SOAK.toSpliced(3, 0, "plan update_plan", "result Plan updated"),
    },
    {
      name: "a fork that copies its parent",
      number: 6,
      facts: { forkedFrom: parent(5), automated: false },
      tokens: [100, 900, 10],
      lines: [...inherited(SOAK), "prompt And the cooling?", "reply It cools overnight."],
    },
    {
      name: "legacy events without turns",
      number: 7,
      facts: { cwd: "/work/kiln" },
      tokens: [200, 1300, 20],
      lines: [
        "prompt List the cones",
        "run ls cones",
        "failed no such folder",
        "reply There are none.",
        "prompt Add cone six",
        "write /work/kiln/cones/6.txt",
        "result Done",
        "reply Added.",
      ],
    },
    {
      name: "bare items",
      number: 8,
      facts: { resumable: false, createdAt: Date.UTC(2026, 2, 1, 9) },
      tokens: [0, 0, 0],
      lines: ["prompt What is in this folder?", "run ls", "result pid.py", "reply One controller."],
    },
    {
      name: "an archived, compressed file",
      number: 9,
      facts: { archived: true },
      tokens: [100, 900, 10],
      lines: ["prompt Price a new shelf", "reply About forty pounds."],
    },
  ])("has $name", ({ number, facts, tokens, lines }) => {
    const session = numbered(makeHome({ fixture: "codex" }), number);
    expect(outlineEntries(session)).toEqual(lines);
    expect(session.known).toMatchObject(facts);
    expect(sumOwnTokens(session)).toEqual(tokens);
    expect(session.skipped).toBe(0);
  });

  test("lists each session once, and nothing injected can be searched", () => {
    const sessions = readCodexSessions(makeHome({ fixture: "codex" }));
    expect(sessions).toHaveLength(9);
    expect(sessions.flatMap(({ entries }) => entries.flatMap(listFragments)).join()).not.toMatch(
      /INJECTED|gAAAA|lowered/,
    );
  });

  test.each([
    { name: "a byte order mark", save: (text) => `\ufeff${text}` },
    { name: "CRLF", save: (text) => text.replaceAll("\n", "\r\n") },
    { name: "blank lines", save: (text) => `\n${text.replaceAll("\n", "\n\n")}` },
    { name: "no last line feed", save: (text) => text.trimEnd() },
  ])("reads the same when saved with $name", ({ save }) => {
    const home = makeHome({ fixture: "codex" });
    const found = () =>
      readCodexSessions(home).map(({ entries, usage, known, skipped }) => ({ entries, usage, known, skipped }));
    const before = found();
    const files = new TrackedFs().walk(join(home.path, ".codex"), 4).filter(({ name }) => name.endsWith(".jsonl"));
    for (const { path } of files) writeFileSync(path, save(readFileSync(path, "utf8")));
    expect(found()).toEqual(before);
  });
});

describe("starting Codex", () => {
  const session = { id: CODEX_ID };

  test.each([
    { member: "resume", options: {}, args: ["resume", CODEX_ID] },
    { member: "resume", options: { prompt: "--help" }, args: ["resume", CODEX_ID, "--", "--help"] },
    { member: "fork", options: { prompt: "go on" }, args: ["fork", CODEX_ID, "--", "go on"] },
    { member: "unarchive", options: {}, args: ["unarchive", CODEX_ID] },
  ])("$member gives $args", ({ member, options, args }) => {
    expect(codex[member](session, options)).toEqual(args);
  });

  test("a first prompt cannot be taken for a subcommand", () => {
    expect(codex.start({ prompt: "logout" })).toEqual(["--", "logout"]);
  });

  test("CODEX_HOME moves the history, and each session resumes in its own", () => {
    const { host, path } = makeHome({ env: { CODEX_HOME: "~/work" } });
    expect(codex.roots(host)).toEqual([join(path, "work")]);
    expect(codex.profile(join(path, "work"), host)).toEqual({ CODEX_HOME: join(path, "work") });
    expect(codex.profile(join(path, ".codex"), host)).toEqual({ CODEX_HOME: null });
  });
});

test.runIf(existsSync("/proc/locks"))("a session is loaded only while a process holds its lock", async () => {
  const home = makeHome();
  const lock = (name) => home.write(`.codex/thread-writer-locks/${name}.lock`, "");
  const live = () => codex.live(join(home.path, ".codex"), new TrackedFs());
  lock("left-by-a-crash");
  const holder = spawn("flock", [lock(CODEX_ID), "flock", lock(".coordination"), "sh", "-c", "echo held; read line"]);
  onTestFinished(() => void holder.stdin.destroy());
  await once(holder.stdout, "data");
  expect(live()).toEqual([{ id: CODEX_ID, pid: holder.pid, state: "loaded" }]);

  holder.stdin.end();
  await once(holder, "close");
  expect(live()).toEqual([]);
});
