import { expect, test } from "vitest";
import { bash, CWD, edit, prompt, reply, tool } from "../../support/claude-rows.ts";
import { writeSessions } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

test("the context of a long turn has its prompt, its checklist and every changed file", async () => {
  const home = makeHome();
  writeSessions(home, [
    [
      prompt("Start the port"),
      reply("Begun."),
      prompt("Finish the port"),
      tool("TodoWrite", { todos: [{ content: "Update the manual", status: "pending" }] }),
      edit(`${CWD}/early.ts`, "a", "b"),
      bash("echo x > shell.txt"),
      bash("npm test", "1 failed", { exitCode: 1 }),
      ...Array.from({ length: 400 }, (_, n) => bash(`ls ${n}`, "x")),
      edit(`${CWD}/late.ts`, "a", "b"),
      reply("That is all for now."),
    ],
  ]);
  const { recent, markdown } = JSON.parse((await home.run(["context", "-d", CWD, "--json"])).stdout);
  expect(markdown).toContain("Last asked: Finish the port");
  expect(markdown).toContain("- To do: Update the manual\n- Failed when last run: npm test");
  expect(markdown).toContain("Changed: `early.ts`, `late.ts`, `shell.txt`");
  expect(recent[0].files[0]).toEqual({ file: `${CWD}/early.ts`, kind: "update", added: 1, removed: 1 });
});

test("the context of a long session leaves out the files of a rewound turn", async () => {
  const home = makeHome();
  writeSessions(home, [
    [
      prompt("Start the port"),
      reply("Begun.", { uuid: "fork" }),
      prompt("Try it one way"),
      edit(`${CWD}/undone.ts`, "a", "b"),
      edit(`${CWD}/redone.ts`, "a", "b"),
      reply("Tried."),
      prompt("Try it another way", { parentUuid: "fork" }),
      edit(`${CWD}/redone.ts`, "a", "c"),
      ...Array.from({ length: 400 }, (_, n) => bash(`ls ${n}`, "x")),
      reply("Done."),
    ],
  ]);
  const { recent } = JSON.parse((await home.run(["context", "-d", CWD, "--json"])).stdout);
  expect(recent[0].files.map(({ file }) => file)).toEqual([`${CWD}/redone.ts`]);
});

test("the context of a long session has a checklist that an ordinary call carried", async () => {
  const home = makeHome();
  const read = (n, more = {}) => [
    {
      role: "assistant",
      content: [{ type: "tool_use", id: `c${n}`, name: "read_file", input: { path: "a", ...more } }],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: `c${n}`, content: "x" }] },
  ];
  const task = `<task>\nPort it\n</task>\n<environment_details>\n# Current Working Directory (${CWD}) Files\n</environment_details>`;
  const messages = [
    { role: "user", content: [{ type: "text", text: task }] },
    ...read(0, { task_progress: "- [x] Read the code\n- [ ] Update the manual" }),
    ...Array.from({ length: 300 }, (_, n) => read(n + 1)).flat(),
  ];
  const folder = ".cline/data/tasks/1772359200000";
  home.write(`${folder}/api_conversation_history.json`, JSON.stringify(messages));
  home.write(
    `${folder}/ui_messages.json`,
    JSON.stringify([{ ts: 1772359200000, type: "say", say: "task", text: "Port it" }]),
  );
  expect((await home.run(["context", "-d", CWD, "--full"])).stdout).toContain("To do: Update the manual");
  expect((await home.run(["context", "-d", CWD])).stdout).toContain("To do: Update the manual");
});
