import { join } from "node:path";
import { expandPath, type Host } from "../../config/host.ts";
import type { Agent } from "../agent.ts";

/** For an agent whose whole history lies in one folder under the home, which one variable moves. */
export function movableHome(variable: string, folder: string): Pick<Agent, "variables" | "roots" | "profile"> {
  const standard = (host: Host) => join(host.home, folder);
  return {
    variables: [variable],
    roots: (host) => {
      const moved = host.env[variable];
      return [moved ? expandPath(moved, host) : standard(host)];
    },
    profile: (root, host) => {
      if (root !== standard(host)) return { [variable]: root };
      const moved = host.env[variable];
      // Setting the variable to the standard folder is not the same as leaving it unset: other files move with it.
      return moved && expandPath(moved, host) !== root ? { [variable]: null } : {};
    },
  };
}
