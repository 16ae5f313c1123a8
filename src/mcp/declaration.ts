import type { Declaration } from "../command/declaration.ts";
import type { Options } from "../command/options.ts";
import { REDACTION, SCOPE } from "../command/shared-options.ts";

export const DEFAULT_PORT = 7447;

const { all, dir, agent, project, since, until, running, no_archived, subagents, limit } = SCOPE;

export const STARTUP = {
  ...{ all, dir, agent, project, since, until, running, no_archived, subagents, limit },
  no_redact: REDACTION.no_redact,
  http: { type: "flag", help: "Serve many clients over HTTP on 127.0.0.1, with a token" },
  port: {
    type: "count",
    value: "PORT",
    max: 65_535,
    help: `With --http, listen here and not on ${DEFAULT_PORT}; 0 takes a free port`,
  },
  idle_exit: {
    type: "count",
    value: "SECONDS",
    min: 1,
    max: 1_000_000,
    help: "With --http, exit after this long without a request",
  },
} as const satisfies Options;

export const mcp: Declaration = {
  name: "mcp",
  changes: true,
  summary: "Serve the history to coding agents, by the Model Context Protocol",
  shortSummary: "the MCP server",
  details: [
    "It uses standard input and output, or with --http on this machine's loopback address. No tool starts an agent or changes its history, and secrets are masked in every answer.",
    "The filters given here are the tools' defaults, which a call's own arguments override. Without -a or -d the scope is the client's workspace, or else the folder that the server was started in; with --http it is every folder.",
    "Other machines are not served: run ah mcp where the sessions are.",
  ],
  examples: [
    ["claude mcp add ah -- ah mcp", "register it with Claude Code"],
    ["ah mcp -a", "every project, unless a call names a folder"],
    ["ah mcp --agent claude", "only Claude's sessions, unless a call names an agent"],
    ["ah mcp --http --idle-exit 3600", "one server for all agents, until an hour passes unused"],
  ],
  options: STARTUP,
  formats: [],
};
