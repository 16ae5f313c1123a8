/** Carries out what an agent's writer describes. */
import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { NewSession } from "../../agents/writer.ts";
import type { Host } from "../../config/host.ts";
import { UNSAFE_ID } from "../../history/launch.ts";
import { attempt } from "../../model/attempt.ts";
import { isWithin } from "../../model/paths.ts";
import { writeAtomically, writeNewFile } from "../../runtime/atomic-write.ts";
import { createTemporaryFolder } from "../../runtime/temporary.ts";
import type { Launch } from "../../system/launch.ts";
import { runQuietly, sendRequest } from "../../system/run.ts";

type Route<Type> = Extract<NewSession, { type: Type }>;

/** The agent's program, with the folder and the profile to run it in. */
export type Program = Omit<Launch, "args">;

function placeFile({ path, contents, companion }: Omit<Route<"file">, "type" | "args">): void {
  const created = mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    if (!writeAtomically(path, contents, { replace: false, locked: false })) throw new Error(`${path} already exists`);
    try {
      if (companion) placeFile(companion);
    } catch (error) {
      rmSync(path);
      throw error;
    }
  } catch (error) {
    for (let folder = dirname(path); created && isWithin(folder, created); folder = dirname(folder))
      attempt(() => rmdirSync(folder));
    throw error;
  }
}

async function runImport(route: Route<"import">, file: string, program: Program, host: Host): Promise<string> {
  const { args, env } = route.command(file);
  const run = (more = {}) => runQuietly({ ...program, args, env: { ...program.env, ...env, ...more } }, host);
  // An import that fails halfway would leave part of a session behind, so it is tried on an empty database first.
  if (route.redirect) route.readId(await run(route.redirect(dirname(file))));
  const id = route.readId(await run());
  if (UNSAFE_ID.test(id)) throw new Error("its import gave no usable id");
  return id;
}

/** The arguments that would open the session, before its id or its file is known. */
export const previewArguments = (route: NewSession) => (route.type === "file" ? route.args : route.args("ID"));

/** Makes the session, and returns the arguments that open it. A file that the agent starts on lasts as long as this process. */
export async function deliverSession(route: NewSession, program: Program, host: Host): Promise<readonly string[]> {
  if (route.type === "file") {
    placeFile(route);
    if (route.finish) await sendRequest(program, route.finish, host);
    return route.args;
  }
  const folder = createTemporaryFolder("ah-transfer-");
  const file = join(folder.path, route.name);
  try {
    writeNewFile(file, route.contents);
    if (route.type === "start") return route.args(file);
    const id = await runImport(route, file, program, host);
    folder.remove();
    return route.args(id);
  } catch (error) {
    folder.remove();
    throw error;
  }
}
