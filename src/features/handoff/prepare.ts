/** Does every step of a handoff except starting the agent. */
import { agentOf, type Named } from "../../agents/roots.ts";
import { vaultFolder } from "../../config/context.ts";
import { type LaunchRequest, launchOf, takesPrompt } from "../../history/launch.ts";
import { writeHandoffPrompt } from "../../insights/handoff-prompt.ts";
import { safeText } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import type { Launch } from "../../system/launch.ts";
import { savePackage } from "../../vault/handoffs.ts";
import { packageText } from "./package.ts";

export type Wish = Readonly<{ to: Named; note?: string; folder?: string }>;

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
export async function prepareHandoff(
  history: History,
  session: Session,
  { to, folder, ...wish }: Wish,
): Promise<Handoff> {
  const { context } = history;
  const note = history.mask(safeText(wish.note ?? "")).trim();
  const text = packageText(history, session, note);
  const path = await savePackage(vaultFolder(context), session, text);
  const prompt = writeHandoffPrompt(agentOf(session).name, path, note);
  const paste = takesPrompt(agentOf(to)) ? null : prompt;
  const request: LaunchRequest = {
    mode: "new",
    agent: to,
    reading: path,
    ...(paste ? {} : { prompt }),
    ...(folder ? { folder } : {}),
  };
  const launch = launchOf(context, session, request);
  if ("refused" in launch) throw new UserError(launch.refused);
  return { path, text, prompt, paste, request, launch };
}
