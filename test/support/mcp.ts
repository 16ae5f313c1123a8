/** The SDK's own client, on the built server. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { AH } from "./home.ts";

export const REVISIONS = ["2025-06-18", "2025-11-25", "2026-07-28"];

async function connect(transport, revision, listRoots?) {
  const options =
    revision < "2026" ? { supportedProtocolVersions: [revision] } : { versionNegotiation: { mode: { pin: revision } } };
  const capabilities = listRoots ? { roots: { listChanged: true } } : {};
  const client = new Client({ name: "test", version: "1" }, { ...options, capabilities });
  if (listRoots) client.setRequestHandler("roots/list", listRoots);
  onTestFinished(() => client.close());
  await client.connect(transport);
  /** Returns the tool's whole result, as plain data. */
  const call = async (name, args = {}, options = {}) =>
    JSON.parse(JSON.stringify(await client.callTool({ name, arguments: args }, options)));
  return { client, call };
}

/** Starts `ah mcp ARGS` in a `makeHome()`. It ends with the test. */
export async function connectMcp(
  home,
  args: string[] = [],
  { cwd = home.path, env = {}, revision = "2025-11-25", listRoots = undefined } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [AH, "mcp", ...args],
    cwd,
    env: { ...home.env, ...env },
    stderr: "ignore",
  });
  return { ...(await connect(transport, revision, listRoots)), pid: transport.pid };
}

/** Starts `ah mcp --http ARGS` on a free port. */
export async function startHttp(home, args: string[] = []) {
  const server = home.run(["mcp", "--http", "--port", "0", ...args]);
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const url = await new Promise<string>((resolve, reject) => {
    server.stderr.on("data", (data) => /http:\S+/.exec(String(data))?.forEach(resolve));
    server.then(({ stderr }) => reject(new Error(stderr)));
  });
  const getTokenPath = join(home.path, ".local/state/ah/mcp-token");
  const token = readFileSync(getTokenPath, "utf8").trim();
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return {
    url,
    token,
    getTokenPath,
    ended: server.then((result) => result),
    connect: (revision = "2025-11-25") =>
      connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), revision),
  };
}
