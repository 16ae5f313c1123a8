import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { callingAgent } from "../agents/caller.ts";
import { ancestors } from "../agents/shared/ancestors.ts";
import type { Host } from "../config/host.ts";
import { type Service, serverFor } from "./server.ts";

/** Serves the one client that started the process, until that closes its end or `stopped` settles. */
export async function overStdio(service: Service, { env, platform }: Host, stopped: Promise<unknown>): Promise<void> {
  let known: { id: string | undefined } | undefined;
  const starter = () => {
    known ??= { id: callingAgent(env, ancestors(platform), () => [])?.id };
    return known.id;
  };
  const handle = serveStdio(() => serverFor({ ...service, starter }), {
    onerror: (error) => service.log(error.message),
  });
  // The transport pauses the input when it gives up on it, as after a message that is too large.
  const ended = new Promise((resolve) =>
    process.stdin.once("end", resolve).once("close", resolve).once("pause", resolve),
  );
  await Promise.race([ended, stopped]);
  await handle.close();
}
