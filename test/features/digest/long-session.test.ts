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
      ...Array.from({ length: 400 }, (_, n) => bash(`ls ${n}`, "x")),
      edit(`${CWD}/late.ts`, "a", "b"),
      bash("npm test", "1 failed", { exitCode: 1 }),
      reply("That is all for now."),
    ],
  ]);
  const { recent, markdown } = JSON.parse((await home.run(["context", "-d", CWD, "--json"])).stdout);
  expect(markdown).toContain("Last asked: Finish the port");
  expect(markdown).toContain("- To do: Update the manual\n- Failed when last run: npm test");
  expect(markdown).toContain("Changed: `late.ts`, `early.ts`");
  expect(recent[0].files[1]).toEqual({ file: `${CWD}/early.ts`, kind: null, added: null, removed: null });
});
