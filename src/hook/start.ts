/** The handlers for the start of a session or a subagent. */

import { vaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { lessonsFor } from "../insights/lessons/serving.ts";
import { loadProjects } from "../search/projects.ts";
import { readLessons } from "../vault/lessons.ts";
import type { Handler } from "./event.ts";
import { listed, placeOf } from "./lessons.ts";

/** This many lessons are served in addition to those that are always on. */
const TOP = 5;

async function topLessons(host: Host, cwd: string): Promise<string | undefined> {
  const context = { host, settings: await loadSettings(host) };
  const lessons = readLessons(vaultFolder(context));
  const place = placeOf(context, loadProjects(context), cwd);
  const limit = lessonsFor(lessons, place, { limit: 0 }).length + TOP;
  const top = lessonsFor(lessons, place, { limit });
  return top.length > 0 ? listed("Lessons that the user approved for work here (from `ah lesson`):", top) : undefined;
}

export const subagentStart: Handler = async ({ cwd }, host, settle) => {
  const context = await topLessons(host, cwd);
  if (context) settle({ context });
};

/** Each part is sent even if the other fails. */
export const sessionStart: Handler = async (event, host, settle) => {
  const { primer } = await import("./background.ts");
  const parts: (string | undefined)[] = [];
  const outcomes = await Promise.allSettled(
    [topLessons(host, event.cwd), primer(event)].map(async (part, at) => {
      parts[at] = await part;
      if (parts[at]) settle({ context: parts.filter(Boolean).join("\n\n") });
    }),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
};
