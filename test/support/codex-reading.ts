import { join } from "node:path";
import { codex } from "../../src/agents/codex.ts";
import { CODEX_ID, writeCodex } from "./codex-rows.ts";
import { makeHome } from "./home.ts";
import { readRoot } from "./recording.ts";

export const readCodexSessions = (home) => readRoot(codex, join(home.path, ".codex"));
export const readCodexSession = (home, id = CODEX_ID) =>
  readCodexSessions(home).find(({ source }) => source.key === id);

/** Reads a session of these rows, alone in its home folder. */
export function readRows(rows, options = {}) {
  const home = makeHome();
  writeCodex(home, rows, options);
  return readCodexSessions(home)[0];
}

/** A line for each entry. `^` marks an inherited one and `~` a rewound one. */
export function outlineEntries({ entries }) {
  return entries.map((entry) => {
    const kind = entry.notice ?? entry.action ?? (entry.failed ? "failed" : entry.type);
    const words = entry.command ?? entry.files?.join(" ") ?? entry.subject ?? entry.name ?? entry.text ?? "";
    return `${entry.inherited ? "^" : ""}${entry.rewound ? "~" : ""}${kind} ${words}`.trim();
  });
}

/** The session's own tokens: input, cache read and output. */
export function sumOwnTokens({ usage }) {
  const own = usage.filter(({ inherited }) => !inherited);
  return ["input", "cacheRead", "output"].map((name) => own.reduce((sum, each) => sum + each[name], 0));
}
