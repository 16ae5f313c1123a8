import type { Declaration } from "../command/declaration.ts";
import { flagOf, type Option, type Options } from "../command/options.ts";
import { MATCHING, SCOPE } from "../command/shared-options.ts";
import { REMOTE } from "../history/remote-names.ts";
import { commonOptions, displayOptions, pickingOptions } from "./flags.ts";

export type Pair = readonly [term: string, meaning: string];
export type Section = readonly [title: string, pairs: readonly Pair[]];

export const ABOUT = "Find, read and resume the sessions that coding agents leave on disk";

function pairOf([name, option]: readonly [string, Option]): Pair {
  const { help, choices = [] } = option;
  const meaning = choices.every((choice) => help.includes(choice)) ? help : `${help}: ${choices.join(", ")}`;
  if (option.place) return [option.value ?? name, meaning];
  const flags = `${option.short ? `-${option.short}, ` : "    "}${flagOf(name)}`;
  return [option.value ? `${flags} ${option.value}` : flags, meaning];
}

export const pairsOf = (options: Options): Pair[] => Object.entries(options).map(pairOf);

export function usageOf({ name, options }: Declaration): string {
  const placed = Object.values(options).flatMap(({ place, value, type }) =>
    place ? `[${place === "rest" ? "-- " : ""}${value}${type === "words" ? "..." : ""}]` : [],
  );
  return ["ah", name, "[OPTIONS]", ...placed].join(" ");
}

export function sectionsOf(command: Declaration): Section[] {
  const options = Object.entries(command.options);
  const inScope = ([name, option]: [string, Option]) =>
    Object.entries(SCOPE).some(([key, shared]) => key === name && shared === option);
  const sections: Section[] = [
    ["Arguments", options.filter(([, option]) => option.place).map(pairOf)],
    ["Options", options.filter((entry) => !entry[1].place && !inScope(entry)).map(pairOf)],
    ["Which sessions", options.filter(inScope).map(pairOf)],
    ["Picking one", pairsOf(pickingOptions(command))],
    ["Output", pairsOf({ ...displayOptions(command), ...commonOptions(command) })],
    ["Examples", command.examples ?? []],
  ];
  return sections.filter(([, pairs]) => pairs.length > 0);
}

function wrapped(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(20, width) - 2}}\\S(?= |$)|\\S+`, "g")) ?? [];
}

function sectionLines([title, pairs]: Section, columns: number): string[] {
  const width = Math.min(30, Math.max(...pairs.map(([term]) => term.length)));
  const lines = pairs.flatMap(([term, meaning]) => {
    const [first = "", ...rest] = wrapped(meaning, columns - width - 5);
    const hanging = (term.length > width ? [first, ...rest] : rest).map((line) => `${" ".repeat(width + 4)}${line}`);
    return [term.length > width ? `  ${term}` : `  ${term.padEnd(width)}  ${first}`, ...hanging];
  });
  return ["", title, ...lines];
}

export function commandHelp(command: Declaration, columns: number): string[] {
  const details = (command.details ?? []).flatMap((paragraph) => ["", ...wrapped(paragraph, columns - 1)]);
  const sections = sectionsOf(command).flatMap((section) => sectionLines(section, columns));
  return [command.summary, "", `Usage: ${usageOf(command)}`, ...details, ...sections];
}

export function filtersHelp(columns: number): string[] {
  const opening = "Most commands take these. Without -a, -d or --here, most look at exactly the current folder.";
  const sections: Section[] = [
    ["Which sessions", pairsOf(SCOPE)],
    ["What they hold", pairsOf(MATCHING)],
    ["Other machines", pairsOf(REMOTE)],
  ];
  return [...wrapped(opening, columns - 1), ...sections.flatMap((section) => sectionLines(section, columns))];
}
