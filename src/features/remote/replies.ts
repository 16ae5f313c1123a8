/** Encodes a command's result for another machine, and decodes the one that it sends. */

import type { Result, Row, RowLayout, Value } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { buildRemoteResume } from "../../history/remote-resume.ts";
import { asText, asTexts, isRecord, type Json } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { formatShellCommand } from "../../system/launch.ts";
import type { RemoteLink } from "./link.ts";

const PATHS = ["path", "hit_path"];
/** No field is nested this deep. */
const MAX_DEPTH = 8;

export async function* encodeReplies(result: Result): AsyncGenerator<Json> {
  if (result.type === "bytes") {
    yield { type: "bytes" };
    for await (const block of result.blocks) yield { type: "block", block: Buffer.from(block).toString("base64") };
  } else if (result.type === "rows") {
    const { rows, whenEmpty: _, ...head } = result;
    yield head;
    for await (const row of rows) yield { type: "row", row };
  } else throw new UserError("This cannot be done for another machine.");
  yield { type: "end" };
}

function reviveFields(fields: Json, remote: Remote, depth: number): Row {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, reviveValue(name, value, remote, depth)]),
  );
}

function reviveValue(name: string, value: unknown, remote: Remote, depth: number): Value {
  if (name.endsWith("_at") || name === "latest")
    return typeof value === "string" && Date.parse(value) >= 0 ? new Date(value) : null;
  if (typeof value === "string") return PATHS.includes(name) ? `${remote.name}:${value}` : value;
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (depth === MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => reviveValue("", item, remote, depth + 1));
  return isRecord(value) ? reviveFields(value, remote, depth + 1) : null;
}

/** Converts a row from `remote` for use on this machine. The command that resumes it is never the one that was sent. */
function reviveRow(sent: Json, remote: Remote, { platform }: Host): Row {
  const path = asText(sent.path);
  const command = sent.resume_cmd && path ? formatShellCommand(buildRemoteResume(remote, path), platform) : null;
  return { ...reviveFields(sent, remote, 0), resume_cmd: command, remote: remote.name };
}

/** Reads the answer to one request. Its rows or blocks must be read to their end before the next. */
export async function receiveResult(
  link: RemoteLink,
  layouts: readonly RowLayout[],
  host: Host,
  note: (text: string) => void,
): Promise<Result> {
  async function receiveNext(): Promise<Json> {
    for (let message = await link.receive(); ; message = await link.receive()) {
      if (message.type !== "note") return message;
      note(link.createError(asText(message.text) ?? "").message);
    }
  }
  async function* receiveItems<T>(read: (message: Json) => T | false): AsyncGenerator<T> {
    for (let message = await receiveNext(); message.type !== "end"; message = await receiveNext()) {
      const item = read(message);
      if (item === false) throw link.createMalformedError();
      yield item;
    }
  }
  const head = await receiveNext();
  const readBlock = ({ block }: Json) => typeof block === "string" && Buffer.from(block, "base64");
  if (head.type === "bytes") return { type: "bytes", blocks: receiveItems(readBlock) };
  const layout = layouts.find((each) => each === head.layout);
  const [columns, named] = [asTexts(head.columns), asTexts(head.named)];
  if (!layout || ![...columns, ...named].every((name) => /^[a-z][a-z_]*$/.test(name)))
    throw link.createMalformedError();
  const rows = receiveItems(({ row }) => isRecord(row) && reviveRow(row, link.remote, host));
  return { type: "rows", layout, columns, named, rows, endless: head.endless === true };
}
