/** Works out who reads what a command prints. */
import { isatty } from "node:tty";
import { hasAgentVariables } from "../agents/caller.ts";
import { type AnyValues, refuseTogether } from "../command/options.ts";
import type { Audience } from "../config/context.ts";
import type { Host } from "../config/host.ts";

/** These show that an agent is calling, but are not relied on to say which session it is in. Several agents set the first. */
const OTHER_MARKERS = [
  "AI_AGENT",
  "ANTIGRAVITY_AGENT",
  "CLINE_ACTIVE",
  "COPILOT_AGENT",
  "GOOSE_TERMINAL",
  "GROK_AGENT",
  "PI_CODING_AGENT",
];

/** A terminal that an agent or its editor opened for a person has the variables too, so they alone do not decide. */
export function detectAudience(values: AnyValues, host: Host): Audience {
  refuseTogether(values, "redact", ["no_redact"]);
  const hasMarker = hasAgentVariables(host.env) || OTHER_MARKERS.some((name) => host.env[name]?.trim());
  return {
    ...(hasMarker && !isatty(1) && { model: { folder: host.cwd } }),
    ...(values.redact || values.no_redact ? { redact: values.redact === true } : {}),
  };
}
