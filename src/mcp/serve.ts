/** `ah mcp`: checks how it was started, and serves until it is done. */
import { parseAgentId } from "../agents/roots.ts";
import { type AnyValues, checkValues, toFlag } from "../command/options.ts";
import type { Context } from "../config/context.ts";
import { createTimeFilter } from "../history/scope.ts";
import { UserError } from "../model/user-error.ts";
import { CallQueue } from "./call-queue.ts";
import { DEFAULT_PORT, STARTUP } from "./declaration.ts";
import { createTools } from "./tools.ts";

export async function serveMcp(
  values: AnyValues,
  { host, settings }: Context,
  { version, log }: Readonly<{ version: string; log(text: string): void }>,
): Promise<number> {
  checkValues(STARTUP, values);
  const { http, port, idle_exit, no_redact, ...scope } = values;
  for (const [name, value] of Object.entries({ port, idle_exit }))
    if (!http && value !== undefined) throw new UserError(`${toFlag(name)} needs --http.`);
  createTimeFilter(scope, Date.now());
  for (const name of scope.agent ?? []) parseAgentId(name, settings);
  for (const warning of settings.warnings) log(warning);

  // A shared server's own folder says nothing about where its clients work.
  const defaults = http && scope.dir === undefined ? { ...scope, all: true } : scope;
  const calls = new CallQueue({ host, defaults, masked: !no_redact });
  // A folder that the person named wins over the client's roots.
  const cwd = http || scope.dir !== undefined ? undefined : host.cwd;
  const service = { version, cwd, tools: createTools(defaults), calls, shared: http === true, log };
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  try {
    if (http) {
      const listening = { port: port ?? DEFAULT_PORT, idleSeconds: idle_exit, onReady: () => calls.prepare() };
      await (await import("./http.ts")).serveOverHttp(service, host, stopped, listening);
    } else {
      const served = (await import("./server.ts")).serveOverStdio(service, stopped);
      calls.prepare();
      await served;
    }
  } finally {
    calls.close();
  }
  return 0;
}
