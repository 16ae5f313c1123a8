/** Lists the completions for a word. They all derive from the declarations. */
import { listAgentIds } from "../../agents/roots.ts";
import { type Options, toFlag } from "../../command/options.ts";
import type { Context } from "../../config/context.ts";
import type { Host } from "../../config/host.ts";
import { loadContext } from "../../config/load-settings.ts";
import { getProjectName } from "../../history/scope.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { detectAudience } from "../audience.ts";
import { DECLARATIONS } from "../declarations.ts";
import { type Completion, completeSessionField, completeSessions, completeTools } from "./indexed.ts";
import type { CompletionSlot, ValueSlot } from "./slot.ts";

/** Each completion is appended to `kept`, the start of the word. The shell lists files and folders itself. */
export type Completions = Readonly<{
  kind: "words" | "list" | "files" | "folders";
  kept: string;
  offers: readonly Completion[];
}>;

type CompletionSource = "files" | "folders" | ((context: Context, typed: string) => Completion[]);

const completeCommands = (): Completion[] =>
  DECLARATIONS.flatMap(({ name, aliases = [], summary }) =>
    [name, ...aliases].map((each): Completion => [each, summary]),
  );

const toCompletions = (values: readonly string[]): Completion[] => values.map((value) => [value]);

/** The key is an option's name in capitals, or else its placeholder in help. A plural matches too. */
const SOURCES: Readonly<Record<string, CompletionSource>> = {
  SESSION: completeSessions,
  ID: completeSessions,
  AGENT: ({ settings }) => toCompletions(listAgentIds(settings)),
  REMOTE: ({ settings }) => settings.remotes.map(({ name, host }) => [name, host]),
  PROJECT: completeSessionField(getProjectName),
  BRANCH: completeSessionField(({ branch }) => branch),
  MODEL: completeSessionField(({ model }) => model),
  TAG: completeSessionField(({ tags }) => tags),
  TOOL: completeTools,
  WHEN: () => toCompletions(["today", "yesterday", "12h", "3d", "1w", "2m"]),
  COMMAND: completeCommands,
  DIR: "folders",
  FOLDER: "folders",
  FILE: "files",
  PATH: "files",
};

function findSource({ name, option, typed }: ValueSlot): CompletionSource | undefined {
  const keys = [name.toUpperCase(), option.value ?? ""].map((key) => key.replace(/S$/, ""));
  const source = keys.map((key) => SOURCES[key]).find(Boolean);
  return source === completeSessions && /^[.~]|\//.test(typed) ? "files" : source;
}

function listDeclaredValues({ command, option }: ValueSlot): Completion[] | undefined {
  if (option.choices) return toCompletions(option.choices);
  return /^FIELDS?$/.test(option.value ?? "") ? Object.entries(command?.fields ?? {}) : undefined;
}

function completeFlags(options: Options, word: string): Completion[] {
  return Object.entries(options).flatMap(([name, { place, short, help }]): Completion[] => {
    if (place) return [];
    return [[short && word === `-${short}` ? word : toFlag(name), help]];
  });
}

/** Drops duplicates, and values with a control character, which cannot be put on a command line. */
function filterCompletions(offers: readonly Completion[], start: string, taken: readonly string[] = []): Completion[] {
  const seen = new Set(["", ...taken]);
  const isTypable = (value: string) => sanitizeText(value) === value && !/[\t\n]/.test(value);
  return offers.filter(([value]) => value.startsWith(start) && !seen.has(value) && seen.add(value) && isTypable(value));
}

async function completeValue(place: ValueSlot, word: string, host: Host): Promise<Completions> {
  const isList = place.option.type === "list";
  const taken = isList ? place.typed.split(",") : [place.typed];
  const typed = taken.pop() ?? "";
  const kept = word.slice(0, word.length - typed.length);
  const source = listDeclaredValues(place) ?? findSource(place) ?? [];
  if (typeof source === "string") return { kind: source, kept, offers: [] };
  const all = Array.isArray(source)
    ? source
    : source({ ...(await loadContext(host)), audience: detectAudience({}, host) }, typed);
  // Users usually list several fields but only one of anything else, so only a field gets no space after it.
  const kind = isList && place.option.value === "FIELDS" ? "list" : "words";
  return { kind, kept, offers: filterCompletions(all, typed, taken) };
}

export async function listCompletions(place: CompletionSlot, word: string, host: Host): Promise<Completions> {
  if (place.type === "value") return completeValue(place, word, host);
  const all =
    place.type === "option" ? completeFlags(place.options, word) : place.type === "command" ? completeCommands() : [];
  return { kind: "words", kept: "", offers: filterCompletions(all, word) };
}
