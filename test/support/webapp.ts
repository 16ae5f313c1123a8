import { bash, customTitle, edit, prompt, reply, thinking, writeSession } from "./claude-rows.ts";
import * as codex from "./codex-rows.ts";
import { makeHome } from "./home.ts";

export const OAUTH = "a1b2c3d4-5e6f-4a8b-9c0d-e1f2a3b4c5d6";
export const LEAK = "a1b29999-9c0d-4e2f-8a4b-5c6d7e8f9a0b";
export const REDIS = codex.CODEX_ID;

/** A stand-in agent that prints how it was started. */
const ECHO = "console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() })); process.exitCode = 7;";

/** Two projects, three sessions and a subagent. Commands run in `my-webapp` unless told otherwise. */
export function makeWebapp() {
  const home = makeHome();
  const webapp = home.folder("src/my-webapp");
  const api = home.folder("src/api-server");
  const oauth = [
    prompt("implement OAuth2 authentication flow, 認証 included"),
    thinking("OAuth needs a state parameter"),
    reply("I will read the auth module.\n\tOAuth first, OAuth last."),
    bash("grep -r OAuth src", "error: no C:\\src", { exitCode: 2 }),
    edit(`${webapp}/src/auth.ts`, "basic", "bearer"),
    prompt("thanks"),
    reply("Done."),
  ];
  const paths = {
    oauth: writeSession(home, oauth, { id: OAUTH, cwd: webapp, at: "2026-03-23T14:00:00Z", gitBranch: "login" }),
    leak: writeSession(home, [prompt("why does it grow"), reply("A listener."), customTitle("fix memory leak")], {
      id: LEAK,
      cwd: webapp,
      at: "2026-03-22T12:15:00Z",
    }),
    redis: codex.writeCodex(
      home,
      [codex.context({ cwd: api }), codex.turn("add Redis caching", "It caches OAuth tokens.")],
      {
        cwd: api,
        at: "2026-03-20T11:30:00Z",
      },
    ),
    helper: writeSession(home, [prompt("look for callers"), reply("Two callers.")], {
      id: OAUTH,
      agentId: "b7",
      cwd: webapp,
      at: "2026-03-23T14:00:03Z",
    }),
  };
  for (const agent of ["claude", "codex"]) home.program(agent, ECHO);
  const toWords = (line) => (typeof line === "string" ? line.split(" ") : line);
  const run = (line, options = {}) => home.run(toWords(line), { cwd: webapp, ...options });
  return {
    ...home,
    webapp,
    api,
    paths,
    run,
    json: (line, options = {}) => home.json(toWords(line), { cwd: webapp, ...options }),
    /** The lines that it prints, which must succeed. */
    async lines(line, options = {}) {
      const { stdout, stderr, exitCode } = await run(line, options);
      if (exitCode !== 0) throw new Error(`ah ${line} exited ${exitCode}: ${stderr}`);
      return stdout === "" ? [] : stdout.split("\n");
    },
  };
}
