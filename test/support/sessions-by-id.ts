import { readRoot } from "./recording.ts";

/** The readings of all an agent's roots in a home folder, by id. No id may come twice. */
export function readAgent(agent, { host }) {
  const readings = agent.roots(host).flatMap((root) => readRoot(agent, root, host));
  const byId = Object.fromEntries(readings.map((reading) => [reading.known.id, reading]));
  if (Object.keys(byId).length !== readings.length) throw new Error("a session is listed twice");
  return byId;
}
