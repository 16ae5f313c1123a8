import { cpSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readHermesContent } from "../../src/agents/hermes/messages.ts";
import { findTypedText, splitSummary } from "../../src/agents/hermes/user-input.ts";
import { hermes } from "../../src/agents/hermes.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const readFixture = () => readAgent(hermes, makeHome({ fixture: "hermes" }));

test("compacted rows stay, undone ones are rewound, and a row that was written again counts once", () => {
  const { h1 } = readFixture();
  expect(filterByType(h1, "prompt").map(({ text, rewound }) => [text, rewound])).toEqual([
    ["Slow the kiln ramp", undefined],
    ["Keep the lid shut", undefined],
    ["Open the lid early", true],
    ["/glaze mix celadon", undefined],
  ]);
  expect(filterByType(h1, "reply").map(({ rewound }) => rewound)).toEqual([undefined, undefined]);
  expect(filterByType(h1, "result")).toMatchObject([
    { text: "no such target\nstop", failed: true, exitCode: 2 },
    { failed: false },
    { text: "Nine.", childId: "h2" },
  ]);
});

test("usage by model is part of the totals, apart from that of side tasks", () => {
  expect(readFixture().h1.usage).toMatchObject([
    { model: "gpt-5", input: 40, output: 10, cacheRead: 0, costUsd: 0.25 },
    { model: "gpt-5-mini", input: 60, output: 20, cacheRead: 50, costUsd: 0.25 },
    { model: "gpt-5-nano", input: 7, output: 2 },
  ]);
});

test("a parent makes a subagent, a sequel or a fresh start", () => {
  const { h2, h3, h4 } = readFixture();
  expect([h2, h3, h4].map(({ known }) => [known.parentId, known.forkedFrom])).toEqual([
    ["h1", undefined],
    [undefined, "h1"],
    [undefined, undefined],
  ]);
  expect(h3.entries.map(({ inherited }) => inherited)).toEqual([true, true, undefined, undefined]);
});

test.each([
  ["[System note: The turn before was cut off.]\n\nFire it", "Fire it"],
  ["Fire it\n\n<memory-context>\nold facts\n</memory-context>", "Fire it"],
  ["Fire it\n\n[Your active task list was preserved across context compression]\n- [ ] 1", "Fire it"],
  [
    '[IMPORTANT: The user has invoked the "/a /b" skill bundle, x]\nUser instruction: go\n\n[Loaded as part of the x]',
    "/a /b go",
  ],
  ["[CONTEXT SUMMARY]: old\n--- END OF CONTEXT SUMMARY — see below ---\n\nFire it", "Fire it"],
  ["[PRIOR CONTEXT — kept]\nFire it\n[END OF PRIOR CONTEXT — SUMMARY]\nold", "Fire it"],
  ["[OUT-OF-BAND USER MESSAGE — now]\nFire it\n[/OUT-OF-BAND USER MESSAGE]", "Fire it"],
  ["[System note: Go on.]\nFire [a]\nand [b]\nnow", "Fire [a]\nand [b]\nnow"],
  ["[System: Your previous response was truncated]", ""],
])("of %j, the person typed %j", (said, typed) => {
  expect(findTypedText(splitSummary(said, false).own)).toBe(typed);
});

test("text without Hermes's markers is typed as it stands", () => {
  const isKept = (said) => findTypedText(splitSummary(said, false).own) === said.trim();
  fc.assert(fc.property(fc.string(), isKept), { seed: 17 });
});

test("content with images is stored as JSON", () => {
  const content = `\0json:${JSON.stringify([{ type: "text", text: "This crack" }, { type: "image_url" }])}`;
  expect(readHermesContent({ content })).toEqual({ said: "This crack", images: 1 });
});

test("each profile is read, and resumed in its own home", async () => {
  const home = makeHome({ fixture: "hermes" });
  cpSync(`${home.path}/.hermes/state.db`, `${home.folder(".hermes/profiles/work")}/state.db`);
  home.write(".hermes/active_profile", "work\n");
  const rows = await home.json(["log", "-a", "-o", "id,resume_cmd"]);
  const commands = rows.filter(({ id }) => id === "h4").map(({ resume_cmd }) => resume_cmd.replaceAll("'", ""));
  expect(commands).toHaveLength(2);
  expect(commands).toContainEqual(expect.stringMatching(/&& hermes --profile default --resume h4$/));
  expect(commands).toContainEqual(expect.stringMatching(/HERMES_HOME=\S+\/profiles\/work hermes --resume h4$/));
});
