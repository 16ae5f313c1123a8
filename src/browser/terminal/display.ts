import { closeSync } from "node:fs";
import { isatty, WriteStream } from "node:tty";
import type { Host } from "../../config/host.ts";
import { openTerminalDevice } from "../../system/terminal-device.ts";
import type { Size } from "../../view/input.ts";

/** Returns stdout if it is a terminal, and otherwise opens the controlling terminal, if there is one. */
export function openDisplay(host: Host): WriteStream | undefined {
  if (process.stdout.isTTY) return process.stdout;
  const fd = openTerminalDevice("output", host);
  return fd === undefined ? undefined : new WriteStream(fd);
}

/** Node keeps only stdout's size current, misses changes while suspended, and has no public way to ask again. */
export function measureDisplay(display: WriteStream): Size {
  if ("_refreshSize" in display && typeof display._refreshSize === "function") display._refreshSize();
  // A serial line or a container's new terminal has a size of 0.
  return { columns: display.columns || 80, rows: display.rows || 24 };
}

const STANDARD_TERMINALS = [0, 1, 2].filter(isatty);

/** As it exits, Node restores the settings of each open standard stream, and aborts if their terminal has gone. */
export function closeDeadStreams(): void {
  for (const fd of STANDARD_TERMINALS) if (!isatty(fd)) closeSync(fd);
}
