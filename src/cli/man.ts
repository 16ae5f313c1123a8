/** The manual pages, in roff, made from the same tables as the help. */
import { AGENTS } from "../agents/registry.ts";
import type { Declaration } from "../command/declaration.ts";
import { SCOPE } from "../command/shared-options.ts";
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { listHelpSections } from "../view/dialogs/help.ts";
import { DECLARATIONS, findDeclaration } from "./declarations.ts";
import { BROWSER, COMMON } from "./flags.ts";
import { ABOUT, buildHelpSections, formatUsageLine, type HelpEntry, type HelpSection, toHelpEntries } from "./help.ts";

const DESCRIPTION = [
  "Without a command, ah opens a full-screen browser of every agent's sessions, and WORDS are its first query. In a pipe it prints the matching sessions instead.",
  "Commands look at the current folder; -a looks everywhere. To search for words that start with a command's name or a dash, put -- first.",
  "ah never changes an agent's history. It keeps an index of it, which each command brings up to date.",
];

const ENVIRONMENT: readonly HelpEntry[] = [
  ["AH_PAGER, PAGER", "The pager; less if neither is set. An empty AH_PAGER turns paging off"],
  ["AH_BACKGROUND_BACKUP", "0 stops commands from starting the process that finishes copies for the vault"],
  ["AH_SELECTOR", "An outside selector for -i, in place of the built-in finder"],
  ["AH_COLOR", "1 gives colour even in a pipe"],
  ["NO_COLOR", "No colour. It wins over --color and AH_COLOR"],
  ["XDG_CACHE_HOME, XDG_DATA_HOME", "Stand in for ~/.cache and ~/.local/share"],
  ...AGENTS.flatMap(({ name, variables }): HelpEntry[] =>
    variables.length > 0 ? [[variables.join(", "), `Where ${name} keeps its history`]] : [],
  ),
];

const FILES: readonly HelpEntry[] = [
  ["~/.ahrc", "Optional settings, in TOML: agents under [agents.NAME] and other machines under [remotes.NAME]"],
  ["~/.cache/ah", "The index. It is built again if it is deleted"],
  ["~/.local/share/ah", "The vault: your own data, such as earlier queries and moved folders"],
];

const EXIT_STATUS: readonly HelpEntry[] = [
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

export function escapeRoff(text: string): string {
  const formatCode = (sign: string) => `\\[u${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
  return text
    .replace(/[ \t\n]+/g, " ")
    .trim()
    .replace(/[\\'"`~^-]|[^ -~]/gu, (sign) => SIGNS[sign] ?? formatCode(sign))
    .replace(/^\./, "\\&.");
}

const formatBold = (text: string) => `\\fB${escapeRoff(text)}\\fR`;
const formatHeading = (title: string) => `.SH "${escapeRoff(title.toUpperCase())}"`;
const formatParagraphs = (texts: readonly string[]) =>
  texts.flatMap((text, i) => [...(i > 0 ? [".PP"] : []), escapeRoff(text)]);
const formatList = (pairs: readonly HelpEntry[]) =>
  pairs.flatMap(([term, meaning]) => [".TP", formatBold(term), escapeRoff(meaning)]);
const formatSection = ([title, pairs]: HelpSection) => [formatHeading(title), ...formatList(pairs)];

function formatOpening(name: string, summary: string, usages: readonly string[], version: string): string[] {
  return [
    `.TH "${escapeRoff(name.toUpperCase())}" 1 "" "ah ${escapeRoff(version)}" "User Commands"`,
    ".nh",
    ".ad l",
    formatHeading("Name"),
    `${escapeRoff(name)} \\- ${escapeRoff(summary)}`,
    formatHeading("Synopsis"),
    usages.map(formatBold).join("\n.br\n"),
  ];
}

function formatDescription({ summary, aliases = [], details = [] }: Declaration): string[] {
  return formatParagraphs([`${summary}.${aliases.map((alias) => ` Also ah ${alias}.`).join("")}`, ...details]);
}

function renderCommandPage(command: Declaration, version: string): string[] {
  const fields = Object.entries(command.fields ?? {});
  return [
    ...formatOpening(`ah-${command.name}`, command.summary, [formatUsageLine(command)], version),
    formatHeading("Description"),
    ...formatDescription(command),
    ...buildHelpSections(command).flatMap(formatSection),
    ...(fields.length > 0 ? formatSection(["Fields", fields]) : []),
    ...formatSection(["Exit status", EXIT_STATUS]),
    formatHeading("See also"),
    ".BR ah (1)",
  ];
}

/** A command within the whole page, where what commands share is given once. */
function renderCommandPart(command: Declaration): string[] {
  const listTerms = (pairs: readonly HelpEntry[]) => pairs.map(([term]) => term);
  const common = listTerms(toHelpEntries(COMMON));
  const parts = buildHelpSections(command).flatMap(([title, pairs]) => {
    if (listTerms(pairs).join() === listTerms(toHelpEntries(SCOPE)).join())
      return [".PP", "It takes the options under WHICH SESSIONS."];
    return [
      ...(title === "Examples" ? [".PP", "Examples:"] : []),
      ...formatList(pairs.filter(([term]) => !common.includes(term))),
    ];
  });
  const fields = Object.keys(command.fields ?? {}).join(", ");
  const named = fields ? [".PP", escapeRoff(`Fields: ${fields}. ah man ${command.name} describes them.`)] : [];
  return [`.SS "${escapeRoff(formatUsageLine(command))}"`, ...formatDescription(command), ...parts, ...named];
}

function renderWholePage(version: string): string[] {
  const browser = listHelpSections(false).flatMap(({ title, entries }) => [
    `.SS "${escapeRoff(title)}"`,
    ...formatList(entries),
  ]);
  return [
    ...formatOpening("ah", ABOUT, ["ah [WORDS...]", "ah COMMAND [OPTIONS]"], version),
    formatHeading("Description"),
    ...formatParagraphs(DESCRIPTION),
    ...formatSection(["Options", toHelpEntries({ demo: BROWSER.demo, ...COMMON })]),
    formatHeading("Commands"),
    ...DECLARATIONS.flatMap(renderCommandPart),
    ...formatSection(["Which sessions", toHelpEntries(SCOPE)]),
    formatHeading("The browser"),
    "F1 shows these keys. ah find takes the same queries as the search box.",
    ...browser,
    ...formatSection(["Environment", ENVIRONMENT]),
    ...formatSection(["Files", FILES]),
    ...formatSection(["Exit status", EXIT_STATUS]),
  ];
}

export function renderManPage(name: string | undefined, version: string): string {
  const command = name === undefined ? null : findDeclaration(name);
  if (command === undefined) {
    const names = DECLARATIONS.map((each) => each.name);
    throw new UserError(`There is no command '${name}'.${suggestName(name ?? "", names)} ah --help lists them.`);
  }
  return `${(command ? renderCommandPage(command, version) : renderWholePage(version)).join("\n")}\n`;
}
