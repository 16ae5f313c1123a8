import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { browse, makeBrowserHistory } from "../support/browser.ts";
import {
  bash,
  edit,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  sessionId,
  tool,
  writeSession,
} from "../support/claude-rows.ts";
import { KEYS } from "../support/pty.ts";

const todo = (content, status) => ({ content, status, activeForm: content });

test("the tabs show what a session and its subagent did, lead to the transcript, and keep up", async () => {
  const home = makeBrowserHistory();
  const where = { id: sessionId(7), cwd: home.shop, at: "2026-03-06T10:00:00Z" };
  const rows = linkRows(
    [
      prompt("Add coupons"),
      tool("ExitPlanMode", { plan: "# Coupons\n\nChange cart.ts and schema.sql." }),
      tool("TodoWrite", { todos: [todo("Change the cart", "completed"), todo("Migrate", "pending")] }),
      edit(`${home.shop}/cart.ts`, "price", "price - coupon"),
      edit(`${home.shop}/locked.ts`, "a", "b", { failed: true }),
      bash("npm test", "coupon is not defined", { exitCode: 1 }),
      tool("Agent", { description: "Tidy up", prompt: "Tidy up" }, "Done", { toolUseResult: { agentId: "a1" } }),
      reply("The cart takes coupons."),
      prompt("Ship it"),
      bash("git push"),
    ],
    where,
  );
  const tidying = [prompt("Tidy up"), edit(`${home.shop}/util.ts`, "var", "let"), bash("npm run lint", "all tidy")];
  writeSession(home, [...tidying, reply("Done")], { ...where, agentId: "a1", at: "2026-03-06T10:00:11Z" });
  home.write(getSessionFile(where), rows.slice(0, -3));
  const pty = await browse(home, { ready: "3 here, 1 elsewhere" });

  pty.type(`${KEYS.ctrl("x")}l`);
  await pty.waitFor(/2 files changed +\+2 -2 · edits left out: 1 failed.*M cart\.ts.*M util\.ts.*\+price - coupon/s);
  expect(pty.screen()).not.toContain("locked.ts");
  pty.type("4");
  await pty.waitFor(/1 of 2 done.*\[ \] Migrate.*changed +cart\.ts.*untouched +schema\.sql.*not in plan +util\.ts/s);
  pty.type("5");
  await pty.waitFor(/stopped with work left.*tokens +70\sin · 35\sout.*To do: Migrate.*The cart takes coupons/s);
  pty.type("G");
  await pty.waitFor(/Subagents.*Tidy up/s);
  pty.type("3");
  await pty.waitFor(/2 commands +1 failed.*✗ npm test.*coupon is not defined.*agent Tidy up.*✓ npm run lint/s);
  pty.type("Go");
  await pty.waitFor(/subagent · Tidy up.*▌ +run +npm run lint.*all tidy/s);
  pty.type("q");
  await pty.waitFor(/❯ +✓ npm run lint/);
  home.append(getSessionFile(where), rows.slice(-3));
  await pty.waitFor(/you Ship it.*❯ +✓ git push/s);
  pty.type("JJ");
  await pty.waitFor(/Login should expire.*No commands/s);
}, 60_000);

test("the changes tab steps through a file's versions, and saves one only if it is exact and the name is free", async () => {
  const home = makeBrowserHistory();
  const path = `${home.shop}/cart.ts`;
  const rows = [
    ...[prompt("Write the cart"), tool("Write", { file_path: path, content: "one\r\ntwo\r\n" })],
    ...[prompt("Rename it"), edit(path, "one", "first"), bash("git stash"), edit(path, "two", "second")],
  ];
  writeSession(home, rows, { id: sessionId(7), cwd: home.shop, at: "2026-03-06T10:00:00Z" });
  const taken = home.write("taken.ts", "");
  const pty = await browse(home, { ready: "3 here, 1 elsewhere" });

  pty.type(`${KEYS.ctrl("x")}l,s`);
  await pty.waitFor(/version 3 of 3.*not exact: a command.*cannot be copied or saved/s);
  pty.type(",");
  await pty.waitFor(/version 2 of 3.*Rename it.*Since version 1.*\+first.*The whole file.*first.*two/s);
  pty.type(`,s${KEYS.ctrl("u")}${taken}\r`);
  await pty.waitFor(/Save version 1.*exists\s+already/s);
  pty.type(".old\r");
  await pty.waitFor("Saved to");
  expect(readFileSync(`${taken}.old`, "utf8")).toBe("one\r\ntwo\r\n");
  pty.type("q");
  await pty.waitFor(/1 file changed.*❯ +A cart\.ts/s);
}, 60_000);
