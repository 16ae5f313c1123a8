/** Runs before every tool call, so it waits for nothing and starts no process. */

import { canAsk } from "../agents/hook-callers.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { loadContext } from "../config/load-settings.ts";
import { createFiringTest, getShellCommand } from "../features/lessons/rules/firing.ts";
import { selectLessonsToServe, type WorkLocation } from "../insights/lessons/serving.ts";
import { asText } from "../model/json.ts";
import type { Lesson } from "../model/lesson.ts";
import { loadProjects } from "../search/projects.ts";
import { countHits } from "../vault/lesson-hits.ts";
import { readLessons } from "../vault/lessons.ts";
import type { HookEvent, HookHandler, HookReply } from "./event.ts";
import { findEarlierFailure, formatFailureWarning } from "./failed-before.ts";
import { formatLessonList, resolveLessonPlace } from "./lessons.ts";
import { isFirstTime } from "./once.ts";

const MOST_LESSONS = 5;

const isFirstMention = ({ host }: Context, { sessionId, fields }: HookEvent, ...about: unknown[]) =>
  sessionId === undefined || isFirstTime(host, [sessionId, fields.agent_id, ...about]);

function buildLessonReply(context: Context, event: HookEvent, place: WorkLocation, tool: string): HookReply {
  const fires = createFiringTest(tool, event.fields.tool_input);
  const vault = getVaultFolder(context);
  const { enforce } = context.settings.hooks;
  const decision =
    enforce === "off" || (enforce === "ask" && !canAsk(event.fields, event.transcriptPath)) ? undefined : enforce;
  const matching = selectLessonsToServe(readLessons(vault).filter(fires), place);
  const fired: Lesson[] = [];
  for (const lesson of matching.sort((a, b) => Number(b.enforce ?? false) - Number(a.enforce ?? false))) {
    if (fired.length === MOST_LESSONS) break;
    // Without a trigger, it would be said again at every use of its tool.
    if (lesson.trigger || (decision && lesson.enforce) || isFirstMention(context, event, lesson.id)) fired.push(lesson);
  }
  if (fired.length === 0) return {};
  const ids = fired.map(({ id }) => id);
  countHits(vault, ids);
  const enforced = fired.filter((lesson) => lesson.enforce);
  const reason = formatLessonList("ah: this call matches an enforced lesson:", enforced);
  return {
    context: formatLessonList("ah: lessons that the user approved apply to this call:", fired),
    permission: decision && enforced.length > 0 ? { decision, reason } : undefined,
  };
}

export const onBeforeToolCall: HookHandler = async (event, host, settle) => {
  const { cwd, fields } = event;
  const tool = asText(fields.tool_name);
  if (!tool) return;
  const context = await loadContext(host);
  const projects = loadProjects(context);
  let answer: HookReply = {};
  // Each part is sent even if the other fails.
  try {
    answer = buildLessonReply(context, event, resolveLessonPlace(context, projects, cwd), tool);
    if (answer.context) settle(answer);
  } finally {
    const command = answer.permission?.decision === "deny" ? undefined : getShellCommand(tool, fields.tool_input);
    const failure = command && findEarlierFailure(context, projects, cwd, command);
    // After one warning the agent has run the command itself, and knows more than the index does.
    if (failure && isFirstMention(context, event, command, failure.at))
      settle({ ...answer, context: [answer.context, formatFailureWarning(failure)].filter(Boolean).join("\n\n") });
  }
};
