/** Makes the rows of a new session, which reach opencode through the same import as a restored session's. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { getXdgFolder } from "../../config/host.ts";
import type { Conversation } from "../../model/conversation.ts";
import { asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { TableRow } from "../agent.ts";
import { parseJsonColumn } from "../shared/database.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import type { Destination, NewSession, Writer } from "../writer.ts";
import { dumpRows, importer, isVersion2 } from "./import.ts";
import { isStored } from "./stores.ts";
import { selectTable } from "./version1-document.ts";

/** opencode sorts by id, which starts with the low 48 bits of a time and a counter. Sessions sort newest first. */
function createId(prefix: string, now: number, offset: number): string {
  const rising = BigInt(now) * 4096n + BigInt(offset);
  const order = BigInt.asUintN(48, prefix === "ses" ? ~rising : rising);
  return `${prefix}_${order.toString(16).padStart(12, "0")}${randomBytes(7).toString("hex")}`;
}

/** Version 1 ignores a prompt for an existing session, except in its minimal interface. */
const toPromptArguments = ({ prompt, version }: Destination) =>
  prompt ? [...(isVersion2(version) ? [] : ["--mini"]), `--prompt=${prompt}`] : [];

function importRows(id: string, rows: readonly TableRow[], to: Destination): NewSession {
  const { toDocument, command, redirect } = importer.chooseMethod(to.version);
  return {
    type: "import",
    name: "session.json",
    contents: toDocument(rows),
    command,
    redirect,
    readId(output) {
      if (!output.includes(id)) throw new Error(`opencode did not import the session. It said: ${output.trim()}`);
      return id;
    },
    args: () => ["--session", id, ...toPromptArguments(to)],
  };
}

/** The columns of a new session. They hold no permissions, and no totals of another session. */
const describeSession = (id: string, title: unknown, { cwd, version, now }: Destination): Json => ({
  ...{ id, slug: id, directory: cwd, title, version: version.trim() },
  ...{ time_created: now, time_updated: now },
});

/** No such model is set up, so opencode goes on with the user's default. */
const MODEL = { providerID: "ah", modelID: "imported" };
const NO_TOKENS = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };

/** The minimal interface of version 1 does not fall back to the default, so the session has to name it. */
const needsModel = ({ prompt, version, extraArgs = [] }: Destination) =>
  Boolean(prompt) && !isVersion2(version) && !extraArgs.some((arg) => /^(-m|--model)(=|$)/.test(arg));

/** Chooses as opencode does: the model in its settings, or else the one that the user picked last. */
function findDefaultModel({ settings = "", host }: Destination): Json {
  const { model } = asRecord(parseJsonColumn(/^\{.*\}/ms.exec(settings)?.[0]));
  const [, providerID, id] = /^([^/]+)\/(.+)/.exec(asText(model) ?? "") ?? [];
  if (id) return { providerID, id };
  const state = join(getXdgFolder(host, "XDG_STATE_HOME", ".local/state"), "opencode", "model.json");
  const [recent] = asRecords(new TrackedFs().json(state).recent);
  if (recent) return { providerID: recent.providerID, id: recent.modelID };
  throw new Error("it has no default model for the prompt. Leave that out, or add -- --model PROVIDER/MODEL");
}

function write({ title, messages }: Conversation, to: Destination): NewSession {
  const sessionId = createId("ses", to.now, 0);
  const model = needsModel(to) ? JSON.stringify(findDefaultModel(to)) : undefined;
  const rows: TableRow[] = [{ table: "session", row: { ...describeSession(sessionId, title, to), model } }];
  const response = { ...MODEL, mode: "build", path: { cwd: to.cwd, root: to.cwd }, cost: 0, tokens: NO_TOKENS };
  let parentID: string | undefined;
  for (const [index, { role, text, at }] of messages.entries()) {
    const [id, partId] = ["msg", "prt"].map((prefix) => createId(prefix, to.now, index - messages.length));
    const own =
      role === "user"
        ? { model: MODEL, time: { created: at } }
        : { ...response, parentID, finish: "stop", time: { created: at, completed: at } };
    rows.push(
      { table: "message", row: { id, data: JSON.stringify({ role, agent: "build", ...own }) } },
      { table: "part", row: { id: partId, message_id: id, data: JSON.stringify({ type: "text", text }) } },
    );
    parentID = id;
  }
  return importRows(sessionId, rows, to);
}

const isMessage = ({ table }: TableRow) => table === "message" || table === "session_message";

/** Keeps the rows before the first message that matches. Attachments come after all messages. */
function cutRows(rows: readonly TableRow[], isEnd: (message: Json) => boolean): TableRow[] {
  const end = rows.findIndex((each) => isMessage(each) && isEnd(each.row));
  return rows.filter(({ table }, index) => end < 0 || index < end || table === "blob");
}

/** An import of ids that opencode already has would move or skip those rows. */
function replaceIds(rows: readonly TableRow[], now: number): TableRow[] {
  const ids = new Map<unknown, string>();
  for (const [index, each] of rows.entries())
    if (each.row.id) ids.set(each.row.id, createId(isMessage(each) ? "msg" : "prt", now, index - rows.length));
  const replaceQuoted = (data: string) => data.replace(/(?<=")(?:msg|prt)_\w+(?=")/g, (id) => ids.get(id) ?? id);
  return rows.map(({ table, row }) => {
    const data = typeof row.data === "string" ? replaceQuoted(row.data) : row.data;
    return { table, row: { ...row, id: ids.get(row.id), message_id: ids.get(row.message_id), data } };
  });
}

/** Copies the messages before the time `end`, or else all that the user has not undone. */
function copySession(session: Session, to: Destination, end?: number): NewSession | undefined {
  if (session.kept || isStored(session.path)) return undefined;
  const found: TableRow[] = [];
  dumpRows(session, (row) => found.push(row));
  const [head, ...rows] = found;
  if (!head || (selectTable(found, "session_v2").length > 0 && !isVersion2(to.version))) return undefined;
  const { title, agent, model, revert } = head.row;
  const id = createId("ses", to.now, 0);
  const metadata = JSON.stringify({ forkedFrom: session.id });
  const row = { ...describeSession(id, title, to), agent, model, metadata };
  const undone = asRecord(parseJsonColumn(revert)).messageID;
  const kept = cutRows(rows, (each) => (end === undefined ? each.id === undone : Number(each.time_created) >= end));
  return importRows(id, [{ table: head.table, row }, ...replaceIds(kept, to.now)], to);
}

export const opencodeWriter: Writer = {
  tested: ["1.19.5", "2.2.5"],
  settingsArgs: (to) => (needsModel(to) ? ["debug", "config"] : undefined),
  write,
  forkAt(session, { prompt, next }, to) {
    const end = next ? next.at : Number.POSITIVE_INFINITY;
    return prompt.at !== null && end !== null && prompt.at < end ? copySession(session, to, end) : undefined;
  },
  copyToFolder: (session, to) => copySession(session, to),
};
