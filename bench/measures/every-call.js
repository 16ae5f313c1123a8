// Times each MCP tool and each call of the library, in a server or a history that is already open.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { chooseInputs } from "../inputs.js";
import { reportRatio } from "../report.js";
import { interleave, timeWork } from "../timing.js";
import { AH } from "../workspace.js";

/** `calls` are pairs of a name and a function. */
async function timeCalls({ node, runs, select }, calls) {
  const rows = [];
  for (const [what, call] of select(calls)) {
    await call();
    const { ours, bare } = await interleave(runs, { ours: () => timeWork(call), bare: () => node(["-e", "0"]).ms });
    rows.push(reportRatio(what, ours, { name: "node -e 0", times: bare }));
  }
  return rows;
}

function listToolCalls({ small, large, folder, repository }) {
  const onSession = (name, more) => [
    [name, { session: small.id, ...more }, ", median session"],
    [name, { session: large.id, ...more }, ", largest session"],
  ];
  return [
    ["find", { words: "error" }, " error"],
    ["log", {}],
    ["log", { query: "error" }, " error"],
    ["search", { pattern: "error" }, " error"],
    ["project", {}],
    ["agent", {}],
    ["memory", {}],
    ["context", { dir: folder }],
    ["status", {}],
    ["calls", {}],
    ["why", { target: `${repository}/index.ts:1`, dir: repository }],
    ["stats", { by: "model" }],
    ["lessons", { dir: repository }],
    ["record_lesson", { rule: "Run the tests before you commit.", dir: repository }],
    ["list_agents", {}],
    ...["show", "digest", "status", "diff", "plan"].flatMap((name) => onSession(name)),
    ...onSession("handoff", { to: "codex" }),
  ];
}

export async function measureEveryTool(workspace) {
  const { env, home } = workspace;
  const calls = listToolCalls(chooseInputs(workspace));
  const client = new Client({ name: "bench", version: "1" });
  const createCall = (name, given) => async () => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(`The tool ${name} failed: ${content[0].text}`);
  };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [AH, "mcp", "-a"], cwd: home, env }),
  );
  try {
    return await timeCalls(
      workspace,
      calls.map(([name, given, label = ""]) => [`MCP ${name}${label}`, createCall(name, given)]),
    );
  } finally {
    await client.close();
  }
}

export async function measureLibrary(workspace) {
  const { small, large, rare } = chooseInputs(workspace);
  const { openHistory } = await import(new URL("../../dist/index.js", import.meta.url));
  const open = () => openHistory({ home: workspace.home, env: workspace.env });
  const history = await open();
  const readEvents = async ({ id }) => {
    const events = [];
    for await (const event of history.events(await history.session(id))) events.push(event);
  };
  const calls = {
    "openHistory and close": async () => (await open()).close(),
    refresh: () => history.refresh(),
    sessions: () => history.sessions(),
    session: () => history.session(large.id),
    "events, median session": () => readEvents(small),
    "events, largest session": () => readEvents(large),
    "find RARE": () => history.find(rare),
    "find error": () => history.find("error", { maxResults: 20 }),
    "search RARE": () => history.search(rare),
    "search error": () => history.search("error", { maxMatches: 100 }),
  };
  try {
    return await timeCalls(
      workspace,
      Object.entries(calls).map(([name, call]) => [`Library ${name}`, call]),
    );
  } finally {
    await history.close();
  }
}
