/** Everyday command lines, as typed into a shell. */
import { existsSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { prompt, writeSession } from "../support/claude-rows.ts";
import { AH, makeHome } from "../support/home.ts";
import { LEAK, makeWebapp, OAUTH, REDIS } from "../support/webapp.ts";

const TOOLS = ["head", "sort", "uniq", "cut", "cat", "mkdir", "grep", "wc"];
const systemProgram = (name) => ["/usr/bin", "/bin"].map((folder) => `${folder}/${name}`).find(existsSync);

/** `pick` is a selector that takes the first row with `$PICK` in it. `ssh` leads to a second home. */
function makeShell() {
  const home = makeWebapp();
  const script = (name, body) => home.write(`bin/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  for (const name of [...TOOLS, "jq"].filter(systemProgram))
    symlinkSync(systemProgram(name), `${home.path}/bin/${name}`);
  script("ah", `exec '${process.execPath}' '${AH}' "$@"`);
  script("pick", 'grep -e "$PICK" | head -1');
  const far = makeHome();
  writeSession(far, [prompt("deploy the zoo")], { id: FAR, cwd: "/zoo", at: "2026-03-24T09:00:00Z" });
  script("ssh", `for last; do :; done; HOME='${far.path}' exec /bin/sh -c "$last"`);
  home.write(".ahrc", `[remotes.mydev]\nhost = "mydev"\nah_path = "${home.path}/bin/ah"\n`);
  home.write("src/my-webapp/AGENTS.md", "Run the tests.");
  const options = { cwd: home.webapp, env: { ...home.env, AH_SELECTOR: "pick" }, extendEnv: false, reject: false };
  return async (line) => {
    const { stdout, stderr } = await execa("/bin/sh", ["-c", line], { ...options, stdin: "ignore" });
    expect(stderr).toBe("");
    return stdout.replaceAll(home.path, "~");
  };
}

const FAR = "fa700000-0000-4000-8000-000000000001";
const resumed = (...args) => JSON.stringify({ args: ["--resume", ...args], cwd: "~/src/my-webapp" });
const PRINTED = `cd '~/src/my-webapp' && 'claude' '--resume' '${OAUTH}'`;
const TITLE = "implement OAuth2 authentication flow, 認証 included";

test.each([
  ["ah log | cut -f5", `${OAUTH}\n${LEAK}`],
  ['ah log -a -q "OAuth" | head -3 | cut -f1,6', `claude\t${OAUTH}\ncodex\t${REDIS}`],
  ['ah log -a -q "auth" | cut -f2', "my-webapp\napi-server"],
  ["ah log -a -o project | sort | uniq -c | sort -rn", /^ *2 my-webapp\n *1 api-server$/],
  ["ah log -a --ltsv | cut -f1", "agent:claude\nagent:claude\nagent:codex"],
  ["ah log --remote mydev | cut -f2", "zoo\nmy-webapp\nmy-webapp"],
  ["ah log -A | cut -f2", "zoo\nmy-webapp\nmy-webapp\napi-server"],
  ['ah log -A -q "deploy" | cut -f4', "deploy the zoo"],
  ["ah search 'OAuth' | cut -f9", "user\nassistant\nassistant\ntool-input"],
  ["ah search 'OAuth' -a --json | wc -l", /^ *5$/],
  ["ah search '認証' -p | cut -f6,7", "38\t44"],
  ["ah search -p '認証' | cut -f9", "user"],
  ["ah search 'error' --max-matches 20 | cut -f4", OAUTH],
  ["ah search 'OAuth' --verbose | head -1 | cut -f2-7", `claude\tmy-webapp\t${OAUTH}\t1\t10\t15`],
  ["ah search 'OAuth' --kind user,assistant | cut -f9", "user\nassistant\nassistant"],
  ["ah search 'error' --kind tool-output | cut -f8", /error: no C:\\\\src$/],
  ["PICK=grep ah search 'OAuth' -i", /^> tool-input.*\n +grep -r OAuth src$/m],
  ['ah show a1b2c3d4 --at "$(ah search grep | cut -f10)" -C 2', /^> tool-input.*\n +grep -r OAuth src$/m],
  ["ah show | head -1", `>>> ${TITLE}`],
  ["ah show a1b2c3d4 | head -3", `>>> ${TITLE}\n\nI will read the auth module.`],
  ['ah show -q "OAuth" | head -1', `>>> ${TITLE}`],
  ["ah show -o title", TITLE],
  ["ah show -o agent,title", `claude\t${TITLE}`],
  ["PICK=leak ah show -i -o title", "fix memory leak"],
  ['ah log -q "auth" -o path | head -1 | ah show | head -1', `>>> ${TITLE}`],
  ['ah log -q "auth" -o path | head -1 | ah resume', resumed(OAUTH)],
  ["ah resume", resumed(OAUTH)],
  [`ah resume ${LEAK}`, resumed(LEAK)],
  ["ah resume a1b2c3d4", resumed(OAUTH)],
  ["ah resume -- --dry-run", resumed(OAUTH, "--dry-run")],
  ["ah resume --print", PRINTED],
  [`ah resume --print ${OAUTH}`, PRINTED],
  ["PICK=leak ah resume -i", resumed(LEAK)],
  ['ahr() { local d; d="$(ah project -i)" && ah resume -i -d "$d"; }; cd; export PICK=webapp; ahr', resumed(OAUTH)],
  ["ah project -a", "my-webapp\t2\t2026-03-23 14:00\tclaude\napi-server\t1\t2026-03-20 11:30\tcodex"],
  ["ah memory -a | cut -f1-4", "shared\tmy-webapp\tinstruction\tAGENTS.md"],
  ["ah agent", "claude\t2\t2026-03-23 14:00"],
  ["ah agent -A", "claude\t3\t2026-03-24 09:00\ncodex\t1\t2026-03-20 11:30"],
  ["ah agent --remote mydev -n 2 --json", '{"agent":"claude","sessions":2,"latest":"2026-03-24T09:00:00.000Z"}'],
  ["ah list-agents | cut -f1", /^claude\ncodex/],
  ["mkdir -p ~/.zfunc && ah completion zsh > ~/.zfunc/_ah; head -1 ~/.zfunc/_ah", "#compdef ah"],
])("%s", async (line, wanted) => {
  expect(await makeShell()(line)).toEqual(typeof wanted === "string" ? wanted : expect.stringMatching(wanted));
});

test.skipIf(!systemProgram("jq")).each([
  ["ah log -a --json | jq '.project'", '"my-webapp"\n"my-webapp"\n"api-server"'],
  ["ah log -a --json -n 1 | jq '.' | jq -r .id", OAUTH],
  ["ah project --json | jq '.project'", '"my-webapp"\n"api-server"'],
])("%s", async (line, wanted) => {
  expect(await makeShell()(line)).toBe(wanted);
});
