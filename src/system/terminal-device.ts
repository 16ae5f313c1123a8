import { execFileSync } from "node:child_process";
import { constants, fstatSync, openSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import type { Host } from "../config/host.ts";
import { attempt } from "../model/attempt.ts";

type Side = "input" | "output";

const CONSOLE = { input: "\\\\.\\CONIN$", output: "\\\\.\\CONOUT$" };
const TERMINAL_ALIAS = "/dev/tty";

const tryOpen = (path: string) => attempt(() => openSync(path, constants.O_RDWR | constants.O_NOCTTY));

/** Opens the terminal itself, even if the standard streams are redirected. Returns undefined without a terminal. */
export function openTerminalDevice(side: Side, host: Host): number | undefined {
  return tryOpen(host.platform === "win32" ? CONSOLE[side] : TERMINAL_ALIAS);
}

/** Returns the path of the controlling terminal, such as `/dev/ttys003`. Without one, `ps` prints question marks. */
function findTerminalPath(): string | undefined {
  const args = ["-o", "tty=", "-p", String(process.pid)];
  const output = attempt(() => execFileSync("/bin/ps", args, { stdio: ["ignore", "pipe", "ignore"] }));
  const name = output?.toString().trim() ?? "";
  return /^\w[\w/]*$/.test(name) ? `/dev/${name}` : undefined;
}

function isTerminalAlias(fd: number): boolean {
  return fstatSync(fd).rdev === statSync(TERMINAL_ALIAS, { throwIfNoEntry: false })?.rdev;
}

/**
 * Opens the terminal for another program, unless that can inherit our own stream. It opens the real device, because
 * kqueue on macOS refuses a descriptor of `/dev/tty`, and a program that waits for keys then fails with EINVAL.
 */
export function openTerminalForChild(side: Side, host: Host): number | undefined {
  const own = side === "input" ? 0 : 1;
  if (host.platform === "win32") return isatty(own) ? undefined : openTerminalDevice(side, host);
  if (isatty(own) && !isTerminalAlias(own)) return undefined;
  const path = findTerminalPath();
  // After `su`, the device belongs to another user, and only the alias can be opened.
  return (path === undefined ? undefined : tryOpen(path)) ?? openTerminalDevice(side, host);
}
