import fc from "fast-check";
import { expect, test } from "vitest";
import { classifyResult, detectProbe } from "../../src/insights/outcome.ts";
import { listJobs } from "../../src/insights/shell/jobs.ts";
import { getOutcome } from "../../src/model/event.ts";

const classify = (command, text, exitCode) =>
  getOutcome(
    classifyResult({ type: "result", at: 1, callId: "c", failed: true, text, exitCode }, detectProbe(command)),
  );

test.each([
  ["The user doesn't want to proceed with this tool use.", undefined, "refused"],
  ["exec command rejected by user", -1, "refused"],
  ["[Operation Cancelled] Reason: User did not allow tool call", undefined, "refused"],
  ["PreToolUse:Bash hook error: no", undefined, "refused"],
  ["<tool_use_error>Sibling tool call errored</tool_use_error>", undefined, "cancelled"],
  ["Tool call was not approved", undefined, "refused"],
  ["This operation was aborted", undefined, "cancelled"],
  ["Tool execution aborted", undefined, "cancelled"],
  ["aborted by user after 3.1s", undefined, "cancelled"],
  ["compiling\n\nCommand aborted", undefined, "cancelled"],
  ["Exit code 137\n[Request interrupted by user for tool use]\nrunning", 137, "cancelled"],
  ["", 130, "cancelled"],
  ["push rejected by policy", 1, "failed"],
  ["Aborted", 134, "failed"],
  ["Command timed out after 2m", 143, "failed"],
  ["No matches found", undefined, "ok"],
])("%j with status %s is %s", (text, exitCode, outcome) => {
  expect(classify("make", text, exitCode)).toBe(outcome);
});

test.each([
  ['grep "a\\|b; c" x.ts', "Command exited with code 1", 1, "ok"],
  ["cd app && git log | /usr/bin/grep fix", "Exit code 1", 1, "ok"],
  ["LC_ALL=C timeout 5 grep a b", "", 1, "ok"],
  ["git --no-pager grep a", "", 1, "ok"],
  ["diff a b", "1c1\n< a\n> b", 1, "ok"],
  ["git config --global core.editor", "", 1, "ok"],
  ["make && grep -q a out", "(no output)", 1, "ok"],
  ["make && grep -q a out", "a.c:1: oops", 1, "failed"],
  ["cd gone && grep a b", "bash: cd: gone: No such file or directory", 1, "failed"],
  ["grep a missing", "", 2, "failed"],
  ["grep a b && make", "", 1, "failed"],
  ["grep a b; make", "", 1, "failed"],
  ["git diff", "", 1, "failed"],
])("`%s`, printing %j with status %i, is %s", (command, text, exitCode, outcome) => {
  expect(classify(command, text, exitCode)).toBe(outcome);
});

test("quoted text makes neither a probe nor a check", () => {
  const words = fc.array(fc.constantFrom("grep", "test", "make", "git commit", "|", "&&", ";", "\n", '"', "\\"));
  fc.assert(
    fc.property(words, (quoted) => {
      const line = `notify '${quoted.join(" ")} now'`;
      return detectProbe(line) === undefined && listJobs(line).every(({ isCheck }) => !isCheck);
    }),
    { seed: 1 },
  );
});
