/** Makes a new session from an old one: in another agent, up to an earlier turn, or in another folder. */
import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import { type AgentRef, findCurrentRoot, getAgent, listAgentRefs, listAgentRoots } from "../../agents/roots.ts";
import type { Destination, NewSession, Writer } from "../../agents/writer.ts";
import type { Context } from "../../config/context.ts";
import { getRealPath } from "../../config/real-path.ts";
import {
  addUserArguments,
  buildLaunch,
  containsPrompt,
  FILES_STAY,
  getLaunchFolder,
  needsCopy,
  resolveLaunchProgram,
} from "../../history/launch.ts";
import { formatNumber } from "../../model/amounts.ts";
import { asRecord, asText } from "../../model/json.ts";
import { ONLY_PROMPTS_LEFT, type Session } from "../../model/session.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { History } from "../../search/history.ts";
import type { Launch } from "../../system/launch.ts";
import { runQuietly } from "../../system/run.ts";
import { type Budget, buildConversation } from "./conversation.ts";
import { deliverSession, previewArguments } from "./deliver.ts";
import { type Cut, findTurn } from "./turn.ts";

export type TransferRequest = Readonly<{
  /** Without it, the session stays in its agent, and is copied in that agent's own format if possible. */
  to?: AgentRef;
  /** The number of any entry in the last turn to keep. The default is the whole session. */
  at?: number;
  folder?: string;
  prompt?: string;
  extraArgs?: readonly string[];
  /** In characters; 0 sets no limit. The default depends on the agent. */
  budget?: number;
  /** By default, secrets are masked unless the copy is in the agent's own format. */
  redact?: boolean;
}>;

/** The launch must be run by this process. `notes` are sentences for the user, to be shown before that. */
export type Transfer = Readonly<{ launch: Launch; notes: readonly string[] }>;

/** `fork` is the agent's own command, if that would keep just the turns that are wanted. */
type Plan = Readonly<{ agent: Agent; cut: Cut; mayBeNative: boolean; fork?: Launch }>;

const DEFAULT_TOKENS = 100_000;
/** Bytes follow tokens more closely than characters do, in scripts other than Latin. */
const BYTES_PER_TOKEN = 3;
const LEAST_BUDGET = 1000;

const offerHandoff = ({ id }: Session, to: string) =>
  `To start from a summary instead, run: ah handoff ${id} --to ${to}`;

function explainNoWriter({ settings }: Context, session: Session, { to }: TransferRequest, agent: Agent): string {
  const targets = listAgentRefs(settings).flatMap((each) => (getAgent(each).writer ? each.agent : []));
  const problem = to ? `ah cannot write a session for ${agent.name}` : `${agent.name} cannot resume part of a session`;
  const handoff = to && agent.start ? ` ${offerHandoff(session, agent.id)}` : "";
  return `${problem}. --in takes ${targets.join(", ")}.${handoff}`;
}

/** Checks all that can be checked without running or writing anything. */
export function planTransfer(history: History, session: Session, request: TransferRequest): Plan {
  const { context } = history;
  const { to, at, budget, redact, ...rest } = request;
  if (session.promptsOnly) throw new UserError(`It cannot be continued. ${ONLY_PROMPTS_LEFT}`);
  if (budget && budget < LEAST_BUDGET)
    throw new UserError(
      `--budget ${budget} leaves too little room. It counts characters: give ${LEAST_BUDGET} or more.`,
    );
  const agent = getAgent(to ?? session);
  const cut = at === undefined ? { end: session.entryCount } : findTurn(history, session, at);
  const isInPlace = session.resumable && !session.kept && !session.subagent && isAbsolute(session.root);
  const mayBeNative = isInPlace && !to && budget === undefined && !redact;
  const isWhole = mayBeNative && cut.end === session.entryCount && !needsCopy(session, rest, context.host);
  const own = isWhole ? buildLaunch(context, session, { ...rest, mode: "fork" }) : undefined;
  const fork = own && "refused" in own ? undefined : own;
  if (!agent.writer && !fork) throw new UserError(explainNoWriter(context, session, request, agent));
  return { agent, cut, mayBeNative, fork };
}

/** A session stays in its profile. Another agent gets it in its default one. */
function findTargetRoot(context: Context, session: Session, to: AgentRef): string {
  const isOwn = to.agent === session.agent && session.resumable && isAbsolute(session.root);
  const root = isOwn ? findCurrentRoot(context, session) : listAgentRoots(to, context.host, context.settings)[0]?.path;
  if (root && isAbsolute(root)) return root;
  throw new UserError(`${to.agent} has no folder to write to. Set homes under [agents.${to.agent}] in ~/.ahrc.`);
}

function warnAboutVersion({ name }: Agent, { tested }: Writer, output: string): string[] {
  const [version, series] = /(\d+\.\d+\.)\d+/.exec(output) ?? [];
  if (series && tested.some((each) => each.startsWith(series))) return [];
  const found = version ? `${name} ${version} is untested` : `The version of ${name} is unknown, so it may be untested`;
  return [`${found}: ah was tried with ${tested.join(" and ")}. If the conversation is missing there, use ah handoff.`];
}

function chooseBudget(characters: number | undefined, { budget = DEFAULT_TOKENS }: Writer): Budget {
  if (characters === undefined) return { limit: budget * BYTES_PER_TOKEN, measure: (text) => Buffer.byteLength(text) };
  return { limit: characters || Number.POSITIVE_INFINITY, measure: (text) => text.length };
}

type Job = Readonly<{ history: History; session: Session; request: TransferRequest; plan: Plan; writer: Writer }>;

function copyNatively({ session, plan: { cut, mayBeNative }, writer }: Job, to: Destination): NewSession | undefined {
  if (!mayBeNative) return undefined;
  const fork = cut.turn && writer.forkAt?.(session, cut.turn, to);
  return fork ?? (cut.end === session.entryCount ? writer.copyToFolder?.(session, to) : undefined);
}

function copyAsText({ history, session, request, plan, writer }: Job, to: Destination, notes: string[]): NewSession {
  if (plan.cut.isRewound)
    throw new UserError("That turn was rewound, and rewound turns are not copied. Choose another.");
  const { context, index } = history;
  const source = new History({ ...context, audience: { ...context.audience, redact: request.redact ?? true } }, index);
  const listed = source.catalog.findByKey(session.key);
  const budget = chooseBudget(request.budget, writer);
  const built = listed && buildConversation(source, listed, { end: plan.cut.end, budget, cwd: to.cwd, now: to.now });
  if (!built) throw new UserError("This session has no messages to carry over.");
  if (built.isShortened) {
    const limit = request.budget ? `${formatNumber(request.budget)} characters` : `${plan.agent.name} can take`;
    notes.push(
      `The conversation is longer than ${limit}, so it becomes a digest of the early part and the recent turns. --budget sets the size.`,
    );
  }
  return writer.write(built.conversation, to);
}

/** Makes the new session, and returns the command that opens it. If it fails, it leaves nothing behind. */
export async function prepareTransfer(history: History, session: Session, request: TransferRequest): Promise<Transfer> {
  const { context } = history;
  const { host } = context;
  const plan = planTransfer(history, session, request);
  const { agent, fork } = plan;
  const notes = request.at === undefined ? [] : [FILES_STAY];
  const writer = await agent.writer?.();
  if (fork && !writer?.forkAt) return { launch: fork, notes };
  if (!writer) throw new UserError(explainNoWriter(context, session, request, agent));

  const { prompt, to: target = session } = request;
  const root = findTargetRoot(context, session, target);
  const cwd = getRealPath(getLaunchFolder(session, request, host) ?? host.cwd);
  const inRoot = { ...session, root, kept: false };
  const program = { ...resolveLaunchProgram(context, inRoot, { mode: "new", agent: target }), cwd };
  const version = await runQuietly({ ...program, args: ["--version"] }, host).catch(() => "");
  const extraArgs = addUserArguments(context, agent, [], request.extraArgs);
  const to = { root, cwd, id: randomUUID(), now: Date.now(), version, prompt, extraArgs, host };
  const job = { history, session, request, plan, writer };
  try {
    const native = copyNatively(job, to);
    if (!native && fork) return { launch: fork, notes };
    const asked = native ? undefined : writer.settingsArgs?.(to);
    const settings = asked && (await runQuietly({ ...program, args: asked }, host));
    const route = native ?? copyAsText(job, { ...to, settings }, notes);
    if (prompt && !containsPrompt(previewArguments(route), prompt))
      throw new UserError(
        `${agent.name} cannot be given a prompt as it opens a session. Leave it out, and type it there.`,
      );
    const args = addUserArguments(context, agent, await deliverSession(route, program, host), request.extraArgs);
    if (!request.to && request.at === undefined)
      notes.push(`${agent.name} resumes a session only in its own folder, so a copy of it goes on in ${cwd}.`);
    return { launch: { ...program, args }, notes: [...notes, ...warnAboutVersion(agent, writer, version)] };
  } catch (error) {
    const path = asText(asRecord(error).path);
    const reason = `${path ? `${path}: ` : ""}${describeError(error)}`.replace(/\.?$/, ".");
    throw new UserError(`No ${agent.name} session was made: ${reason} ${offerHandoff(session, agent.id)}`);
  }
}
