import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../../config/host.ts";
import type { Agent } from "../agent.ts";

/** For an agent whose whole history is in one folder under the home, which one variable can override. */
export function defineMovableHome(variable: string, folder: string): Pick<Agent, "variables" | "roots" | "profile"> {
  const getDefaultFolder = (host: Host) => join(host.home, folder);
  return {
    variables: [variable],
    roots: (host) => {
      const moved = host.env[variable];
      return [moved ? expandPath(moved, host) : getDefaultFolder(host)];
    },
    profile: (root, host) => {
      if (root !== getDefaultFolder(host)) return { [variable]: root };
      const moved = host.env[variable];
      // Setting the variable to the standard folder is not the same as leaving it unset: other files move with it.
      return moved && expandPath(moved, host) !== root ? { [variable]: null } : {};
    },
  };
}

/** For an agent whose variable overrides the user's home, in which its folder has a fixed name. */
export function defineHomeOverride(
  variable: string,
  name: string,
): Required<Pick<Agent, "variables" | "roots" | "profile">> {
  const findHome = (host: Host) => expandPath(host.env[variable] || host.home, host);
  return {
    variables: [variable],
    roots: (host) => [join(findHome(host), name)],
    profile: (root, host) => {
      if (basename(root) !== name) return {};
      if (dirname(root) !== host.home) return { [variable]: dirname(root) };
      return findHome(host) === host.home ? {} : { [variable]: null };
    },
  };
}
