import { isAbsolute } from "node:path";
import type { Agent } from "../agents/agent.ts";
import { agentOf, findCurrentRoot, type Named } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { expandRecordedPath, type Host } from "../config/host.ts";
import { agentSettings, type Remote } from "../config/settings.ts";
import { normalizeWindowsPath } from "../model/paths.ts";
import { ONLY_PROMPTS_LEFT, type Session } from "../model/session.ts";
import { findProgram } from "../system/find-program.ts";
import { type Launch, shellCommand } from "../system/launch.ts";
import { remoteNamed } from "./remote-names.ts";
import { resumeOn } from "./remote-resume.ts";

export type LaunchRequest = Readonly<{
  mode: "resume" | "fork" | "new";
  /** The default is the session's own folder. */
  folder?: string | null;
  extraArgs?: readonly string[];
  prompt?: string;
  /** For a new session: the agent to start in place of the session's own, and a file that it is to read. */
  agent?: Named;
  reading?: string;
}>;

type Refusal = { refused: string };

export const UNSAFE_ID = /^-|^$|\p{Cc}/u;

const carries = (args: readonly string[], prompt: string) => args.some((arg) => arg.includes(prompt));

/** Whether a new session of the agent can be given its first prompt on the command line. */
export function takesPrompt(agent: Agent): boolean {
  const prompt = "any prompt";
  return carries(agent.start?.({ prompt }) ?? [], prompt);
}

function startArguments(agent: Agent, { prompt, reading }: LaunchRequest): string[] | Refusal {
  if (!agent.start) return { refused: `ah cannot start a new ${agent.name} session.` };
  if (prompt && !takesPrompt(agent)) {
    return { refused: `${agent.name} cannot be given a prompt as it starts. Leave the prompt out, and type it there.` };
  }
  return agent.start({ prompt, reading });
}

function argumentsFor(agent: Agent, session: Session, request: LaunchRequest, elsewhere: boolean): string[] | Refusal {
  const { mode, prompt } = request;
  if (mode === "new") return startArguments(agent, request);
  if (session.promptsOnly) return { refused: `It cannot be resumed or forked. ${ONLY_PROMPTS_LEFT}` };
  if (session.subagent && !agent.resumesSubagents) {
    return { refused: `A subagent cannot be resumed on its own. Resume its parent session.` };
  }
  if (!session.resumable) return { refused: `${agent.name} cannot resume a session in this format.` };
  if (UNSAFE_ID.test(session.id)) {
    return { refused: `This session's id is not safe to pass on: ${agent.name} could read it as an option.` };
  }
  const args = agent[mode]?.(session, { prompt, elsewhere });
  if (args && prompt && !carries(args, prompt)) {
    return {
      refused: `${agent.name} cannot be given this prompt as it resumes. Leave the prompt out, and type it there.`,
    };
  }
  return args ?? { refused: `${agent.name} has no command to ${mode} a session.` };
}

/** The user's arguments follow the agent's own, so that a flag which takes a list cannot swallow the prompt. */
function withOptions(own: readonly string[], options: readonly string[]): string[] {
  return own.toSpliced(own.includes("--") ? own.indexOf("--") : own.length, 0, ...options);
}

export function folderOf(session: Pick<Session, "cwd">, request: LaunchRequest, host: Host): string | null {
  return request.folder && request.folder !== session.cwd ? expandRecordedPath(request.folder, host) : session.cwd;
}

const located = new WeakMap<Host, Map<string, string>>();

/** Returns the program's bare name, or its full path if it is not on `PATH` but is in its default install location. */
function locatedProgram({ program, installedAt }: Agent, host: Host): string {
  const known = located.get(host) ?? new Map<string, string>();
  const places = [program, ...(installedAt?.(host) ?? [])];
  const found = known.get(program) ?? (installedAt && places.find((place) => findProgram(place, host))) ?? program;
  located.set(host, known.set(program, found));
  return found;
}

export function programFor(agent: Agent, { host, settings }: Context): string {
  return agentSettings(settings, agent.id).bin || locatedProgram(agent, host);
}

export function agentFor(session: Session, request: LaunchRequest): Agent {
  return agentOf(request.agent ?? session);
}

/** A different agent runs in its default profile, and a user-defined agent in its first home. */
function rootFor(context: Context, session: Session, { agent: named }: LaunchRequest): string {
  if (!named || named.agent === session.agent) return session.kept ? findCurrentRoot(context, session) : session.root;
  return (named.plugin && agentSettings(context.settings, named.agent).homes[0]) || "";
}

export function programOf(context: Context, session: Session, request: LaunchRequest): Pick<Launch, "program" | "env"> {
  const agent = agentFor(session, request);
  const root = rootFor(context, session, request);
  return { program: programFor(agent, context), env: (isAbsolute(root) && agent.profile?.(root, context.host)) || {} };
}

function launchOn(remote: Remote, session: Session, request: LaunchRequest): Launch | Refusal {
  const { mode, folder, ...rest } = request;
  if (mode === "new") return { refused: "ah cannot start a new session on another machine." };
  const cwd = folder && folder !== session.cwd ? folder : undefined;
  return resumeOn(remote, session.path, { ...rest, cwd, fork: mode === "fork" });
}

/** Builds the command that launches a session, or returns the reason why there is none. */
export function launchOf(context: Context, session: Session, request: LaunchRequest): Launch | Refusal {
  const cwd = folderOf(session, request, context.host);
  const agent = agentFor(session, request);
  const own = argumentsFor(agent, session, request, cwd !== session.cwd);
  if ("refused" in own) return own;
  if (session.remote) return launchOn(remoteNamed(context.settings, session.remote), session, request);
  const options = [...agentSettings(context.settings, agent.id).args, ...(request.extraArgs ?? [])];
  // cmd.exe takes the `\\?\` prefix for a network share, and will not start there.
  const start = context.host.platform === "win32" && cwd?.startsWith("\\\\?\\") ? normalizeWindowsPath(cwd) : cwd;
  return { ...programOf(context, session, request), args: withOptions(own, options), cwd: start };
}

/**
 * The same launch for a process that will not inherit our environment, as in a new tmux window.
 * It names every variable that moves the agent's history.
 */
export function withOwnProfile(launch: Launch, session: Session, host: Host): Launch {
  const ours = agentOf(session).variables.map((name) => [name, host.env[name] ?? null]);
  return { ...launch, env: { ...Object.fromEntries(ours), ...launch.env } };
}

/** Formats a launch as a shell command. For an archived session, the command to unarchive it comes first. */
export function commandLine({ host: { platform } }: Context, session: Session, launch: Launch): string {
  const unarchive = session.archived ? agentOf(session).unarchive?.(session) : undefined;
  const first = unarchive ? [{ ...launch, args: unarchive, cwd: null }] : [];
  return [...first, launch].map((each) => shellCommand(each, platform)).join(platform === "win32" ? "; " : " && ");
}
