import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { readVersions } from "../../../src/features/changes/versions/versions.ts";
import { runToCompletion } from "../../../src/model/resumable.ts";
import { bash, call, edit, prompt, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const PATH = "/work/app/a.txt";
const SECRET = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
const AGENT = { env: { CLAUDECODE: "1" } };

const write = (content, path = PATH) => tool("Write", { file_path: path, content });
const read = (output, input = {}, extra = {}) => tool("Read", { file_path: PATH, ...input }, output, extra);
const change = (before, after, extra = {}) => edit(PATH, before, after, extra);
const refuse = (command) => bash(command, "The user doesn't want to proceed with this tool use.", { failed: true });
const withOriginal = (originalFile, more = {}) => ({ toolUseResult: { filePath: PATH, originalFile, ...more } });
const backup = (backupFileName, seconds, trackingPath = "a.txt") => ({
  type: "file-history-delta",
  trackingPath,
  backup: { backupFileName, backupTime: new Date(Date.parse("2026-03-01T10:00:00Z") + 1000 * seconds).toISOString() },
});

/** Each version's text if it is exact, and else the reason in brackets. */
async function listTexts(home, path = PATH) {
  const versions = runToCompletion(readVersions(await openTestHistory(home), path));
  return versions.map(({ text, gap }) => (gap ? `(${gap})` : text));
}

const numberLines = (count) => Array.from({ length: count }, (_, i) => `${i + 1}\tx`).join("\n");
const curled = {
  oldString: "“a”",
  structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-“a”", "+“b”"] }],
};

test.each([
  ["a write and its edits", [write("a\nb"), change("a\n", "c"), change("cb", "$&\n")], ["a\nb", "cb", "$&\n"]],
  [
    "a read, without its numbers",
    [read("     1→1\ta \n     2→\n\n<system-reminder>\nx\n</system-reminder>")],
    ["1\ta \n"],
  ],
  ["a read without a final line feed", [read("1\ta\n2\tb  ")], ["a\nb  "]],
  ["a read of what is known", [write("a\n"), read("1\ta\n2\t")], ["a\n"]],
  ["partial reads", [read("2\tb\n3\t", { offset: 2 }), read("1\ta", { limit: 1 }), read(numberLines(2000))], []],
  ["a read with a cut line", [read(`1\t${"x".repeat(2000)}\n2\t`)], ["(loose)"]],
  ["a read of another encoding", [read("1\tcaf\ufffd")], ["(encoding)"]],
  ["a failed edit", [write("a b"), change("a", "x", { failed: true }), change("b", "c")], ["a b", "a c"]],
  [
    "an edit without a result",
    [write("a b"), call("t", "Edit", { file_path: PATH }), change("b", "c")],
    ["a b", "(unseen)"],
  ],
  ["an edit of unknown text", [change("a", "b")], ["(no-base)"]],
  ["an edit that does not fit", [write("a"), change("x", "y"), change("a", "b")], ["a", "(mismatch)", "(no-base)"]],
  ["an original", [write("a"), change("b", "c", withOriginal("a b"))], ["a", "a b", "a c"]],
  ["curled quotation marks", [change('"a"', '"b"', withOriginal("“a”\n", curled))], ["“a”\n", "“b”\n"]],
  ["harmless commands", [write("a"), bash("git diff; node a.txt"), change("a", "b")], ["a", "b"]],
  ["a linter", [write("a"), bash("mise run lint"), change("a", "b")], ["a", "(command)"]],
  ["a refused command", [write("a"), refuse("git stash"), change("a", "b")], ["a", "b"]],
  [
    "a refused command and a prompt",
    [write("a"), refuse("git stash"), prompt("Done"), change("a", "b")],
    ["a", "(command)"],
  ],
  [
    "a file that was missing",
    [write("a"), read("File does not exist.", {}, { failed: true }), change("a", "b")],
    ["a", "(unseen)"],
  ],
  ["a formatter", [write("a"), bash("npm run format"), change("a", "b")], ["a", "(command)"]],
  [
    "the user's own command",
    [write("a"), prompt("<bash-input>git stash</bash-input>"), change("a", "b")],
    ["a", "(command)"],
  ],
  ["a read that confirms", [write("a"), bash("git stash"), change("a", "b"), read("1\tb")], ["a", "b"]],
  ["a read that refutes", [write("a"), change("a", "b"), read("1\tb c")], ["a", "(refuted)", "b c"]],
  [
    "a partial read that refutes",
    [write("a\nb"), change("b", "c"), read("1\tx\n2\tc", { limit: 2 })],
    ["a\nb", "(refuted)"],
  ],
  ["a shell edit", [write("a"), bash("sed -i s/a/b/ a.txt")], ["a", "(unrecorded)"]],
  ["a shell edit that is then read", [bash("sed -i s/a/b/ a.txt"), read("1\tb")], ["b"]],
  ["here-documents", [bash("cat > a.txt <<'E'\n$a\n\nE"), bash("cat > a.txt <<E\n$b\nE")], ["$a\n\n", "(unrecorded)"]],
  ["the output of cat", [bash("cat a.txt", "a"), change("a", "b", withOriginal("a\n"))], ["a\n", "b\n"]],
  ["CRLF", [write("a\r\nb\r\n"), change("a", "x\ny")], ["a\r\nb\r\n", "x\r\ny\r\nb\r\n"]],
  ["mixed line ends", [write("a\r\nb\n"), change("a", "x")], ["a\r\nb\n", "(line-ends)"]],
  ["a read of a file that had CRLF", [write("a\r\n"), read("1\tb\n2\t")], ["a\r\n", "(line-ends)"]],
])("the versions after %s", async (_, rows, texts) => {
  const home = makeHome();
  writeSession(home, [prompt("Go"), ...rows]);
  expect(await listTexts(home)).toEqual(texts);
});

test("an edit of what another session left is exact only if the file confirms it", async () => {
  const home = makeHome();
  const path = `${home.path}/a.txt`;
  writeSession(home, [prompt("Write"), write("a\n", path)]);
  writeSession(home, [prompt("Edit"), edit(path, "a", "b")], { id: sessionId(2), at: "2026-03-01T10:05:00Z" });
  expect(await listTexts(home, path)).toEqual(["a\n", "(unseen)"]);
  home.write("a.txt", "b\n");
  expect(await listTexts(home, path)).toEqual(["a\n", "b\n"]);
});

test("Codex's patches are replayed across a move, only at their own lines, and a deleted file is kept", async () => {
  const home = makeHome();
  const patch = (id, path, body) =>
    codex.completed("FileChange", { id, status: "completed", changes: { [path]: body } });
  const rows = [
    patch("1", "/work/app/old.txt", { type: "add", content: "a\nb\n" }),
    patch("2", "/work/app/old.txt", { type: "update", unified_diff: "@@ -1 +1 @@\n-a\n+x\n", move_path: PATH }),
    patch("3", PATH, { type: "update", unified_diff: "@@ -3 +3 @@\n-b\n+y\n" }),
    patch("4", PATH, { type: "add", content: "new\n" }),
    codex.command("5", "git stash"),
    patch("6", PATH, { type: "delete", content: "-last\n\n-end" }),
  ];
  codex.writeCodex(home, [codex.meta(), codex.turn("Patch", "Done", ...rows)]);
  expect(await listTexts(home)).toEqual(["x\nb\n", "(mismatch)", "new\n", "-last\n\n-end"]);
});

test("ah file lists, prints, compares and saves the versions of a deleted file with @ in its name", async () => {
  const home = makeHome();
  const [name, path] = ["@x/logo@2", `${home.path}/@x/logo@2`];
  const rows = [
    write("a\n\x1b[2J", path),
    prompt("Change it"),
    edit(path, "a", "b"),
    bash("git stash"),
    edit(path, "b", "c"),
  ];
  writeSession(home, [prompt("Write it"), ...rows]);
  expect(await home.json(["file", name])).toMatchObject([
    { number: 1, session_id: sessionId(1), exact: true, agent: "claude", prompt: "Write it", lines: 2 },
    { number: 2, exact: true, prompt: "Change it", reason: null },
    { number: 3, exact: false, reason: expect.stringContaining("a command") },
  ]);
  expect((await home.run(["file", name, "-o", "number,reason"])).stdout).toMatch(/^1\t\n2\t\n3\ta command/);
  const run = (version, ...args) => home.run(["file", `${name}@${version}`, ...args], { stripFinalNewline: false });
  expect((await run(2)).stdout).toBe("b\n\x1b[2J");
  expect((await run(2, "--diff")).stdout).toContain("+++ b/@x/logo@2\n@@ -1,2 +1,2 @@\n-a\n+b\n");
  expect(await run(3)).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("--inexact") });
  expect(await run(3, "--inexact")).toMatchObject({
    stdout: "c\n\x1b[2J",
    stderr: expect.stringContaining("not exact"),
  });
  expect((await run(0)).stderr).toContain("has 3 versions");
  await run(1, "--out", "saved");
  expect(readFileSync(`${home.path}/saved`, "utf8")).toBe("a\n\x1b[2J");
  home.write("empty", "");
  symlinkSync("nowhere", `${home.path}/link`);
  for (const out of ["saved", "empty", "link"]) expect((await run(2, "--out", out)).stderr).toContain("exists already");
}, 60_000);

test("a model gets masked text that is not called exact or saved, and nothing of a hidden session", async () => {
  const home = makeHome();
  writeSession(home, [prompt(`Write ${SECRET}`), write(`token ${SECRET}\n`), change(SECRET, "none")]);
  writeSession(home, [prompt("Private"), write("private\n")], { id: sessionId(2), at: "2026-03-02T10:00:00Z" });
  await home.run(["mark", sessionId(2), "--hide"]);
  expect(await home.json(["file", PATH], AGENT)).toMatchObject([
    { exact: false, prompt: "Write [redacted]" },
    { exact: true },
  ]);
  expect((await home.run(["file", `${PATH}@2`, "--diff"], AGENT)).stdout).toContain("-token [redacted]\n+token none");
  expect((await home.run(["file", `${PATH}@1`, "--out", "saved"], AGENT)).stderr).toContain("--no-redact");
  expect(existsSync(`${home.path}/saved`)).toBe(false);
  expect((await home.run(["file", `${PATH}@1`])).stdout).toBe(`token ${SECRET}`);
}, 60_000);

test("Claude Code's copies give the bytes that its records lack, also from the vault", async () => {
  const home = makeHome();
  const binary = Buffer.from([0xff, 0xfe, 0]);
  home.write(`.claude/file-history/${sessionId(1)}/a@v1`, "\ufeffa\r\n");
  home.write(`.claude/file-history/${sessionId(1)}/a@v2`, binary);
  home.write(".claude/file-history/other", "not a copy");
  const copies = [backup("a@v1", 3.5), backup("a@v2", 9), backup("../other", 10), backup("gone@v3", 11)];
  writeSession(home, [prompt("Go"), read("1\ta\n2\t"), change("a", "b"), bash("git stash"), ...copies]);
  expect(await listTexts(home)).toEqual(["\ufeffa\r\n", "\ufeffb\r\n", binary.toString()]);
  await home.run(["sync"]);
  rmSync(`${home.path}/.claude`, { recursive: true });
  const print = async (number) =>
    (await home.run(["file", `${PATH}@${number}`], { encoding: "buffer", stripFinalNewline: false })).stdout;
  expect(Buffer.from(await print(2)).toString()).toBe("\ufeffb\r\n");
  expect(Buffer.from(await print(3))).toEqual(binary);
}, 60_000);

test("Gemini's record of the file before an edit is a version", async () => {
  const home = makeHome();
  const resultDisplay = {
    filePath: PATH,
    fileDiff: "@@ -1,1 +1,1 @@\n-a\n+b\n",
    originalContent: "a\n",
    newContent: "b\n",
  };
  const args = { file_path: PATH, old_string: "a", new_string: "b" };
  const timestamp = "2026-03-01T10:00:00Z";
  home.write(".gemini/tmp/app/chats/session-2026-03-01T10-00-00000001.jsonl", [
    { sessionId: sessionId(1), projectHash: "app", startTime: timestamp },
    { id: "1", timestamp, type: "user", content: "Go" },
    {
      id: "2",
      timestamp,
      type: "gemini",
      content: "",
      toolCalls: [{ id: "c", name: "replace", args, status: "success", resultDisplay }],
    },
  ]);
  expect(await listTexts(home)).toEqual(["a\n", "b\n"]);
});
