// Writes the tables of docs/reference.md, between their markers, from the commands' declarations.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const PAGE = fileURLToPath(new URL("../docs/reference.md", import.meta.url));
const SOURCES = ["cli/declarations", "cli/flags", "cli/help", "command/shared-options", "history/remote-names"];

/** Node 20 cannot import TypeScript, so the declarations are bundled, without the work behind their `import()`. */
function declarations() {
  const { outputFiles } = buildSync({
    stdin: {
      contents: SOURCES.map((source) => `export * from "./${source}.ts";`).join("\n"),
      resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    },
    bundle: true,
    platform: "node",
    packages: "external",
    write: false,
    logLevel: "error",
  });
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

const code = (text) => `\`${text.trim()}\``;

/** Options, patterns, paths and keys are set as code, so that Markdown leaves them as they are. */
const prose = (text) => text.replace(/(?<=^|[ (])(\{.*?\}|--?[a-zA-Z][\w-]*|~\/[\w./]*\w|\[\w+\]|>+|\w+_\w+)/g, code);

function table(heading, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("");
}

/** Terms with one meaning share a row. */
function rowsOf(pairs) {
  const terms = new Map();
  for (const [term, meaning] of pairs) terms.set(meaning, [...(terms.get(meaning) ?? []), code(term)]);
  return [...terms].map(([meaning, each]) => [each.join(", "), prose(meaning)]);
}

/** Each pair once, under the commands that have it. */
function sharedRows(commands, pairsOf) {
  const owners = new Map();
  for (const command of commands)
    for (const pair of pairsOf(command).map((each) => JSON.stringify(each)))
      owners.set(pair, [...(owners.get(pair) ?? []), code(command.name)]);
  const groups = new Map();
  for (const [pair, names] of owners) {
    const key = names.join(", ");
    groups.set(key, [...(groups.get(key) ?? []), JSON.parse(pair)]);
  }
  return [...groups].flatMap(([names, pairs]) => rowsOf(pairs).map((row, i) => [i === 0 ? names : "", ...row]));
}

function tables() {
  const { ALL_GROUPS, DECLARATIONS, SCOPE, MATCHING, REMOTE, LISTING, REDACTION, COMMON, optionsOf, pairsOf, usageOf } =
    declarations();
  const FILTERS = { ...SCOPE, ...MATCHING, ...REMOTE };
  const filters = pairsOf(FILTERS);
  const output = pairsOf({ ...LISTING, ...REDACTION, ...COMMON });
  const common = new Set([...filters, ...output].map(String));
  /** The page says once what a session's name, `-i` and the filters are, however each command's help words them. */
  const isToldAbove = (command, [name, { place, value }]) =>
    place ? value === "SESSION" : name === "interactive" || ("since" in command.options && name in FILTERS);
  const ownOptions = (command) =>
    pairsOf(
      Object.fromEntries(Object.entries(optionsOf(command)).filter((each) => !isToldAbove(command, each))),
    ).filter((pair) => !common.has(String(pair)) && !command.formats.includes(pair[0].trim().slice(2)));
  const commands = Object.entries(ALL_GROUPS).flatMap(([group, members]) =>
    members.map((command, i) => [
      i === 0 ? group : "",
      code(usageOf(command).replace(" [OPTIONS]", "")),
      [prose(command.summary), ...(command.aliases ?? []).map((alias) => `Also ${code(`ah ${alias}`)}`)].join(". "),
      command.formats.join(", ").replace("table, tsv, ltsv, csv, json", "listing"),
    ]),
  );
  return {
    commands: table(["Group", "Command", "Does", "Formats"], commands),
    filters: table(["Option", "Meaning"], rowsOf(filters)),
    output: table(["Option", "Meaning"], rowsOf(output)),
    options: table(["Commands", "Option", "Meaning"], sharedRows(DECLARATIONS, ownOptions)),
    fields: table(
      ["Commands", "Field", "Holds"],
      sharedRows(DECLARATIONS, ({ fields = {} }) => Object.entries(fields)),
    ),
  };
}

export function pageWithTables() {
  return Object.entries(tables()).reduce(
    (page, [name, rows]) => {
      const between = new RegExp(`(<!-- generated: ${name} -->\n).*?(<!-- end -->)`, "s");
      if (!between.test(page)) throw new Error(`docs/reference.md has no markers for the table of ${name}.`);
      return page.replace(between, (_, start, end) => `${start}\n${rows}\n${end}`);
    },
    readFileSync(PAGE, "utf8"),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, pageWithTables());
