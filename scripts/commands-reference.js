// Writes the tables of docs/reference.md, between their markers, from the commands' declarations.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const PAGE = fileURLToPath(new URL("../docs/reference.md", import.meta.url));
const SOURCES = ["cli/declarations", "cli/flags", "cli/help", "command/shared-options", "history/remote-names"];

/** Node 20 cannot import TypeScript, so the declarations are bundled, without the work behind their `import()`. */
function loadDeclarations() {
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

const toCode = (text) => `\`${text.trim()}\``;

/** Options, patterns, paths and keys are set as code, so that Markdown leaves them as they are. */
const markUpCode = (text) =>
  text.replace(/(?<=^|[ (])(\{.*?\}|--?[a-zA-Z][\w-]*|~\/[\w./]*\w|\[\w+\]|>+|\w+_\w+)/g, toCode);

function formatTable(heading, rows) {
  const formatLine = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  return [heading, heading.map(() => "---"), ...rows].map(formatLine).join("");
}

/** Terms with one meaning share a row. */
function groupByMeaning(pairs) {
  const terms = new Map();
  for (const [term, meaning] of pairs) terms.set(meaning, [...(terms.get(meaning) ?? []), toCode(term)]);
  return [...terms].map(([meaning, each]) => [each.join(", "), markUpCode(meaning)]);
}

/** Each pair once, under the commands that have it. */
function groupByCommands(commands, toHelpEntries) {
  const owners = new Map();
  for (const command of commands)
    for (const pair of toHelpEntries(command).map((each) => JSON.stringify(each)))
      owners.set(pair, [...(owners.get(pair) ?? []), toCode(command.name)]);
  const groups = new Map();
  for (const [pair, names] of owners) {
    const key = names.join(", ");
    groups.set(key, [...(groups.get(key) ?? []), JSON.parse(pair)]);
  }
  return [...groups].flatMap(([names, pairs]) => groupByMeaning(pairs).map((row, i) => [i === 0 ? names : "", ...row]));
}

function buildTables() {
  const {
    ALL_GROUPS,
    DECLARATIONS,
    SCOPE,
    MATCHING,
    REMOTE,
    LISTING,
    REDACTION,
    COMMON,
    getAllOptions,
    toHelpEntries,
    formatUsageLine,
  } = loadDeclarations();
  const FILTERS = { ...SCOPE, ...MATCHING, ...REMOTE };
  const filters = toHelpEntries(FILTERS);
  const output = toHelpEntries({ ...LISTING, ...REDACTION, ...COMMON });
  const common = new Set([...filters, ...output].map(String));
  /** The page says once what a session's name, `-i` and the filters are, however each command's help words them. */
  const isDescribedElsewhere = (command, [name, { place, value }]) =>
    place ? value === "SESSION" : name === "interactive" || ("since" in command.options && name in FILTERS);
  const listOwnOptions = (command) =>
    toHelpEntries(
      Object.fromEntries(Object.entries(getAllOptions(command)).filter((each) => !isDescribedElsewhere(command, each))),
    ).filter((pair) => !common.has(String(pair)) && !command.formats.includes(pair[0].trim().slice(2)));
  const commands = Object.entries(ALL_GROUPS).flatMap(([group, members]) =>
    members.map((command, i) => [
      i === 0 ? group : "",
      toCode(formatUsageLine(command).replace(" [OPTIONS]", "")),
      [markUpCode(command.summary), ...(command.aliases ?? []).map((alias) => `Also ${toCode(`ah ${alias}`)}`)].join(
        ". ",
      ),
      command.formats.join(", ").replace("table, tsv, ltsv, csv, json", "listing"),
    ]),
  );
  return {
    commands: formatTable(["Group", "Command", "Does", "Formats"], commands),
    filters: formatTable(["Option", "Meaning"], groupByMeaning(filters)),
    output: formatTable(["Option", "Meaning"], groupByMeaning(output)),
    options: formatTable(["Commands", "Option", "Meaning"], groupByCommands(DECLARATIONS, listOwnOptions)),
    fields: formatTable(
      ["Commands", "Field", "Holds"],
      groupByCommands(DECLARATIONS, ({ fields = {} }) => Object.entries(fields)),
    ),
  };
}

export function renderReferencePage() {
  return Object.entries(buildTables()).reduce(
    (page, [name, rows]) => {
      const between = new RegExp(`(<!-- generated: ${name} -->\n).*?(<!-- end -->)`, "s");
      if (!between.test(page)) throw new Error(`docs/reference.md has no markers for the table of ${name}.`);
      return page.replace(between, (_, start, end) => `${start}\n${rows}\n${end}`);
    },
    readFileSync(PAGE, "utf8"),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, renderReferencePage());
