/** What the two ways into the command line, dispatch.ts and quick.ts, have in common. */
import type { Host } from "../config/host.ts";
import { UserError } from "../model/user-error.ts";
import { endQuietlyOnClosedPipe, warn } from "./streams.ts";
import { UsageError } from "./values.ts";

/** `onRun` is told which kind of run this is. */
export type StartOptions = Readonly<{ host: Host; version: string; onRun(name: string): void }>;

export async function withExitStatus(args: readonly string[], work: () => Promise<number>): Promise<void> {
  endQuietlyOnClosedPipe();
  try {
    process.exitCode = await work();
  } catch (error) {
    const unforeseen =
      error instanceof Error && args.includes("--debug") ? error.stack : `${error}. --debug shows where.`;
    warn(error instanceof UserError ? error.message : `ah failed: ${unforeseen}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
