import type { AgentRef } from "../../agents/roots.ts";
import type { Launch } from "../../system/launch.ts";

/** What `prepareTransfer(history, session, request)` in `transfer.ts` is asked to make. */
export type TransferRequest = Readonly<{
  /** The default is the session's own agent. */
  to?: AgentRef;
  /** The number of any entry in the last turn to keep. The default is the whole session. */
  at?: number;
  folder?: string;
  prompt?: string;
  extraArgs?: readonly string[];
  /** In tokens. */
  budget?: number;
  /** Leaves secrets unmasked. */
  noRedact?: boolean;
}>;

/** `notes` are sentences for the user, to be shown before the agent starts. */
export type Transfer = Readonly<{ launch: Launch; notes: readonly string[] }>;
