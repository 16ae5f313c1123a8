import { join } from "node:path";
import { claude } from "../../../src/agents/claude.ts";
import { writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { readRoot } from "../../support/recording.ts";

export const readHome = (home) => readRoot(claude, join(home.path, ".claude"));

/** What the reader finds in a session made of these rows. */
export function read(rows, options = {}) {
  const home = makeHome();
  writeSession(home, rows, options);
  return readHome(home)[0];
}

/** Each entry in a line, such as "prompt: Fix it" or "interrupted". */
export const outline = (entries) =>
  entries.map((entry) => [entry.notice ?? entry.type, entry.name ?? entry.text].filter(Boolean).join(": "));
