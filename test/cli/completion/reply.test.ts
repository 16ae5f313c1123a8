import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { quoteCompletion, splitTyped } from "../../../src/cli/completion/quoting.ts";
import { buildCompletionReply } from "../../../src/cli/completion/reply.ts";
import { DECLARATIONS } from "../../../src/cli/declarations.ts";
import { parseLine } from "../../../src/cli/parse.ts";
import { openDatabase } from "../../../src/runtime/sqlite.ts";
import { prompt, sessionId } from "../../support/claude-rows.ts";
import { writeSessions } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const valuesIn = (reply) => reply.split("\n").flatMap((line) => (line.includes("\t") ? line.split("\t")[0] : []));
const offered = async (home, line) => valuesIn(await buildCompletionReply(["fish", ...line.split(" ")], home.host));

test.for([
  ["ca", ["cat", "calls"]],
  ["-a --agent codex sho", ["show"]],
  ["--agent cod", ["codex"]],
  ["log --no-c", ["--no-color"]],
  ["log -a", ["-a"]],
  ["log -aotit", ["-aotitle"]],
  ["log -o input_tokens,id,i", []],
  ["log -S tit", ["title"]],
  ["search --kind user,th", ["user,thinking"]],
  ["log -q --", []],
  ["resume -- --", []],
  ["login lo", []],
  ["completion ", ["bash", "zsh", "fish"]],
  ["man resu", ["resume"]],
])("ah %s", async ([line, expected]) => {
  expect(await offered(makeHome(), line)).toEqual(expected);
});

test("custom agents and remotes come from the settings", async () => {
  const home = makeHome();
  home.write(".ahrc", '[agents.mine]\nplugin = "claude"\nfile_patterns = ["~/m/*.jsonl"]\n[remotes.box]\nhost = "b"\n');
  const options = { remote: { type: "list", value: "NAME", help: "Ask it" } };
  DECLARATIONS.push({ name: "later", summary: "", formats: [], options });
  onTestFinished(() => void DECLARATIONS.pop());
  expect(await offered(home, "log --agent mi")).toEqual(["mine"]);
  expect(await offered(home, "later --remote ")).toEqual(["box"]);
});

test("several placed arguments are parsed and completed in turn", async () => {
  const options = {
    action: { type: "text", place: "argument", value: "ACTION", choices: ["list", "restore"], help: "What to do" },
    format: { type: "words", place: "argument", value: "KINDS", choices: ["one", "two"], help: "Which" },
  };
  DECLARATIONS.push({ name: "later", summary: "", formats: [], options });
  onTestFinished(() => void DECLARATIONS.pop());
  expect(await offered(makeHome(), "later ")).toEqual(["list", "restore"]);
  expect(await offered(makeHome(), "later restore --debug one t")).toEqual(["two"]);
  expect(parseLine(["later", "restore", "one", "two"]).values).toEqual({ action: "restore", format: ["one", "two"] });
});

test("ids come from the index as it stands, whoever holds it", async () => {
  const home = makeHome();
  const ids = async () => valuesIn((await home.run(["--complete", "fish", "show", ""])).stdout);
  const cache = join(home.path, ".cache/ah");
  const indexes = () => readdirSync(cache).filter((name) => name.endsWith(".db"));
  writeSessions(home, [[prompt("one")], [prompt("two")]]);
  expect(await ids()).toEqual([]);
  expect(indexes()).toEqual([]);
  await home.run(["sync"]);
  writeSessions(home, [{ rows: [prompt("three")], id: sessionId(3) }]);
  const writer = openDatabase(join(cache, indexes()[0]), {});
  onTestFinished(() => void writer.close());
  writer.exec("BEGIN IMMEDIATE");
  expect(await ids()).toEqual([sessionId(1), sessionId(2)]);
  writer.exec("COMMIT; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  expect(await ids()).toEqual([]);
});

test("a script or a page needs neither an index nor sound settings", async () => {
  const home = makeHome({ env: { SHELL: "/bin/zsh" } });
  home.write(".ahrc", "[broken");
  expect((await home.run(["completion"])).stdout).toMatch(/^#compdef ah\n/);
  expect((await home.run(["man"])).stdout).toMatch(/^\.TH "AH" 1/);
  expect(await offered(home, "resu")).toEqual(["resume"]);
  expect(existsSync(join(home.path, ".cache"))).toBe(false);
  const { exitCode, stderr } = await home.run(["completion", "csh"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("bash, zsh, fish")]);
});

test("quoted text reads back as it was", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."a '\"\\$`!*é:="), minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom("", "'", '"'), texts, (quote, text) => {
      const { earlier, word } = splitTyped(`ah ${quote}${quoteCompletion(quote, text)}`);
      expect([...earlier, word]).toEqual(["ah", text]);
    }),
    { seed: 1 },
  );
});
