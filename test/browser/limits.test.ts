import { expect, test } from "vitest";
import { renderLimits } from "../../src/view/list/limit-cells.ts";
import { browse, makeBrowserHistory, readProgramCalls } from "../support/browser.ts";
import { sessionId } from "../support/claude-rows.ts";
import { getRolloutPath, rollout } from "../support/codex-rows.ts";
import { inHours, rateLimits, toClock, writeOutOfQuota } from "../support/limits.ts";
import { KEYS } from "../support/pty.ts";

test("a limit is loud only when it is high, and goes when it resets", () => {
  const listRoles = (usedPercent, now) =>
    renderLimits([{ name: "codex", minutes: 300, usedPercent, resetsAt: 10 }], now).long.map(({ style }) => style.role);
  expect([listRoles(79, 0), listRoles(80, 0), listRoles(100, 0), listRoles(100, 10)]).toEqual([
    ["muted"],
    ["warning"],
    ["stopped"],
    [],
  ]);
});

test("the top line follows Codex's limits", async () => {
  const home = makeBrowserHistory();
  const pty = await browse(home, { columns: 140 });
  const until = inHours(2);
  home.append(getRolloutPath(), rollout([rateLimits([91, until], [7, inHours(70)])], { at: inHours(0), ordinal: 99 }));
  await pty.waitFor(new RegExp(`^.*codex 5h 91%, resets (\\w+ )?${toClock(until)} · week 7%`));
});

async function askAboutQuota() {
  const home = makeBrowserHistory();
  writeOutOfQuota(home, inHours(2), { id: sessionId(3), cwd: home.shop });
  const pty = await browse(home, { ready: "Enter offers another agent" });
  await pty.waitFor(/Port the parser.*\n. +out of quota until/);
  await pty.waitFor("! ran out of quota until");
  expect(pty.screen()).toContain("Enter options");
  pty.type(KEYS.enter);
  await pty.waitFor("Resume anyway");
  return { home, pty };
}

test("Enter on a session that is out of quota leads to another agent", async () => {
  const { home, pty } = await askAboutQuota();
  for (const next of ["Hand off Port the parser", "Hand off to Codex"]) {
    pty.type(KEYS.enter);
    await pty.waitFor(next);
  }
  pty.type(KEYS.enter);
  await pty.exited;
  expect(readProgramCalls(home).at(-1)).toMatchObject({ program: "codex", cwd: home.shop });
});

test("it can be resumed anyway", async () => {
  const { home, pty } = await askAboutQuota();
  pty.type("2");
  await pty.waitFor(() => readProgramCalls(home).length > 0);
  expect(readProgramCalls(home)).toMatchObject([{ args: ["--resume", sessionId(3)] }]);
});
