/** The manual pages, in roff, made from the same tables as the help. */
import { AGENTS } from "../agents/registry.ts";
import type { Declaration } from "../command/declaration.ts";
import { SCOPE } from "../command/shared-options.ts";
import { didYouMean } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { helpSections } from "../view/dialogs/help.ts";
import { DECLARATIONS, declarationNamed } from "./declarations.ts";
import { BROWSER, COMMON } from "./flags.ts";
import { ABOUT, type Pair, pairsOf, type Section, sectionsOf, usageOf } from "./help.ts";

const DESCRIPTION = [
  "Without a command, ah opens a full-screen browser of every agent's sessions, and WORDS are its first query. In a pipe it prints the matching sessions instead.",
  "Commands look at the current folder; -a looks everywhere. To search for words that start with a command's name or a dash, put -- first.",
  "ah never changes an agent's history. It keeps an index of it, which each command brings up to date.",
];

const ENVIRONMENT: readonly Pair[] = [
  ["AH_PAGER, PAGER", "The pager; less if neither is set. An empty AH_PAGER turns paging off"],
  ["AH_BACKGROUND_BACKUP", "0 stops commands from starting the process that finishes copies for the vault"],
  ["AH_SELECTOR", "An outside selector for -i, in place of the built-in finder"],
  ["AH_COLOR", "1 gives colour even in a pipe"],
  ["NO_COLOR", "No colour. It wins over --color and AH_COLOR"],
  ["XDG_CACHE_HOME, XDG_DATA_HOME", "Stand in for ~/.cache and ~/.local/share"],
  ...AGENTS.flatMap(({ name, variables }): Pair[] =>
    variables.length > 0 ? [[variables.join(", "), `Where ${name} keeps its history`]] : [],
  ),
];

const FILES: readonly Pair[] = [
  ["~/.ahrc", "Optional settings, in TOML: agents under [agents.NAME] and other machines under [remotes.NAME]"],
  ["~/.cache/ah", "The index. It is built again if it is deleted"],
  ["~/.local/share/ah", "The vault: your own data, such as earlier queries and moved folders"],
];

const EXIT_STATUS: readonly Pair[] = [
  ["0", "Success, also when nothing is found inside sessions"],
  [
    "1",
    "A failure; nothing for find, log, project, agent or memory to list; or no session for a command that needs one",
  ],
  ["2", "An unknown option, a missing value or a stray word on the command line"],
  ["130", "Cancelled"],
  ["Others", "Once an agent is started, the status is the agent's"],
];

/** Roff would turn these into typographic signs, which a shell does not take when they are copied. */
const SIGNS: Readonly<Record<string, string>> = {
  "\\": "\\e",
  "-": "\\-",
  "'": "\\(aq",
  '"': "\\(dq",
  "`": "\\(ga",
  "~": "\\(ti",
  "^": "\\(ha",
  "\u00a0": "\\ ",
};

export function roff(text: string): string {
  const code = (sign: string) => `\\[u${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
  return text
    .replace(/[ \t\n]+/g, " ")
    .trim()
    .replace(/[\\'"`~^-]|[^ -~]/gu, (sign) => SIGNS[sign] ?? code(sign))
    .replace(/^\./, "\\&.");
}

const bold = (text: string) => `\\fB${roff(text)}\\fR`;
const heading = (title: string) => `.SH "${roff(title.toUpperCase())}"`;
const paragraphs = (texts: readonly string[]) => texts.flatMap((text, i) => [...(i > 0 ? [".PP"] : []), roff(text)]);
const list = (pairs: readonly Pair[]) => pairs.flatMap(([term, meaning]) => [".TP", bold(term), roff(meaning)]);
const section = ([title, pairs]: Section) => [heading(title), ...list(pairs)];

function opening(name: string, summary: string, usages: readonly string[], version: string): string[] {
  return [
    `.TH "${roff(name.toUpperCase())}" 1 "" "ah ${roff(version)}" "User Commands"`,
    ".nh",
    ".ad l",
    heading("Name"),
    `${roff(name)} \\- ${roff(summary)}`,
    heading("Synopsis"),
    usages.map(bold).join("\n.br\n"),
  ];
}

function description({ summary, aliases = [], details = [] }: Declaration): string[] {
  return paragraphs([`${summary}.${aliases.map((alias) => ` Also ah ${alias}.`).join("")}`, ...details]);
}

function commandPage(command: Declaration, version: string): string[] {
  const fields = Object.entries(command.fields ?? {});
  return [
    ...opening(`ah-${command.name}`, command.summary, [usageOf(command)], version),
    heading("Description"),
    ...description(command),
    ...sectionsOf(command).flatMap(section),
    ...(fields.length > 0 ? section(["Fields", fields]) : []),
    ...section(["Exit status", EXIT_STATUS]),
    heading("See also"),
    ".BR ah (1)",
  ];
}

/** A command within the whole page, where what commands share is given once. */
function commandPart(command: Declaration): string[] {
  const termsOf = (pairs: readonly Pair[]) => pairs.map(([term]) => term);
  const common = termsOf(pairsOf(COMMON));
  const parts = sectionsOf(command).flatMap(([title, pairs]) => {
    if (termsOf(pairs).join() === termsOf(pairsOf(SCOPE)).join())
      return [".PP", "It takes the options under WHICH SESSIONS."];
    return [
      ...(title === "Examples" ? [".PP", "Examples:"] : []),
      ...list(pairs.filter(([term]) => !common.includes(term))),
    ];
  });
  const fields = Object.keys(command.fields ?? {}).join(", ");
  const named = fields ? [".PP", roff(`Fields: ${fields}. ah man ${command.name} describes them.`)] : [];
  return [`.SS "${roff(usageOf(command))}"`, ...description(command), ...parts, ...named];
}

function wholePage(version: string): string[] {
  const browser = helpSections(false).flatMap(({ title, entries }) => [`.SS "${roff(title)}"`, ...list(entries)]);
  return [
    ...opening("ah", ABOUT, ["ah [WORDS...]", "ah COMMAND [OPTIONS]"], version),
    heading("Description"),
    ...paragraphs(DESCRIPTION),
    ...section(["Options", pairsOf({ demo: BROWSER.demo, ...COMMON })]),
    heading("Commands"),
    ...DECLARATIONS.flatMap(commandPart),
    ...section(["Which sessions", pairsOf(SCOPE)]),
    heading("The browser"),
    "F1 shows these keys. ah find takes the same queries as the search box.",
    ...browser,
    ...section(["Environment", ENVIRONMENT]),
    ...section(["Files", FILES]),
    ...section(["Exit status", EXIT_STATUS]),
  ];
}

export function manPage(name: string | undefined, version: string): string {
  const command = name === undefined ? null : declarationNamed(name);
  if (command === undefined) {
    const names = DECLARATIONS.map((each) => each.name);
    throw new UserError(`There is no command '${name}'.${didYouMean(name ?? "", names)} ah --help lists them.`);
  }
  return `${(command ? commandPage(command, version) : wholePage(version)).join("\n")}\n`;
}
