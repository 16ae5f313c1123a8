/** What each installed agent should be given. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { McpServerConfig, SetupTargets } from "../../agents/agent.ts";
import type { ConfigEntry, SetupAddition } from "./addition.ts";
import type { SetupPart } from "./ledger.ts";
import { markParagraph } from "./prose.ts";
import { PARAGRAPH, SKILLS } from "./texts.ts";

/** The events on which an agent runs `ah hook`. `timeout` is in seconds. */
const HOOKS: readonly Readonly<{ event: string; matcher?: string; timeout: number }>[] = [
  { event: "SessionStart", timeout: 10 },
  { event: "SubagentStart", timeout: 10 },
  { event: "PreToolUse", timeout: 10 },
  { event: "Stop", timeout: 10 },
];

const COPIES =
  "The stop hook keeps copies of every agent's transcripts in the vault (ah vault status), unless [vault] in ~/.ahrc turns that off.";

/** Matches the JSON of a user's own hook that runs `ah hook`. Adding ours would run it twice. */
const RUNS_HOOK = String.raw`\bah(\.js|\.cmd)?(['"\\]* ['"\\]*|","(args":\[")?)hook\b`;

type HookCommand = Readonly<{ command: string; args?: readonly string[] }>;

/** The commands that start `ah`: as a server, as a hook through a shell, and as a hook without a shell. */
export type SelfCommands = Readonly<{ server: McpServerConfig; hook: string; directHook?: HookCommand }>;
/** `sharedWith` names the other agents that use the file. */
export type DesiredEntry = Readonly<{
  agent: string;
  sharedWith?: string[];
  part: SetupPart;
  path: string;
  addition: SetupAddition;
  notes: string[];
}>;

function createServerEntry({ key, listed, entry }: SetupTargets["servers"], server: McpServerConfig): ConfigEntry {
  const value = entry(server);
  const path = [key].flat();
  return listed ? { path, value, alike: `"name":"${server.name}"` } : { path: [...path, server.name], value };
}

function createHookEntries({ hook, directHook }: SelfCommands, takesArgs = false): ConfigEntry[] {
  const command = (takesArgs && directHook) || { command: hook };
  return HOOKS.map(({ event, matcher, timeout }) => ({
    path: ["hooks", event],
    value: { ...(matcher && { matcher }), hooks: [{ type: "command", ...command, timeout }] },
    alike: RUNS_HOOK,
  }));
}

function formatSkill({ name, description, body }: (typeof SKILLS)[number]): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body.trim()}\n`;
}

export function isAgentInstalled({ signs, bySignsOnly }: SetupTargets, hasProgram: boolean): boolean {
  return (hasProgram && !bySignsOnly) || signs.some(existsSync);
}

/** Lists the skills once for every skill folder that the agent loads. */
export function listDesiredEntries(
  agent: string,
  { servers, skills, instructions, hooks }: SetupTargets,
  self: SelfCommands,
): DesiredEntry[] {
  const desired: DesiredEntry[] = [];
  const addDesired = (part: SetupPart, path: string, addition: SetupAddition, ...notes: (string | undefined)[]) =>
    desired.push({ agent, part, path, addition, notes: notes.filter((note) => note !== undefined) });
  const entries = [createServerEntry(servers, self.server)];
  addDesired("server", servers.file, { kind: "entries", syntax: servers.syntax, entries }, servers.note);
  for (const folder of skills ?? [])
    for (const skill of SKILLS)
      addDesired("skills", join(folder, skill.name, "SKILL.md"), { kind: "file", text: formatSkill(skill) });
  if (instructions) addDesired("instructions", instructions, { kind: "paragraph", text: markParagraph(PARAGRAPH) });
  if (hooks)
    addDesired(
      "hooks",
      hooks.file,
      { kind: "entries", syntax: "json", entries: createHookEntries(self, hooks.takesArgs) },
      COPIES,
      hooks.note,
    );
  return desired;
}
