import { rootsOf } from "../agents/roots.ts";
import { sourceProblems } from "../store/sources.ts";
import { follow } from "../sync/follow.ts";
import { type Refreshed, refresh } from "../sync/refresh.ts";
import type { Run } from "./command.ts";
import { declare } from "./command.ts";
import type { Values } from "./options.ts";
import type { Result } from "./result.ts";

const OPTIONS = {
  full: { type: "flag", help: "Read every session again, changed or not" },
  watch: { type: "flag", help: "Go on, and take in each change as it is written" },
} as const;

const files = (count: number) => `${count.toLocaleString("en")} ${count === 1 ? "file" : "files"}`;

function summary({ surveys, read, removed }: Refreshed): string {
  const total = surveys.reduce((sum, { sources }) => sum + sources.length, 0);
  return `Read ${files(read)}${removed > 0 ? `, dropped ${removed.toLocaleString("en")}` : ""}. The index covers ${files(total)}.`;
}

async function runSync({ full, watch }: Values<typeof OPTIONS>, { context, index, onProgress }: Run): Promise<Result> {
  const roots = rootsOf(context.host, context.settings);
  const first = await refresh(index, roots, { full, onProgress }).finally(() => onProgress(null));
  const problems = [...first.failures, ...roots.flatMap((root) => sourceProblems(index, root))];
  async function* lines(): AsyncGenerator<string> {
    yield summary(first);
    for (const { path, reason } of problems) yield `${path}: ${reason}`;
    if (!watch) return;
    for await (const round of follow(index.path, roots, {})) if (round.read + round.removed > 0) yield summary(round);
  }
  return { type: "text", lines: lines() };
}

export const sync = declare(
  {
    name: "sync",
    summary: "Bring the index up to date now, and list what could not be read",
    details: ["Every command does this by itself, so it is never required."],
    options: OPTIONS,
    formats: [],
  },
  runSync,
);
