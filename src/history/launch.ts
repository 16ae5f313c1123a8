import { isAbsolute } from "node:path";
import type { Agent } from "../agents/agent.ts";
import { type AgentRef, findCurrentRoot, getAgent } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { expandRecordedPath, type Host } from "../config/host.ts";
import { getRealPath } from "../config/real-path.ts";
import { getAgentSettings, type Remote } from "../config/settings.ts";
import { getOrCreate } from "../model/memoize.ts";
import { isSamePath, normalizeWindowsPath } from "../model/paths.ts";
import { ONLY_PROMPTS_LEFT, type Session } from "../model/session.ts";
import { findProgram } from "../system/find-program.ts";
import { formatShellCommand, type Launch } from "../system/launch.ts";
import { resolveRemote } from "./remote-names.ts";
import { buildOwnResume, buildRemoteResume } from "./remote-resume.ts";

export type LaunchRequest = Readonly<{
  mode: "resume" | "fork" | "new";
  /** The default is the session's own folder. */
  folder?: string | null;
  extraArgs?: readonly string[];
  prompt?: string;
  /** For a new session: the agent to start in place of the session's own, and a file that it is to read. */
  agent?: AgentRef;
  reading?: string;
}>;

type Refusal = { refused: string };

export const FILES_STAY = "Files are not put back: they stay as they are now.";
export const UNSAFE_ID = /^-|^$|\p{Cc}/u;

export const containsPrompt = (args: readonly string[], prompt: string) => args.some((arg) => arg.includes(prompt));

/** Whether a new session of the agent can be given its first prompt on the command line. */
export function acceptsInitialPrompt(agent: Agent): boolean {
  const prompt = "any prompt";
  return containsPrompt(agent.start?.({ prompt }) ?? [], prompt);
}

function buildStartArguments(agent: Agent, { prompt, reading }: LaunchRequest): string[] | Refusal {
  if (!agent.start) return { refused: `ah cannot start a new ${agent.name} session.` };
  if (prompt && !acceptsInitialPrompt(agent))
    return { refused: `${agent.name} cannot be given a prompt as it starts. Leave the prompt out, and type it there.` };
  return agent.start({ prompt, reading });
}

function buildArguments(session: Session, request: LaunchRequest, elsewhere?: string): string[] | Refusal {
  const agent = getLaunchAgent(session, request);
  const { mode, prompt } = request;
  if (mode === "new") return buildStartArguments(agent, request);
  if (session.promptsOnly) return { refused: `It cannot be resumed or forked. ${ONLY_PROMPTS_LEFT}` };
  if (session.subagent && !agent.resumesSubagents)
    return { refused: `A subagent cannot be resumed on its own. Resume its parent session.` };
  if (!session.resumable) return { refused: `${agent.name} cannot resume a session in this format.` };
  if (UNSAFE_ID.test(session.id))
    return { refused: `This session's id is not safe to pass on: ${agent.name} could read it as an option.` };
  const args = agent[mode]?.(session, { prompt, elsewhere });
  if (args && prompt && !containsPrompt(args, prompt))
    return {
      refused: `${agent.name} cannot be given this prompt as it resumes. Leave the prompt out, and type it there.`,
    };
  return args ?? { refused: `${agent.name} has no command to ${mode} a session.` };
}

/** The user's arguments follow the agent's own, so that a flag which takes a list cannot swallow the prompt. */
export function addUserArguments(
  { settings }: Context,
  { id }: Agent,
  own: readonly string[],
  extra: readonly string[] = [],
) {
  const options = [...getAgentSettings(settings, id).args, ...extra];
  return own.toSpliced(own.includes("--") ? own.indexOf("--") : own.length, 0, ...options);
}

export function getLaunchFolder(
  session: Pick<Session, "cwd">,
  request: Pick<LaunchRequest, "folder">,
  host: Host,
): string | null {
  return request.folder && request.folder !== session.cwd ? expandRecordedPath(request.folder, host) : session.cwd;
}

/** The folder of a launch, if that is not the one which the agent recorded. */
function findOtherFolder(session: Session, request: Pick<LaunchRequest, "folder">, host: Host): string | undefined {
  const [folder, recorded] = [getLaunchFolder(session, request, host), session.movedFrom ?? session.cwd];
  if (folder === null || folder === recorded) return undefined;
  return recorded !== null && isSamePath(getRealPath(folder), recorded) ? undefined : folder;
}

/** Whether the agent would not find the session in the folder of the launch. One that it imports again lands there. */
export function needsCopy(session: Session, request: Pick<LaunchRequest, "folder">, host: Host): boolean {
  const { boundToFolder, importer } = getAgent(session);
  if (!boundToFolder || session.remote || session.cwd === null || (session.kept && importer)) return false;
  return findOtherFolder(session, request, host) !== undefined;
}

const located = new WeakMap<Host, Map<string, string>>();

/** Returns the program's bare name, or its full path if it is not on `PATH` but is in its default install location. */
function locateProgram({ program, installedAt }: Agent, host: Host): string {
  const findInstalled = () => installedAt && [program, ...installedAt(host)].find((place) => findProgram(place, host));
  const known = getOrCreate(located, host, () => new Map());
  return getOrCreate(known, program, () => findInstalled() ?? program);
}

export function getAgentProgram(agent: Agent, { host, settings }: Context): string {
  return getAgentSettings(settings, agent.id).bin || locateProgram(agent, host);
}

export function getLaunchAgent(session: Session, request: LaunchRequest): Agent {
  return getAgent(request.agent ?? session);
}

/** A different agent runs in its default profile, and a user-defined agent in its first home. */
function getLaunchRoot(context: Context, session: Session, { agent: named }: LaunchRequest): string {
  if (!named || named.agent === session.agent) return session.kept ? findCurrentRoot(context, session) : session.root;
  return (named.plugin && getAgentSettings(context.settings, named.agent).homes[0]) || "";
}

export function resolveLaunchProgram(
  context: Context,
  session: Session,
  request: LaunchRequest,
): Pick<Launch, "program" | "env"> {
  const agent = getLaunchAgent(session, request);
  const root = getLaunchRoot(context, session, request);
  const env = (isAbsolute(root) && agent.profile?.(root, context.host)) || {};
  return { program: getAgentProgram(agent, context), env };
}

function buildRemoteLaunch(remote: Remote, session: Session, request: LaunchRequest): Launch | Refusal {
  const { mode, folder, ...rest } = request;
  if (mode === "new") return { refused: "ah cannot start a new session on another machine." };
  const cwd = folder && folder !== session.cwd ? folder : undefined;
  return buildRemoteResume(remote, session.path, { ...rest, cwd, fork: mode === "fork" });
}

/** A copy is made only when the command runs, so that listing or printing it writes nothing. */
function buildCopyLaunch({ host }: Context, session: Session, request: LaunchRequest): Launch | Refusal {
  const { name, writer } = getAgent(session);
  const { prompt, extraArgs } = request;
  const cwd = getLaunchFolder(session, request, host) ?? undefined;
  if (writer) return buildOwnResume(session.path, { cwd, prompt, extraArgs }, host);
  const remedy = `Resume it there, or continue in another agent: ah resume ${session.id} --in AGENT --cwd PATH`;
  return {
    refused: `${name} resumes a session only in the folder where it began, ${session.movedFrom ?? session.cwd}. ${remedy}`,
  };
}

/** Builds the command that launches a session, or returns the reason why there is none. */
export function buildLaunch(context: Context, session: Session, request: LaunchRequest): Launch | Refusal {
  if (request.mode !== "new" && !session.promptsOnly && needsCopy(session, request, context.host))
    return buildCopyLaunch(context, session, request);
  const cwd = getLaunchFolder(session, request, context.host);
  const own = buildArguments(
    session,
    request,
    session.remote ? undefined : findOtherFolder(session, request, context.host),
  );
  if ("refused" in own) return own;
  if (session.remote) return buildRemoteLaunch(resolveRemote(context.settings, session.remote), session, request);
  const args = addUserArguments(context, getLaunchAgent(session, request), own, request.extraArgs);
  // cmd.exe takes the `\\?\` prefix for a network share, and will not start there.
  const start = context.host.platform === "win32" && cwd?.startsWith("\\\\?\\") ? normalizeWindowsPath(cwd) : cwd;
  return { ...resolveLaunchProgram(context, session, request), args, cwd: start };
}

/**
 * The same launch for a process that will not inherit our environment, as in a new tmux window.
 * It names every variable that moves the agent's history.
 */
export function addProfileVariables(launch: Launch, session: Session, host: Host): Launch {
  const ours = getAgent(session).variables.map((name) => [name, host.env[name] ?? null]);
  return { ...launch, env: { ...Object.fromEntries(ours), ...launch.env } };
}

/** Formats a launch as a shell command. For an archived session, the command to unarchive it comes first. */
export function formatLaunchCommand({ host: { platform } }: Context, session: Session, launch: Launch): string {
  const unarchive = session.archived ? getAgent(session).unarchive?.(session) : undefined;
  const first = unarchive ? [{ ...launch, args: unarchive, cwd: null }] : [];
  return [...first, launch]
    .map((each) => formatShellCommand(each, platform))
    .join(platform === "win32" ? "; " : " && ");
}
