/** A real tmux server, and stand-ins for agents that run in it. */
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { openPty } from "./pty.ts";

export const TMUX = ["/usr/bin/tmux", "/usr/local/bin/tmux", "/opt/homebrew/bin/tmux"].find(existsSync);
export const FLOCK = ["/usr/bin/flock"].find(existsSync);

/** Starts a server of this test's own, with its socket in the temporary home and one session, `work`. */
export async function startTmux(home, name = "socket") {
  if (!existsSync(join(home.path, "bin/tmux"))) symlinkSync(TMUX, join(home.path, "bin/tmux"));
  const socket = join(home.path, name);
  const options = { env: { ...home.env, SHELL: "/bin/sh", UNSET: "the server's" }, extendEnv: false, cwd: home.path };
  const tmux = async (...args) => (await execa(TMUX, ["-u", "-S", socket, "-f", "/dev/null", ...args], options)).stdout;
  await tmux("new-session", "-d", "-s", "work", "/bin/cat", ";", "set", "-g", "remain-on-exit", "on");
  onTestFinished(() => tmux("kill-server"));
  const env = { TMUX: `${socket},0,0` };
  return {
    tmux,
    env,
    host: { ...home.host, env: { ...home.env, ...env } },
    /** Runs a command in a new window, and returns its pane and process. */
    async openWindow(cwd, ...command) {
      const created = await tmux("new-window", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "-c", cwd, ...command);
      const [pane, pid] = created.split(" ");
      return { pane, pid: Number(pid) };
    },
    /** Attaches a terminal to the server. */
    async attach() {
      const pty = openPty(home, [], { shell: `exec tmux -u -S '${socket}' attach`, columns: 140 });
      await pty.waitFor("[work]");
      return pty;
    },
  };
}

/** Starts a stand-in for Codex's background server, which holds the locks of these sessions. */
export async function startCodexServer(home, ids) {
  const locks = ids.map((id) => home.write(`.codex/thread-writer-locks/${id}.lock`, ""));
  const command = [...locks.flatMap((lock) => [FLOCK, "--no-fork", lock]), "/bin/sh", "-c", "echo held; read end"];
  const server = execa(command[0], command.slice(1), { reject: false });
  const kill = async () => void (await Promise.all([server, server.kill("SIGKILL")]));
  onTestFinished(kill);
  home.write(".codex/app-server-daemon/daemon.pid", JSON.stringify({ pid: server.pid }));
  await new Promise((resolve) => server.stdout.once("data", resolve));
  return { kill };
}
