import { describe, expect, test, vi } from "vitest";
import { addTerminals, listCodexLiveSessions } from "../../src/agents/codex/live.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { browse, makeBrowserHistory, readProgramCalls } from "../support/browser.ts";
import { sessionId } from "../support/claude-rows.ts";
import { CODEX_ID, call, prompt, started, turn, writeCodex } from "../support/codex-rows.ts";
import { AH, makeHome } from "../support/home.ts";
import { inHours, writeOutOfQuota } from "../support/limits.ts";
import { KEYS } from "../support/pty.ts";
import { FLOCK, startCodexServer, startTmux, TMUX } from "../support/tmux-server.ts";

/** The record names a pane, as Claude Code's does, but that says nothing about the server. */
const markOpen = (home, pid, number = 1) =>
  home.write(
    `.claude/sessions/${pid}.json`,
    JSON.stringify({ pid, sessionId: sessionId(number), status: "idle", tmux: "work:@1.%1" }),
  );

describe.runIf(TMUX)("Enter on a live session", () => {
  test.each(["popup", "popup with a shell", "pane"])("goes to its pane from a %s", async (place) => {
    const home = makeBrowserHistory();
    const { tmux, openWindow, attach } = await startTmux(home);
    const agent = await openWindow(home.shop, "/bin/sh", "-c", "echo THE AGENT; read end");
    markOpen(home, agent.pid);
    const pty = await attach();
    const command = `${process.execPath} ${AH} red`;
    const popup = ["display-popup", "-E", "-w", "130", "-h", "28"];
    const opened =
      place === "pane"
        ? tmux("new-window", command)
        : tmux(...popup, place === "popup" ? command : `${command}; read end`).catch(() => {});
    await pty.waitFor("Enter goes to its tmux pane, work:1.0");
    pty.type(KEYS.enter);
    await pty.waitFor((screen) => screen.includes("THE AGENT") && !/Enter|│/.test(screen));
    await opened;
    expect(await tmux("display", "-p", "#{pane_id}")).toBe(agent.pane);
    if (place === "pane") expect(await tmux("capture-pane", "-p", "-t", "work:2")).toContain("Enter go to it");
    expect(readProgramCalls(home)).toEqual([]);
  });

  test("goes to its pane although it is out of quota, and names the key for a handoff", async () => {
    const home = makeBrowserHistory();
    const { tmux, openWindow, attach } = await startTmux(home);
    writeOutOfQuota(home, inHours(2), { id: sessionId(3), cwd: home.shop });
    markOpen(home, (await openWindow(home.shop, "/bin/sh", "-c", "echo THE AGENT; read end")).pid, 3);
    const pty = await attach();
    await tmux("new-window", `${process.execPath} ${AH}`);
    await pty.waitFor(/Enter goes to its tmux pane, work:1\.0\. \^X \w offers another agent/);
    pty.type(KEYS.enter);
    await pty.waitFor("THE AGENT");
  });

  test("ends ah --print, which then prints nothing", async () => {
    const home = makeBrowserHistory();
    const { tmux, openWindow, attach } = await startTmux(home);
    markOpen(home, (await openWindow(home.shop, "/bin/sh", "-c", "echo THE AGENT; read end")).pid);
    const pty = await attach();
    await tmux("new-window", `printed=$(${process.execPath} ${AH} --print red); echo "ended $? [$printed]"; read end`);
    await pty.waitFor("Enter goes to its tmux pane");
    pty.type(KEYS.enter);
    await pty.waitFor("THE AGENT");
    await vi.waitFor(
      async () => expect(await tmux("capture-pane", "-p", "-t", "work:2")).toContain("ended 0 []"),
      30_000,
    );
  });

  test("asks if it runs in another server, whose pane has the same id", async () => {
    const home = makeBrowserHistory();
    const [ours, other] = [await startTmux(home), await startTmux(home, "other")];
    await ours.openWindow(home.shop, "/bin/cat", "-");
    markOpen(home, (await other.openWindow(home.shop, "/bin/cat", "-")).pid);
    const pty = await browse(home, { env: ours.env, args: ["red"], ready: "Enter runs" });
    pty.type(KEYS.enter);
    await pty.waitFor("already running");
    expect(pty.screen()).not.toContain("tmux pane");
  });
});

const OTHER = "019b0000-0000-7000-8000-000000000002";
const LONG = "a very long name | that goes on and on and on for ever";

describe.runIf(TMUX && FLOCK)("a Codex terminal", () => {
  async function openCodex(home, server, { title, args = [], folder = "app" }) {
    home.program("codex", `process.stdout.write("\\x1b]2;" + process.env.TITLE + "\\x07"); process.stdin.resume()`);
    const { pane } = await server.openWindow(home.folder(folder), "/usr/bin/env", `TITLE=${title}`, "codex", ...args);
    await vi.waitFor(async () => expect(await server.tmux("display", "-p", "-t", pane, "#T")).toBe(title), 30_000);
    return pane;
  }

  test.each([
    { name: "its name", names: ["One", "Two"], title: "Two | app", shows: OTHER },
    { name: "a name behind a spinner", names: ["One", "Two"], title: "⠹ One | app", shows: CODEX_ID },
    { name: "a cut name", names: [LONG, "Two"], title: `${LONG.slice(0, 45)}... | app`, shows: CODEX_ID },
    { name: "no name yet", names: [undefined, "Two"], title: "[ . ] Action Required | app", shows: CODEX_ID },
    { name: "a shared name", names: ["One", "One"], title: "One | app", shows: undefined },
    {
      name: "a shared name and an id",
      names: ["One", "One"],
      title: "One | app",
      args: ["resume", OTHER],
      shows: OTHER,
    },
    { name: "a shared name in two folders", names: ["One", "One"], title: "One | app", away: true, shows: CODEX_ID },
    {
      name: "a name that outdates its id",
      names: ["One", "Two"],
      title: "One | app",
      args: ["resume", OTHER],
      shows: CODEX_ID,
    },
    { name: "a custom title and an id", names: ["One", "Two"], title: "mine", args: ["resume", OTHER], shows: OTHER },
    { name: "a custom title", names: ["One", "Two"], title: "mine", shows: undefined },
  ])("with $name shows $shows", async ({ names, shows, away, ...terminal }) => {
    const home = makeHome();
    const ids = [CODEX_ID, OTHER];
    for (const id of ids)
      writeCodex(home, turn("Hi", "Hello"), { id, cwd: home.folder(away && id === OTHER ? "away" : "app") });
    home.write(
      ".codex/session_index.jsonl",
      ids.map((id, index) => ({ id, thread_name: names[index] })),
    );
    await startCodexServer(home, ids);
    await openCodex(home, await startTmux(home), terminal);
    const place = [home.folder(".codex"), new TrackedFs(), home.host];
    const live = addTerminals(listCodexLiveSessions(...place), ...place);
    expect(live).toHaveLength(2);
    expect(live.filter((each) => each.terminal).map(({ id }) => id)).toEqual(shows ? [shows] : []);
  });

  test("shows an approval in its title alone, which the browser and ah status follow", async () => {
    const home = makeHome();
    const rows = [started(), prompt("Clean up"), call("c1", "exec_command", { cmd: "rm -r build" })];
    writeCodex(home, rows, { cwd: home.folder("app") });
    home.write(".codex/session_index.jsonl", [{ id: CODEX_ID, thread_name: "Clean up" }]);
    await startCodexServer(home, [CODEX_ID]);
    const server = await startTmux(home);
    const pane = await openCodex(home, server, { title: "⠹ Clean up | app" });
    const pty = await browse(home, { env: server.env, ready: "1 working" });
    await pty.waitFor("Enter goes to its tmux pane, work:1.0");

    await server.tmux("select-pane", "-t", pane, "-T", "[ ! ] Action Required | Clean up | app");
    await pty.waitFor("1 waiting");
    expect(await home.json(["status"])).toMatchObject([{ id: CODEX_ID, state: "approval" }]);
    await server.tmux("select-pane", "-t", pane, "-T", "⠹ Clean up | app");
    await pty.waitFor("1 working");
  });
});
