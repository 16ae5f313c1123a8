/** One server for many clients, on the loopback address. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest, type McpServerFactory, type Server } from "@modelcontextprotocol/server";
import type { Host } from "../config/host.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { createMcpServer, type McpService } from "./server.ts";
import { getTokenPath, hasBearerToken, loadToken } from "./token.ts";

const ADDRESS = "127.0.0.1";
const PATH = "/mcp";
const CLIENT = "mcp-session-id";

/**
 * Each request has a server of its own. In the 2025 revisions a cancellation is another request, so it finds its call
 * here, by the id that the client was given and the call's own.
 */
function createCancellableFactory(service: McpService): McpServerFactory {
  const running = new Map<string, Server>();
  return ({ requestInfo }) => {
    const client = requestInfo?.headers.get(CLIENT);
    if (!client) return createMcpServer(service);
    const toCallKey = (id: unknown) => JSON.stringify([client, id]);
    const server = createMcpServer(service, (id) => {
      running.set(toCallKey(id), server);
      return () => running.delete(toCallKey(id));
    });
    server.setNotificationHandler("notifications/cancelled", ({ params }) =>
      running.get(toCallKey(params.requestId))?.close(),
    );
    return server;
  };
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}): false {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32_000, message } }));
  return false;
}

/** Returns a filter that rejects unauthorized requests. */
function createRequestFilter(token: string): (request: IncomingMessage, response: ServerResponse) => boolean {
  const [hostFits, originFits] = [localhostHostValidation(), localhostOriginValidation()];
  return (request, response) => {
    if (!hostFits(request, response) || !originFits(request, response)) return false;
    if (!hasBearerToken(request.headers.authorization, token))
      return refuse(response, 401, "Send the token as Authorization: Bearer TOKEN.", { "www-authenticate": "Bearer" });
    return request.url?.split("?")[0] === PATH || refuse(response, 404, `The server is at ${PATH}.`);
  };
}

/** `over` resolves after that long without activity. `hold` marks an activity, and returns a function that ends it. */
function createIdleTimer(seconds: number | undefined) {
  let held = 0;
  let timer: NodeJS.Timeout | undefined;
  const over = new Promise<void>((resolve) => {
    if (seconds) timer = setTimeout(() => held === 0 && resolve(), 1000 * seconds).unref();
  });
  const hold = () => {
    held += 1;
    return () => {
      held -= 1;
      timer?.refresh();
    };
  };
  return { over, hold };
}

export type HttpOptions = Readonly<{ port: number; idleSeconds?: number; onReady(): void }>;

export async function serveOverHttp(
  service: McpService,
  host: Host,
  stopped: Promise<unknown>,
  { port, idleSeconds, onReady }: HttpOptions,
): Promise<void> {
  const admits = createRequestFilter(loadToken(getTokenPath(host)));
  const onerror = (error: Error) => service.log(error.message);
  const handler = createMcpHandler(createCancellableFactory(service), { onerror });
  const fetch: typeof handler.fetch = async (request, options) => {
    const isNew = !request.headers.has(CLIENT) && (await isLegacyRequest(request));
    const response = await handler.fetch(request, options);
    if (isNew) response.headers.set(CLIENT, randomUUID());
    return response;
  };
  const handle = toNodeHandler({ fetch }, { onerror });
  const idle = createIdleTimer(idleSeconds);
  const server = createServer((request, response) => {
    if (!admits(request, response)) return;
    response.once("close", idle.hold());
    handle(request, response).catch(onerror);
  });
  await once(server.listen(port, ADDRESS), "listening").catch((error) => {
    const reason = getErrorCode(error) === "EADDRINUSE" ? "it is in use" : describeError(error);
    throw new UserError(`Cannot listen on port ${port}: ${reason}. Choose another with --port.`);
  });
  const url = `http://${ADDRESS}:${(server.address() as AddressInfo).port}${PATH}`;
  service.log(`Serving ${url} to clients that send the token in ${getTokenPath(host)}`);
  onReady();
  await Promise.race([idle.over, stopped]);
  server.close().closeAllConnections();
  await handler.close();
}
