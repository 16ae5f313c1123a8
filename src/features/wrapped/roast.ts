/** Slides that an installed agent makes up from the year's figures. */
import { parse } from "jsonc-parser";
import type { Agent } from "../../agents/agent.ts";
import { AGENTS } from "../../agents/registry.ts";
import type { CommandContext } from "../../command/command-context.ts";
import type { Context } from "../../config/context.ts";
import { getAgentProgram } from "../../history/launch.ts";
import type { Amounts } from "../../insights/usage/figures.ts";
import { asRecord, asRecords } from "../../model/json.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";
import { runIsolated } from "../../system/run-isolated.ts";
import { parseSlides, SLIDE_FIELDS, type Slide } from "./story/slides.ts";
import type { Story } from "./story/story.ts";

const SLIDES = 3;
const MAX_TRIES = 20;

/** The agent that was named, or the first that is installed. */
export function chooseRoastAgent(named: string | undefined, context: Context): Agent {
  const able = AGENTS.filter(({ oneShotArgs }) => oneShotArgs);
  const names = able.map(({ id }) => id).join(" or ");
  const wanted = able.filter(({ id }) => named === undefined || id === named.toLowerCase());
  if (wanted.length === 0) throw new UserError(`--roast-with takes an agent that can run without tools: ${names}.`);
  const agent = wanted.find((each) => findProgram(getAgentProgram(each, context), context.host));
  if (agent) return agent;
  throw new UserError(
    `A roast needs ${named ?? names}, which is not installed. Add its folder to PATH, or use --extras.`,
  );
}

/** Only numbers and our own labels are sent. Even a model's name is left out, since it can be a path. */
function selectFigures({ year, summary, conversations, rhythm, top_projects, top_models, facts, style }: Story) {
  const pickAmounts = ({ sessions, total_tokens, output_tokens, cost_usd, ...caveats }: Amounts) => ({
    sessions,
    total_tokens,
    output_tokens,
    cost_usd,
    cost_is_lower_bound: caveats.cost_is_lower_bound,
    cost_is_estimated_from_similar_models: caveats.estimated_models.length > 0,
    tokens_are_lower_bound: caveats.tokens_are_lower_bound,
  });
  return {
    year,
    ...pickAmounts(summary),
    ...conversations,
    active_days: summary.active_days,
    longest_streak_days: summary.longest_streak?.days ?? 0,
    responses_by_weekday_from_monday_and_hour: rhythm,
    top_projects: top_projects.map(pickAmounts),
    top_models: top_models.map(pickAmounts),
    facts: facts.map(({ counts, count }) => ({ counts, count })),
    working_style: style && { name: style.name, evidence: style.axes.map(({ evidence }) => evidence) },
  };
}

function writeRequest(story: Story): string {
  return [
    `These figures sum up a programmer's year with coding agents. They asked to be roasted: write ${SLIDES} slides.`,
    "Be dry and specific, tease the habits and not the person, and use no number that is not given.",
    'Answer with only a JSON list of {"title", "headline", "subline"}, in plain text of at most 30, 90 and 200 characters.',
    "",
    JSON.stringify(selectFigures(story)),
    "",
  ].join("\n");
}

function parseLeniently(item: unknown): Slide[] {
  const known = Object.entries(asRecord(item)).filter(([name]) => Object.hasOwn(SLIDE_FIELDS, name.toLowerCase()));
  try {
    return parseSlides(Object.fromEntries(known));
  } catch {
    return [];
  }
}

/** Models wrap their JSON in prose and code fences, and add extra fields. */
function extractSlides(answer: string): Slide[] {
  for (const { index } of [...answer.matchAll(/\[\s*\{/g)].slice(0, MAX_TRIES)) {
    const slides = asRecords(parse(answer.slice(index))).flatMap(parseLeniently);
    if (slides.length > 0) return slides.slice(0, SLIDES);
  }
  throw new UserError("its answer contained no slides");
}

/** If the roast fails, the page is still made, without these slides. */
export async function roast(agent: Agent, story: Story, seconds: number, run: CommandContext): Promise<Slide[]> {
  const { host } = run.context;
  const program = getAgentProgram(agent, run.context);
  // The user's own `args` for the agent are left out: they can grant tools or skip permissions.
  const launch = { program: findProgram(program, host) ?? program, args: agent.oneShotArgs ?? [], env: {} };
  run.note(`Sending the year's figures to ${agent.name} for a roast.`);
  try {
    const answer = await runIsolated(launch, { input: writeRequest(story), seconds }, host);
    return extractSlides(answer);
  } catch (error) {
    run.note(`No roast from ${agent.name}: ${describeError(error).replace(/\.$/, "")}.`);
    return [];
  }
}
