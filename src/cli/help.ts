import type { Declaration } from "../command/declaration.ts";
import { type Option, type Options, toFlag } from "../command/options.ts";
import { MATCHING, SCOPE } from "../command/shared-options.ts";
import { REMOTE } from "../history/remote-names.ts";
import { ALL_GROUPS } from "./declarations.ts";
import { getCommonOptions, getDisplayOptions, getPickerOptions } from "./flags.ts";

export type HelpEntry = readonly [term: string, meaning: string];
export type HelpSection = readonly [title: string, pairs: readonly HelpEntry[]];

export const ABOUT = "Find, read and resume the sessions that coding agents leave on disk";

function toHelpEntry([name, option]: readonly [string, Option]): HelpEntry {
  const { help, choices = [] } = option;
  const meaning = choices.every((choice) => help.includes(choice)) ? help : `${help}: ${choices.join(", ")}`;
  if (option.place) return [option.value ?? name, meaning];
  const flags = `${option.short ? `-${option.short}, ` : "    "}${toFlag(name)}`;
  return [option.value ? `${flags} ${option.value}` : flags, meaning];
}

export const toHelpEntries = (options: Options): HelpEntry[] => Object.entries(options).map(toHelpEntry);

export function formatUsageLine({ name, options }: Declaration): string {
  const placed = Object.values(options).flatMap(({ place, value, type }) =>
    place ? `[${place === "rest" ? "-- " : ""}${value}${type === "words" ? "..." : ""}]` : [],
  );
  return ["ah", name, "[OPTIONS]", ...placed].join(" ");
}

export function buildHelpSections(command: Declaration): HelpSection[] {
  const options = Object.entries(command.options);
  const isScopeOption = ([name, option]: [string, Option]) =>
    Object.entries(SCOPE).some(([key, shared]) => key === name && shared === option);
  const sections: HelpSection[] = [
    ["Arguments", options.filter(([, option]) => option.place).map(toHelpEntry)],
    ["Options", options.filter((entry) => !entry[1].place && !isScopeOption(entry)).map(toHelpEntry)],
    ["Which sessions", options.filter(isScopeOption).map(toHelpEntry)],
    ["Picking one", toHelpEntries(getPickerOptions(command))],
    ["Output", toHelpEntries({ ...getDisplayOptions(command), ...getCommonOptions(command) })],
    ["Examples", command.examples ?? []],
  ];
  return sections.filter(([, pairs]) => pairs.length > 0);
}

function wrapText(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(20, width) - 2}}\\S(?= |$)|\\S+`, "g")) ?? [];
}

function renderSection([title, pairs]: HelpSection, columns: number): string[] {
  const width = Math.min(30, Math.max(...pairs.map(([term]) => term.length)));
  const lines = pairs.flatMap(([term, meaning]) => {
    const [first = "", ...rest] = wrapText(meaning, columns - width - 5);
    const hanging = (term.length > width ? [first, ...rest] : rest).map((line) => `${" ".repeat(width + 4)}${line}`);
    return [term.length > width ? `  ${term}` : `  ${term.padEnd(width)}  ${first}`, ...hanging];
  });
  return ["", title, ...lines];
}

function renderCommandHelp(command: Declaration, columns: number): string[] {
  const details = (command.details ?? []).flatMap((paragraph) => ["", ...wrapText(paragraph, columns - 1)]);
  const sections = buildHelpSections(command).flatMap((section) => renderSection(section, columns));
  return [command.summary, "", `Usage: ${formatUsageLine(command)}`, ...details, ...sections];
}

function renderFiltersHelp(columns: number): string[] {
  const opening = "Most commands take these. Without -a, -d or --here, most look at exactly the current folder.";
  const sections: HelpSection[] = [
    ["Which sessions", toHelpEntries(SCOPE)],
    ["What they hold", toHelpEntries(MATCHING)],
    ["Other machines", toHelpEntries(REMOTE)],
  ];
  return [...wrapText(opening, columns - 1), ...sections.flatMap((section) => renderSection(section, columns))];
}

const TITLE_CELLS = 12;
const COMMAND_CELLS = 34;

/** Every command on a screen of 80 by 24, with a line left for the prompt. */
function renderOverview(): string[] {
  const groups = Object.entries(ALL_GROUPS).flatMap(([title, commands]) => {
    const cells = commands.map(({ name, shortSummary }) => `${name.padEnd(11)} ${shortSummary}`.padEnd(COMMAND_CELLS));
    const rows = cells.flatMap((cell, i) => (i % 2 === 0 ? `${cell}${cells[i + 1] ?? ""}`.trimEnd() : []));
    return rows.map((row, i) => (i === 0 ? title : "").padEnd(TITLE_CELLS) + row);
  });
  return [
    "Usage: ah [WORDS] to find a coding agent's session (try --demo), or ah COMMAND",
    ...groups,
    "Most cover this folder; -a covers all. See ah help COMMAND and ah help filters.",
  ];
}

export function renderHelp(command: Declaration | null, aboutFilters: boolean): string[] {
  const columns = Math.min(process.stdout.columns || 120, 120);
  if (command) return renderCommandHelp(command, columns);
  return aboutFilters ? renderFiltersHelp(columns) : renderOverview();
}
