/** The process that keeps the history open and answers queries, so that its parent can kill one that is stuck. */
import type { QueryMode } from "../runtime/child-process.ts";
import { runWorker } from "../runtime/parent-process.ts";

runWorker<QueryMode>({
  mcp: async () => (await import("../mcp/mcp-mode.ts")).runMcpMode(),
  library: async (setup) => (await import("../library/library-mode.ts")).runLibraryMode(JSON.parse(setup)),
});
