/** The messages between the server and its query worker. */
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Host } from "../config/host.ts";
import type { Scope } from "../history/scope.ts";
import { clipMiddle } from "../insights/budget.ts";

/** The options that the server was started with. */
export type McpSetup = Readonly<{ host: Host; defaults: Scope; masked: boolean }>;

/** `folder` is the client's workspace, which takes the place of the server's own folder. */
export type McpCall = Readonly<{ name: string; args: Record<string, unknown>; caller?: ToolCaller; folder?: string }>;

/** These follow the `McpSetup`, which is the first message. `indexed` says that the requested indexing has ended or failed. */
export type ToQueryWorker = Readonly<{ type: "call"; call: McpCall }> | Readonly<{ type: "indexed" }>;

/** `behind` asks for indexing in the background. `read`: the index has sessions that the vault may lack. */
export type FromQueryWorker =
  Readonly<{ type: "result"; result: CallToolResult }> | Readonly<{ type: "behind" }> | Readonly<{ type: "read" }>;

/** What the client reported about itself. `shared` means that it did not start the server. */
export type ToolCaller = Readonly<{ sessionId?: string; shared?: boolean }>;

export const MESSAGE_LENGTH = 2000;

export const toToolError = (text: string): CallToolResult => ({
  content: [{ type: "text", text: clipMiddle(text, MESSAGE_LENGTH) }],
  isError: true,
});
