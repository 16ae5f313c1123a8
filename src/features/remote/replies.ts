/** Encodes a command's result for another machine, and decodes the one that it sends. */

import type { Look, Result, Row, Value } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { resumeOn } from "../../history/remote-resume.ts";
import { isRecord, type Json, text, texts } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { shellCommand } from "../../system/launch.ts";
import type { Link } from "./link.ts";

export type Data = Extract<Result, { type: "rows" | "bytes" }>;

const PATHS = ["path", "hit_path"];
/** No field is nested this deep. */
const DEEPEST = 8;

export function dataOf(result: Result): Data {
  if (result.type === "rows" || result.type === "bytes") return result;
  throw new UserError("This cannot be done for another machine.");
}

export async function* repliesOf(result: Data): AsyncGenerator<Json> {
  if (result.type === "bytes") {
    yield { type: "bytes" };
    for await (const block of result.blocks) yield { type: "block", block: Buffer.from(block).toString("base64") };
  } else {
    const { rows, whenEmpty: _, ...head } = result;
    yield head;
    for await (const row of rows) yield { type: "row", row };
  }
  yield { type: "end" };
}

function fieldsOf(fields: Json, remote: Remote, depth: number): Row {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, revived(name, value, remote, depth)]));
}

function revived(name: string, value: unknown, remote: Remote, depth: number): Value {
  if (name.endsWith("_at") || name === "latest")
    return typeof value === "string" && Date.parse(value) >= 0 ? new Date(value) : null;
  if (typeof value === "string") return PATHS.includes(name) ? `${remote.name}:${value}` : value;
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (depth === DEEPEST) return null;
  if (Array.isArray(value)) return value.map((item) => revived("", item, remote, depth + 1));
  return isRecord(value) ? fieldsOf(value, remote, depth + 1) : null;
}

/** Converts a row from `remote` for use on this machine. The command that resumes it is never the one that was sent. */
function rowOf(sent: Json, remote: Remote, { platform }: Host): Row {
  const path = text(sent.path);
  const command = sent.resume_cmd && path ? shellCommand(resumeOn(remote, path), platform) : null;
  return { ...fieldsOf(sent, remote, 0), resume_cmd: command, remote: remote.name };
}

/** Reads the answer to one request. Its rows or blocks must be read to their end before the next. */
export async function receiveResult(
  link: Link,
  layouts: readonly Look[],
  host: Host,
  note: (text: string) => void,
): Promise<Data> {
  async function next(): Promise<Json> {
    for (let message = await link.receive(); ; message = await link.receive()) {
      if (message.type !== "note") return message;
      note(link.fault(text(message.text) ?? "").message);
    }
  }
  async function* items<T>(read: (message: Json) => T | false): AsyncGenerator<T> {
    for (let message = await next(); message.type !== "end"; message = await next()) {
      const item = read(message);
      if (item === false) throw link.malformed();
      yield item;
    }
  }
  const head = await next();
  if (head.type === "bytes")
    return { type: "bytes", blocks: items(({ block }) => typeof block === "string" && Buffer.from(block, "base64")) };
  const look = layouts.find((each) => each === head.look);
  const [columns, named] = [texts(head.columns), texts(head.named)];
  if (!look || ![...columns, ...named].every((name) => /^[a-z][a-z_]*$/.test(name))) throw link.malformed();
  const rows = items(({ row }) => isRecord(row) && rowOf(row, link.remote, host));
  return { type: "rows", look, columns, named, rows, endless: head.endless === true };
}
