import type { Caller } from "../../command/command-context.ts";
import { SILENT_CALLER } from "../../command/command-context.ts";
import { withCommandContext } from "../../command/with-context.ts";
import type { Context } from "../../config/context.ts";
import { runContext } from "../../features/digest/run-context.ts";
import { asRecord } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { HookEvent } from "../event.ts";

export type StartingSession = Pick<HookEvent, "cwd" | "sessionId" | "transcriptPath">;

const BUDGET = 1800;
const ENDING = "(End of the record from `ah context`. For more on one session: `ah digest SESSION`.)";

/** `deliver` is called before the backup that follows any command. It receives `undefined` if there is no other session. */
export async function withPrimer(
  context: Context,
  { cwd, sessionId, transcriptPath }: StartingSession,
  onWait: () => void,
  deliver: (text: string | undefined) => Promise<unknown>,
): Promise<void> {
  const caller: Caller = { ...SILENT_CALLER, onProgress: (progress) => progress?.waiting && onWait() };
  const isWanted = ({ id, path }: Session) => id !== sessionId && path !== transcriptPath;
  const audience = { model: { folder: cwd ?? context.host.cwd } };
  await withCommandContext({ ...context, audience }, caller, async (run) => {
    const { sessions, markdown } = asRecord((await runContext({ dir: cwd, budget: BUDGET }, run, isWanted)).data);
    await deliver(sessions ? `${markdown}\n\n${ENDING}` : undefined);
  });
}
