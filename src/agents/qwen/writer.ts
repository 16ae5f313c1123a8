/** Qwen Code has no import. It finds a chat only if both the file's folder and its records name the working folder. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { asRecord, asText, type Json } from "../../model/json.ts";
import { cutAfterTurn, listRecords, type TurnRules, toJsonLines } from "../shared/copy-records.ts";
import { definePromptOption } from "../shared/first-prompt.ts";
import type { Destination, NewSession, Writer } from "../writer.ts";

const TESTED = "0.24.4";
/** The other system records hold state that belongs to the original, such as its file backups and telemetry. */
const COPIED_SUBTYPES = /^(chat_compression|slash_command|at_command|custom_title|rewind)$/;

const TURNS: TurnRules = {
  isPrompt: (row) => row.type === "user" || asRecord(row.systemPayload).sentToModel === true,
  isRewind: (row) => row.subtype === "rewind",
};

function createChat(rows: readonly Json[], to: Destination): NewSession {
  const { id, cwd } = to;
  const project = (to.host.platform === "win32" ? cwd.toLowerCase() : cwd).replace(/[^a-zA-Z0-9]/g, "-");
  return {
    type: "file",
    path: join(to.root, "projects", project, "chats", `${id}.jsonl`),
    contents: toJsonLines(rows.map((row) => ({ ...row, sessionId: id, cwd }))),
    args: ["--resume", id, ...definePromptOption("--prompt-interactive")(to)],
  };
}

/** Marks each record as Qwen Code's own fork does. */
function createFork(origin: string, rows: readonly Json[], to: Destination): NewSession {
  // Maps each record that is left out to its nearest ancestor that is kept.
  const ancestors = new Map<unknown, unknown>();
  const copies = rows.flatMap((row) => {
    const parentUuid = ancestors.has(row.parentUuid) ? ancestors.get(row.parentUuid) : row.parentUuid;
    if (row.type !== "system" || COPIED_SUBTYPES.test(asText(row.subtype) ?? ""))
      return { ...row, parentUuid, forkedFrom: { sessionId: origin, messageUuid: row.uuid } };
    ancestors.set(row.uuid, parentUuid);
    return [];
  });
  return createChat(copies, to);
}

export const qwenWriter: Writer = {
  tested: [TESTED],
  write({ title, messages }, to) {
    const records = messages.map(({ role, text, at }) => ({
      type: role,
      timestamp: new Date(at).toISOString(),
      message: { role: role === "user" ? role : "model", parts: [{ text }] },
      ...(role === "user" && { verbatim: true }),
    }));
    const named = {
      type: "system",
      subtype: "custom_title",
      timestamp: new Date(to.now).toISOString(),
      systemPayload: { customTitle: title, titleSource: "manual" },
    };
    const rows = [...records, named].map((row) => ({ uuid: randomUUID(), version: TESTED, ...row }));
    return createChat(
      rows.map((row, i) => ({ ...row, parentUuid: rows[i - 1]?.uuid ?? null })),
      to,
    );
  },
  forkAt({ id, path }, turn, to) {
    const rows = cutAfterTurn(listRecords(path), turn, TURNS);
    return rows && createFork(id, rows, to);
  },
  copyToFolder: ({ id, path }, to) => createFork(id, listRecords(path), to),
};
