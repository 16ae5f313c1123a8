import type { InstructionScope } from "../agent.ts";

/**
 * An agent that also reads another agent's files lists them only if it has been used here. Otherwise every user would
 * see them twice.
 */
export function isInUse({ homes, disk }: InstructionScope): boolean {
  return homes.some((home) => disk.list(home).length > 0);
}
