import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { copilot } from "../../src/agents/copilot.ts";
import { kimi } from "../../src/agents/kimi.ts";
import { opencode } from "../../src/agents/opencode.ts";
import { importIntoOpencode } from "../support/agent-imports.js";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const NOW = Date.UTC(2026, 5, 1);
const [VERSION_1, VERSION_2] = ["1.19.5\n", "opencode v2.2.5\n"];
const TARGETS = [
  { agent: opencode, version: VERSION_1, opens: ["--session", "ID", "--mini", "--prompt=go on"] },
  { agent: opencode, version: VERSION_2, opens: ["--session", "ID", "--prompt=go on"] },
  { agent: copilot, version: "GitHub Copilot CLI 1.0.102.", opens: ["--resume", "ID", "-i", "go on"] },
  { agent: kimi, version: "2.11.1", opens: ["-r", "ID"] },
];

const createDestination = (root, version) => ({ root, version, cwd: "/work/other", id: randomUUID(), now: NOW });

/** Does opencode's part, and returns the new session's id. */
const deliver = (route, { root, cwd }) =>
  route.readId(importIntoOpencode(join(root, "opencode.db"), [...route.contents].join(""), cwd));

const installStandIn = (home, { agent, version }) =>
  home.program(
    agent.program,
    `import(${JSON.stringify(join(PROJECT, "test/support/agent-imports.js"))})
      .then(({ runStandIn }) => console.log(runStandIn(${JSON.stringify(version)})));`,
  );

describe.each(TARGETS)("$agent.id $version", (target) => {
  const { agent } = target;

  test("is opened on a copy that joins the thread and adds nothing", async () => {
    const home = makeHome();
    const cwd = home.folder("kiln");
    writeSession(home, [prompt("Why does the glaze crack?"), reply("It cools too fast.")], { cwd });
    installStandIn(home, target);
    const first = agent === kimi ? [] : ["--prompt", "go on"];
    const opened = await home.run(["resume", sessionId(1), "--in", agent.id, ...first]);
    const [copy] = await home.json(["log", "-a", "--agent", agent.id, "-o", "id,title,turns,thread_id"]);
    expect(JSON.parse(opened.stdout)).toEqual({ cwd, args: target.opens.map((arg) => arg.replace("ID", copy.id)) });
    expect(copy).toMatchObject({ title: "Why does the glaze crack?", turns: 0, thread_id: sessionId(1) });
    expect(await home.json(["search", "-a", "cools"])).toHaveLength(1);
  });
});

test.each([
  ['Fix "cone"\nlimit', ["--name=Fix 'cone' limit"]],
  ["x".repeat(101), [`--name=${"x".repeat(99)}…`]],
  [" ", []],
])("Copilot's import gets a name that it accepts for %j", async (title, name) => {
  const route = (await copilot.writer()).write({ title, messages: [] }, createDestination("/", ""));
  expect(route.command("FILE").args).toEqual(["sessions", "import", "--output", "json", ...name, "FILE"]);
});

test.each([opencode, copilot])("an import of $id that names no session has failed", async (agent) => {
  const route = (await agent.writer()).write({ title: "Kiln", messages: [] }, createDestination("/", VERSION_1));
  expect(() => route.readId("Failed to read session data")).toThrow(/did not import.*Failed to read/);
});

test("a prompt for opencode 1 goes to the user's default model, or is refused", async () => {
  const [home, writer] = [makeHome(), await opencode.writer()];
  const to = { ...createDestination("/", VERSION_1), prompt: "go on", host: home.host, settings: "{}" };
  const getModel = (more) =>
    JSON.parse(writer.write({ title: "Kiln", messages: [] }, { ...to, ...more }).contents).info.model;
  expect(() => getModel()).toThrow(/no default model/);
  for (const more of [{ extraArgs: ["-m", "a/b"] }, { prompt: undefined }, { version: VERSION_2 }])
    expect([writer.settingsArgs({ ...to, ...more }), getModel(more)]).toEqual([undefined, undefined]);
  home.write(".local/state/opencode/model.json", JSON.stringify({ recent: [{ providerID: "last", modelID: "used" }] }));
  expect(getModel()).toEqual({ providerID: "last", id: "used" });
  const settings = 'A plugin was loaded\n{\n  "model": "router/maker/large"\n}\n';
  expect(getModel({ settings })).toEqual({ providerID: "router", id: "maker/large" });
});

test("a session that cannot be written names the path, and the agent is not started", async () => {
  const home = makeHome();
  writeSession(home, [prompt("Why does the glaze crack?"), reply("It cools too fast.")], { cwd: home.folder("kiln") });
  installStandIn(home, { agent: kimi, version: "2.11.1" });
  const path = home.write(".kimi-code/sessions", "a file");
  const { stdout, stderr } = await home.run(["resume", sessionId(1), "--in", "kimi"]);
  expect(stdout).toBe("");
  expect(stderr).toContain(`No Kimi Code session was made: ${path}`);
});

test("Kimi Code's session goes into the folder that Kimi Code names after the project", async () => {
  const to = { ...createDestination("/root", ""), cwd: "/home/dev/src/shop-api" };
  const { path } = (await kimi.writer()).write({ title: "Kiln", messages: [] }, to);
  expect(path).toBe(join("/root/sessions/wd_shop-api_7bbd5ded209b", `session_${to.id}`, "agents/main/wire.jsonl"));
});

describe.each([
  { fixture: "opencode", id: "ses_main", version: VERSION_1 },
  { fixture: "opencode", id: "ses_main", version: VERSION_2 },
  { fixture: "opencode-2", id: "ses_glaze", version: VERSION_2 },
])("a copy of $id by $version", ({ fixture, id, version }) => {
  async function copy(makeRoute) {
    const home = makeHome({ fixture });
    const root = join(home.path, ".local/share/opencode");
    const read = (wanted) => readRoot(opencode, root, home.host).find(({ known }) => known.id === wanted);
    const origin = read(id);
    const to = createDestination(root, version);
    const made = read(deliver(makeRoute(await opencode.writer(), { id, path: origin.source.path }, to, origin), to));
    expect(read(id).entries).toEqual(origin.entries);
    expect(made.known).toMatchObject({ forkedFrom: id, title: origin.known.title, cwd: to.cwd });
    expect([...made.entries, ...made.usage].filter(({ inherited }) => !inherited)).toEqual([]);
    return { origin, made };
  }
  const listWork = (entries) =>
    entries
      .filter(({ type, rewound }) => /prompt|reply|call/.test(type) && !rewound)
      .map((each) => each.text ?? each.id);

  test("in another folder has all that was not undone, and leaves the session alone", async () => {
    const { origin, made } = await copy((writer, session, to) => writer.copyToFolder(session, to));
    expect(listWork(made.entries)).toEqual(listWork(origin.entries));
  });

  test("at a turn ends before the next prompt", async () => {
    const listPrompts = ({ entries }) => entries.filter(({ type, role }) => type === "prompt" && !role);
    const { origin, made } = await copy((writer, session, to, origin) => {
      const [prompt, next] = listPrompts(origin);
      return writer.forkAt(session, { number: 1, prompt, next }, to);
    });
    const end = origin.entries.indexOf(listPrompts(origin)[1]);
    expect(listWork(made.entries)).toEqual(listWork(origin.entries.slice(0, end)));
  });
});

test.each([
  { agent: "copilot", says: /'-C' '.*other'/ },
  { agent: "aider", says: /'--chat-history-file' '.*\.aider\.chat\.history\.md'/ },
  ...["crush", "cursor", "grok", "kilo"].map((agent) => ({ agent, says: /only in the folder where it began/ })),
])("$agent is told about another folder, or is not started there", async ({ agent, says }) => {
  const home = makeHome({ fixture: agent });
  const sessions = await home.json(["log", "-a", "-o", "path,cwd,resume_cmd"]);
  const { path } = sessions.find(({ cwd, resume_cmd }) => cwd && resume_cmd);
  const { stdout, stderr } = await home.run(["resume", path, "--print", "--cwd", home.folder("other")]);
  expect(stdout + stderr).toMatch(says);
});
