import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpServer, type McpService } from "./server.ts";

/** Serves the one client that started the process, until that closes its end or `stopped` settles. */
export async function serveOverStdio(service: McpService, stopped: Promise<unknown>): Promise<void> {
  const handle = serveStdio(() => createMcpServer(service), {
    onerror: (error) => service.log(error.message),
  });
  // The transport pauses the input when it gives up on it, as after a message that is too large.
  const ended = new Promise((resolve) =>
    process.stdin.once("end", resolve).once("close", resolve).once("pause", resolve),
  );
  await Promise.race([ended, stopped]);
  await handle.close();
}
