import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { geminiInstructions } from "./gemini/instructions.ts";
import { readChat } from "./gemini/read.ts";
import { planRestore } from "./gemini/restore.ts";
import { readRetentionDays } from "./gemini/retention.ts";
import { listSources } from "./gemini/sources.ts";
import { wireGemini } from "./wirings.ts";

/** The variable stands for the user's home, not for the agent's folder. */
const homeOf = (host: Host) => expandPath(host.env.GEMINI_CLI_HOME || host.home, host);
const sandboxOf = (host: Host) => (host.platform === "darwin" ? [join(homeOf(host), ".cache", ".gemini")] : []);

function profile(root: string, host: Host): Record<string, string | null> {
  if (basename(root) !== ".gemini" || sandboxOf(host).includes(root)) return {};
  if (dirname(root) !== host.home) return { GEMINI_CLI_HOME: dirname(root) };
  return homeOf(host) === host.home ? {} : { GEMINI_CLI_HOME: null };
}

export const gemini: Agent = {
  id: "gemini",
  name: "Gemini CLI",
  short: "ge",
  color: "blue",
  checked: "files",
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["GEMINI_CLI_HOME"],
  roots: (host) => [join(homeOf(host), ".gemini"), ...sandboxOf(host)],
  profile,
  places: (root) => [join(root, "tmp")],
  sources: listSources,
  read: readChat,
  planRestore,
  deletesAfterDays: readRetentionDays,
  wire: wireGemini,
  instructions: geminiInstructions,
  tellsChildren: { marker: "GEMINI_CLI" },
  program: "gemini",
  // Given a first prompt, a resumed session sends it but shows neither it nor the reply.
  resume: (session) => ["--resume", session.id],
  start: ({ prompt }) => (prompt ? [`--prompt-interactive=${prompt}`] : []),
};
