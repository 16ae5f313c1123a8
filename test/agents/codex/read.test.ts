import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codex } from "../../../src/agents/codex.ts";
import { outlineEntries, readCodexSession } from "../../support/codex-reading.ts";
import {
  aborted,
  command,
  commandItem,
  context,
  customCall,
  edit,
  event,
  finished,
  getRolloutPath,
  legacyPrompt,
  legacyReply,
  meta,
  output,
  prompt,
  reply,
  replyItem,
  rollout,
  script,
  started,
  thinking,
  tokenCount,
  turn,
  usageRecord,
  userItem,
  writeCodex,
} from "../../support/codex-rows.ts";
import { makeHome } from "../../support/home.ts";
import { expectAppendingEqualsWhole, expectDamageIsSurvived } from "../../support/reader-properties.ts";
import { readSource } from "../../support/recording.ts";

const words = fc.constantFrom("a", "b", "窯 🔥");
const id = fc.constantFrom("1", "2", "3");
const usage = fc.record({ input: fc.constantFrom(10, 20), output: fc.constant(1) });

/** What Codex writes in one go. */
const happening = fc.oneof(
  ...[prompt, legacyPrompt, userItem, reply, legacyReply, thinking].map((make) => words.map((text) => make(text))),
  fc.tuple(id, words, fc.nat(1)).map(([callId, text, code]) => command(callId, text, text, code)),
  fc
    .tuple(fc.array(id, { maxLength: 2 }), fc.constantFrom("completed", "failed"), usage)
    .map(([ran, status, used]) =>
      script("s", "go()", [usageRecord("1", used), ran.map((each) => commandItem(`exec-${each}`, "ls"))], { status }),
    ),
  fc.tuple(usage, usage).map(([last, total]) => tokenCount(last, total)),
  words.map((folder) => context({ cwd: `/${folder}`, model: folder })),
  fc.nat(2).map((num_turns) => event("thread_rolled_back", { num_turns })),
  fc.constantFrom(started(), started("019c0000-0000-7000"), finished(), aborted(), edit("e", "a.ts", "1", "2")),
);

const opening = fc.constantFrom(
  [meta()],
  [meta({ forked_from_id: "parent" }), meta({ id: "parent" }), started("019a0000-0000-7000")],
  [meta({ parent_thread_id: "parent", subagent_history_start_ordinal: 8 }), meta({ id: "parent" })],
);

test("reading appended pieces of each generation equals reading whole", () => {
  expectAppendingEqualsWhole(codex, makeHome({ fixture: "codex" }), { runs: 200 });
});

test("reading appended pieces equals reading whole, whatever happens in whatever order", () => {
  const rows = fc.tuple(opening, fc.array(happening, { maxLength: 20, size: "max" })).map((made) => rollout(made));
  expectAppendingEqualsWhole(codex, makeHome(), { file: getRolloutPath(), rows, runs: 300 });
});

test("a damaged file gives well-formed events and no exception", () => {
  const home = makeHome({ fixture: "codex" });
  expectDamageIsSurvived(codex, home, { files: [join(home.path, ".codex/session_index.jsonl")] });
});

test("an appended turn is read from the bookmark, which stays small however long the session", () => {
  const home = makeHome();
  const turns = Array.from({ length: 2000 }, (_, index) => turn("Go", "Done", command(`call-${index}`, "ls")));
  writeCodex(home, turns);
  const earlier = readCodexSession(home);
  expect(JSON.stringify(earlier.bookmark).length).toBeLessThan(2000);

  home.append(getRolloutPath(), rollout(turn("More", "Yes")));
  expect(readSource(codex, earlier.source, earlier)).toBe(earlier);
  expect(outlineEntries(earlier).slice(8000)).toEqual(["prompt More", "reply Yes"]);
});

test.each([
  {
    name: "a rollback of more turns than it remembers",
    before: Array(70).fill(turn("a", "A")),
    after: event("thread_rolled_back", { num_turns: 69 }),
  },
  {
    name: "the end of a script in a large file",
    before: [replyItem("x".repeat(5 << 20)), customCall("s", "exec", "go()"), usageRecord("1", { input: 5 })],
    after: output("s", "1"),
  },
  {
    name: "the end of a long script in a large file",
    before: customCall("s", "exec", "x".repeat(5 << 20)),
    after: output("s", "1"),
  },
])("a bookmark followed by $name gives what reading whole gives", ({ before, after }) => {
  const home = makeHome();
  writeCodex(home, before);
  const earlier = readCodexSession(home);
  expect(earlier.bookmark).toBeDefined();
  home.append(getRolloutPath(), rollout([after]));
  const whole = readCodexSession(home);
  expect(readSource(codex, whole.source, earlier)).toMatchObject({ entries: whole.entries, usage: whole.usage });
});
