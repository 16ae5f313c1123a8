import type { Place } from "../agent.ts";

/** An agent that also reads another's files claims them only if it has been used here, or everyone would see them twice. */
export function isInUse({ homes, disk }: Place): boolean {
  return homes.some((home) => disk.list(home).length > 0);
}
