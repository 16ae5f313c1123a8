/** Does every step of a handoff except starting the agent. */
import { type AgentRef, getAgent } from "../../agents/roots.ts";
import { getVaultFolder } from "../../config/context.ts";
import { acceptsInitialPrompt, buildLaunch, type LaunchRequest } from "../../history/launch.ts";
import { writeHandoffPrompt } from "../../insights/handoff-prompt.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import type { Launch } from "../../system/launch.ts";
import { savePackage } from "../../vault/handoffs.ts";
import { formatHandoffPackage } from "./package.ts";

export type HandoffOptions = Readonly<{ to: AgentRef; note?: string; folder?: string }>;

export type Handoff = Readonly<{
  /** The package's path in the vault, and its text. */
  path: string;
  text: string;
  /** A one-line prompt that tells the agent to work from the package. */
  prompt: string;
  /** The prompt, if the user must paste it because the command cannot pass it. */
  paste: string | null;
  request: LaunchRequest;
  launch: Launch;
}>;

/** Writes the package, masked if the history is. Starts nothing. */
export async function prepareHandoff(history: History, session: Session, options: HandoffOptions): Promise<Handoff> {
  const { to, folder } = options;
  const { context } = history;
  const note = history.mask(sanitizeText(options.note ?? "")).trim();
  const text = formatHandoffPackage(history, session, note, getAgent(to).readLimit);
  const path = await savePackage(getVaultFolder(context), session, text);
  const prompt = writeHandoffPrompt(getAgent(session).name, path, note);
  const paste = acceptsInitialPrompt(getAgent(to)) ? null : prompt;
  const optional = { ...(paste ? {} : { prompt }), ...(folder ? { folder } : {}) };
  const request: LaunchRequest = { mode: "new", agent: to, reading: path, ...optional };
  const launch = buildLaunch(context, session, request);
  if ("refused" in launch) throw new UserError(launch.refused);
  return { path, text, prompt, paste, request, launch };
}
