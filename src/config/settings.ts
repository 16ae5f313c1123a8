import { join } from "node:path";
import type { Groups } from "../model/lesson.ts";
import type { Theme } from "../model/line.ts";
import { type BrowserSettings, DEFAULT_BROWSER_SETTINGS } from "./browser-settings.ts";
import type { Keymap } from "./default-keys.ts";
import type { Host } from "./host.ts";

export type AgentSettings = Readonly<{
  disabled: boolean;
  /** The agent's program, in place of the one on `PATH`. */
  bin: string | null;
  /** Added to every command that starts the agent. */
  args: readonly string[];
  /** Further home folders (profiles). */
  homes: readonly string[];
  /** For a custom agent: the built-in agent whose format it uses. */
  plugin: string | null;
  /** Globs of further session files. Each is absolute or starts with `~/`. */
  patterns: readonly string[];
  /** For error messages: the file, line and name of its `plugin` key, or else of its table. */
  place?: string;
}>;

/** Another machine that has `ah`. */
export type Remote = Readonly<{ name: string; host: string; ahPath: string }>;

/** `exclude`: sessions that ran in or below these folders are not copied. */
export type VaultSettings = Readonly<{ enabled: boolean; path: string | null; exclude: readonly string[] }>;

/** The user's price for a model, in dollars for a million tokens. `model` is in lower case and may end in `*`. */
export type Price = Readonly<{ model: string; provider: string | null }> &
  Readonly<Record<"input" | "output" | "cacheRead" | "cacheWrite" | "cacheWriteHour", number>>;

/** An Ollama server and its embedding model. `timeout` is the seconds that a query waits for it. */
export type SemanticSettings = Readonly<{ url: string; model: string; minSimilarity: number; timeout: number }>;

/** What an enforced lesson does to a call that it matches. */
type HookSettings = Readonly<{ enforce: "ask" | "deny" | "off" }>;

export type Settings = Readonly<{
  vault: VaultSettings;
  hooks: HookSettings;
  agents: Readonly<Record<string, AgentSettings>>;
  groups: Groups;
  remotes: readonly Remote[];
  prices: readonly Price[];
  semantic: SemanticSettings | null;
  browser: BrowserSettings;
  keys: Keymap;
  theme: Theme;
  /** Warnings about unknown keys in the file. */
  warnings: readonly string[];
}>;

export const NO_SETTINGS: Settings = {
  vault: { enabled: true, path: null, exclude: [] },
  hooks: { enforce: "ask" },
  agents: {},
  groups: {},
  remotes: [],
  prices: [],
  semantic: null,
  browser: DEFAULT_BROWSER_SETTINGS,
  keys: {},
  theme: {},
  warnings: [],
};

const DEFAULT_AGENT_SETTINGS: AgentSettings = {
  disabled: false,
  bin: null,
  args: [],
  homes: [],
  plugin: null,
  patterns: [],
};

export function getAgentSettings({ agents }: Settings, agent: string): AgentSettings {
  return (Object.hasOwn(agents, agent) && agents[agent]) || DEFAULT_AGENT_SETTINGS;
}

export function getSettingsPath(host: Host): string {
  return join(host.home, ".ahrc");
}
