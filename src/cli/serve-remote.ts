/** The server side of `--remote`. It answers requests from standard input until that ends. */

import { createInterface } from "node:readline";
import { parseRemoteRequest } from "../browser/engine/remote-shapes.ts";
import { type Engine, startEngine } from "../browser/engine.ts";
import { SILENT_CALLER } from "../command/command-context.ts";
import { withCommandContext } from "../command/with-context.ts";
import type { Context } from "../config/context.ts";
import { expandPath, type Host } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { locate } from "../features/remote/locate.ts";
import { encodeReplies } from "../features/remote/replies.ts";
import { decodeRemoteMessage, encodeRemoteMessage, PROTOCOL } from "../features/remote/wire.ts";
import { readPlainTranscript } from "../features/sessions/plain-transcript.ts";
import { addTracing } from "../features/why/with-tracing.ts";
import { asRecord, asText, type Json } from "../model/json.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { LOCAL_COMMANDS } from "../registry/commands.ts";
import { writeOut } from "./streams.ts";

/** These commands only read, and only on this machine. */
const SERVED = [...LOCAL_COMMANDS, addTracing(locate)].filter(({ remote }) => remote?.layouts);

const send = (message: Json) => writeOut(encodeRemoteMessage(message));
/** Sends a message without waiting for the pipe to drain. */
const post = (message: Json) => void process.stdout.write(encodeRemoteMessage(message));

async function answerCommand({ name, values, forModel, redact }: Json, context: Context): Promise<void> {
  const command = SERVED.find((each) => each.name === name);
  if (!command) throw new UserError(`${name} cannot be run from another machine.`);
  const caller = { ...SILENT_CALLER, note: (text: string) => post({ type: "note", text }) };
  let sent = 0;
  // An agent on another machine works in none of this one's folders.
  const audience = {
    model: forModel === true ? { folder: null } : undefined,
    redact: typeof redact === "boolean" ? redact : undefined,
  };
  await withCommandContext({ ...context, audience }, caller, async (run) => {
    // After a damaged index the work starts again, and what was sent must not be repeated.
    let made = 0;
    for await (const reply of encodeReplies(await command.run(asRecord(values), { ...run, partial: true }))) {
      if (++made <= sent) continue;
      sent = made;
      await send(reply);
    }
  });
}

/** The person's own folder and time zone decide what `--here` and `today` mean. */
async function createContext(hello: Json, host: Host): Promise<Context> {
  if (hello.protocol !== PROTOCOL) throw new UserError("The two versions of ah cannot work together.");
  if (typeof hello.timeZone === "string") process.env.TZ = hello.timeZone;
  return { host: { ...host, cwd: expandPath(asText(hello.cwd) ?? "~", host) }, settings: await loadSettings(host) };
}

export async function serveRemote(host: Host, version: string): Promise<number> {
  let context: Context | undefined;
  let engine: Engine | undefined;
  const browse = (message: Json, known: Context) => {
    const request = parseRemoteRequest(message.request);
    if (engine || request.type !== "list") return engine?.send(request);
    engine = startEngine(known, request.request);
    engine.listen((reply) => post({ type: "engine", message: reply }));
  };
  post({ type: "hello", protocol: PROTOCOL, version });
  // The other end has gone, and `show --follow` would never notice.
  const lines = createInterface({ input: process.stdin }).once("close", () => {
    engine?.close();
    process.exit(0);
  });
  for await (const line of lines) {
    const message = decodeRemoteMessage(line) ?? {};
    try {
      if (!context) context = await createContext(message, host);
      else if (message.type === "browse") browse(message, context);
      else if (message.type !== "transcript") await answerCommand(message, context);
      else await send({ transcript: await readPlainTranscript(context, asText(message.key) ?? "") });
    } catch (error) {
      await send({ type: "error", text: describeError(error) });
    }
  }
  return 0;
}
