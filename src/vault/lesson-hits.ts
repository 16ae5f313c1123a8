/** An append-only log of how often each lesson has fired. */

import { appendFileSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Lesson } from "../model/lesson.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";

const HITS = "lesson-hits.log";
const HITS_BYTES = 256 * 1024;

export type LessonHits = Readonly<{ count: number; lastAt: number | null }>;

const NONE: LessonHits = { count: 0, lastAt: null };
const sum = (a: LessonHits, b: LessonHits) => ({
  count: a.count + b.count,
  lastAt: Math.max(a.lastAt ?? 0, b.lastAt ?? 0) || null,
});

function parseHitLog(log: string): Map<string, LessonHits> {
  const hits = new Map<string, LessonHits>();
  for (const [, id = "", at, count = 1] of log.matchAll(/^(\S+) (\d{1,15})(?: (\d{1,15}))?$/gm))
    hits.set(id, sum(hits.get(id) ?? NONE, { count: Number(count), lastAt: Number(at) }));
  return hits;
}

/** Compacts the log to one line for each lesson. It is renamed first, so that other hooks append to a new file. */
function compactHitLog(path: string): void {
  const aside = `${path}.${process.pid}`;
  renameSync(path, aside);
  const hits = parseHitLog(readFileSync(aside, "utf8"));
  const lines = Array.from(hits, ([id, { lastAt, count }]) => `${id} ${lastAt ?? 0} ${count}\n`);
  appendFileSync(path, lines.join(""), { mode: 0o600 });
  rmSync(aside);
}

/** Appends without a lock. A count is not worth failing a tool call for, so errors are ignored. */
export function countHits(vault: string, ids: readonly string[], now = Date.now()): void {
  if (ids.length === 0) return;
  const path = join(vault, HITS);
  try {
    appendFileSync(path, ids.map((id) => `${id} ${now}\n`).join(""), { mode: 0o600 });
    if (statSync(path).size > HITS_BYTES) compactHitLog(path);
  } catch {}
}

/** Returns a function that counts a lesson's hits, including those of lessons merged into it. */
export function readHits(vault: string): (lesson: Lesson) => LessonHits {
  const path = join(vault, HITS);
  let log = "";
  try {
    log = readFileSync(path, "utf8");
  } catch (error) {
    if (getErrorCode(error) !== "ENOENT") throw new UserError(`Cannot read ${path}: ${describeError(error)}.`);
  }
  const hits = parseHitLog(log);
  return ({ id, merged = [] }) => [id, ...merged].map((each) => hits.get(each) ?? NONE).reduce(sum);
}
