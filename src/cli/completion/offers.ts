/** Lists the completions for a word. They all derive from the declarations. */
import { agentIds } from "../../agents/roots.ts";
import { flagOf, type Options } from "../../command/options.ts";
import type { Context } from "../../config/context.ts";
import type { Host } from "../../config/host.ts";
import { loadSettings } from "../../config/load-settings.ts";
import { safeText } from "../../model/safe-text.ts";
import { detectAudience } from "../audience.ts";
import { DECLARATIONS } from "../declarations.ts";
import { branches, models, type Offer, projects, sessionIds, tools } from "./indexed.ts";
import type { Place, ValuePlace } from "./place.ts";

/** Each completion is appended to `kept`, the start of the word. The shell lists files and folders itself. */
export type Offers = Readonly<{ kind: "words" | "list" | "files" | "folders"; kept: string; offers: readonly Offer[] }>;

type Source = "files" | "folders" | ((context: Context, typed: string) => Offer[]);

const commands = (): Offer[] =>
  DECLARATIONS.flatMap(({ name, aliases = [], summary }) => [name, ...aliases].map((each): Offer => [each, summary]));

const plain = (values: readonly string[]): Offer[] => values.map((value) => [value]);

/** The key is an option's name in capitals, or else its placeholder in help. A plural matches too. */
const SOURCES: Readonly<Record<string, Source>> = {
  SESSION: sessionIds,
  ID: sessionIds,
  AGENT: ({ settings }) => plain(agentIds(settings)),
  REMOTE: ({ settings }) => settings.remotes.map(({ name, host }) => [name, host]),
  PROJECT: projects,
  BRANCH: branches,
  MODEL: models,
  TOOL: tools,
  WHEN: () => plain(["today", "yesterday", "12h", "3d", "1w", "2m"]),
  COMMAND: commands,
  DIR: "folders",
  FOLDER: "folders",
  FILE: "files",
  PATH: "files",
};

function sourceOf({ name, option, typed }: ValuePlace): Source | undefined {
  const keys = [name.toUpperCase(), option.value ?? ""].map((key) => key.replace(/S$/, ""));
  const source = keys.map((key) => SOURCES[key]).find(Boolean);
  return source === sessionIds && /^[.~]|\//.test(typed) ? "files" : source;
}

function declaredValues({ command, option }: ValuePlace): Offer[] | undefined {
  if (option.choices) return plain(option.choices);
  return /^FIELDS?$/.test(option.value ?? "") ? Object.entries(command?.fields ?? {}) : undefined;
}

function flags(options: Options, word: string): Offer[] {
  return Object.entries(options).flatMap(([name, { place, short, help }]): Offer[] => {
    if (place) return [];
    return [[short && word === `-${short}` ? word : flagOf(name), help]];
  });
}

/** Drops duplicates, and values with a control character, which cannot be put on a command line. */
function fitting(offers: readonly Offer[], start: string, taken: readonly string[] = []): Offer[] {
  const seen = new Set(["", ...taken]);
  const typable = (value: string) => safeText(value) === value && !/[\t\n]/.test(value);
  return offers.filter(([value]) => value.startsWith(start) && !seen.has(value) && seen.add(value) && typable(value));
}

async function valueOffers(place: ValuePlace, word: string, host: Host): Promise<Offers> {
  const isList = place.option.type === "list";
  const taken = isList ? place.typed.split(",") : [place.typed];
  const typed = taken.pop() ?? "";
  const kept = word.slice(0, word.length - typed.length);
  const source = declaredValues(place) ?? sourceOf(place) ?? [];
  if (typeof source === "string") return { kind: source, kept, offers: [] };
  const all =
    typeof source === "function"
      ? source({ host, settings: await loadSettings(host), audience: detectAudience({}, host) }, typed)
      : source;
  // Users usually list several fields but only one of anything else, so only a field gets no space after it.
  const kind = isList && place.option.value === "FIELDS" ? "list" : "words";
  return { kind, kept, offers: fitting(all, typed, taken) };
}

export async function offersAt(place: Place, word: string, host: Host): Promise<Offers> {
  if (place.type === "value") return valueOffers(place, word, host);
  const all = place.type === "option" ? flags(place.options, word) : place.type === "command" ? commands() : [];
  return { kind: "words", kept: "", offers: fitting(all, word) };
}
