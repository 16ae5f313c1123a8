/** What each installed agent should be given. */
import { join } from "node:path";
import type { McpServerConfig, SetupTargets } from "../../agents/agent.ts";
import type { ConfigEntry, SetupAddition } from "./addition.ts";
import type { SetupPart } from "./ledger.ts";
import { markParagraph } from "./prose.ts";
import { PARAGRAPH, SKILLS } from "./texts.ts";

/** The events on which an agent runs `ah hook`. */
const HOOK_EVENTS = ["SessionStart", "SubagentStart", "PreToolUse", "Stop"];
const HOOK_TIMEOUT_SECONDS = 10;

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
  return HOOK_EVENTS.map((event) => ({
    path: ["hooks", event],
    value: { hooks: [{ type: "command", ...command, timeout: HOOK_TIMEOUT_SECONDS }] },
    alike: RUNS_HOOK,
  }));
}

function formatSkill({ name, description, body }: (typeof SKILLS)[number]): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body.trim()}\n`;
}

/** Lists the skills once for every skill folder that the agent loads. */
export function listDesiredEntries(agent: string, targets: SetupTargets, self: SelfCommands): DesiredEntry[] {
  const { servers, skills, instructions, hooks } = targets;
  const desired: DesiredEntry[] = [];
  const addDesired = (part: SetupPart, path: string, addition: SetupAddition, ...notes: (string | undefined)[]) =>
    desired.push({ agent, part, path, addition, notes: notes.filter((note) => note !== undefined) });
  const entries = [createServerEntry(servers, self.server)];
  addDesired("server", servers.file, { kind: "entries", syntax: servers.syntax, entries }, servers.note);
  for (const folder of skills ?? [])
    for (const skill of SKILLS)
      addDesired("skills", join(folder, skill.name, "SKILL.md"), { kind: "file", text: formatSkill(skill) });
  if (instructions) addDesired("instructions", instructions, { kind: "paragraph", text: markParagraph(PARAGRAPH) });
  if (hooks) {
    const entries = createHookEntries(self, hooks.takesArgs);
    addDesired("hooks", hooks.file, { kind: "entries", syntax: "json", entries }, COPIES, hooks.note);
  }
  return desired;
}
