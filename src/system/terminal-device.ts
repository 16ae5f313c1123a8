import { openSync } from "node:fs";
import type { Host } from "../config/host.ts";

const CONSOLE = { input: "\\\\.\\CONIN$", output: "\\\\.\\CONOUT$" };

/** A new descriptor for the terminal itself, whatever the standard streams lead to. Undefined without a terminal. */
export function openTerminalDevice(side: "input" | "output", host: Host): number | undefined {
  try {
    return openSync(host.platform === "win32" ? CONSOLE[side] : "/dev/tty", "r+");
  } catch {
    return undefined;
  }
}
