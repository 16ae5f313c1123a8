/** The tables that the manual takes from the program. `npm run docs` writes them, by updating these snapshots. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FILTERS } from "../src/command/tool.ts";
import { readBrowserSettings } from "../src/config/browser-settings.ts";
import { DEFAULT_KEYS } from "../src/config/default-keys.ts";
import { createTools } from "../src/mcp/tools.ts";
import { THEME } from "../src/model/theme.ts";
import { MENU_ACTIONS } from "../src/view/dialogs/actions.ts";
import { GLOBAL_KEYS } from "../src/view/keys/global-keys.ts";
import { LIST_KEYS } from "../src/view/keys/list-keys.ts";
import { READER_KEYS } from "../src/view/keys/reader-keys.ts";
import { OWN_TAB_KEYS } from "../src/view/keys/tab-keys.ts";
import { PICKER_KEYS } from "../src/view/picker/keys.ts";
import { TRIAGE_KEYS } from "../src/view/triage/keys.ts";
import { formatKeys } from "../src/view/widgets/bindings.ts";
import { EDITOR_KEYS } from "../src/view/widgets/editor.ts";
import { makeHome, PROJECT } from "./support/home.ts";

const ABILITIES = ["tools", "thinking", "tokens", "subagents", "forks", "plans", "resume", "running", "memory"];

const toCode = (text) => `\`${text}\``;
const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
const getPagePath = (page) => join(PROJECT, "docs", page);

function formatTable([heading, ...rows]) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("");
}

async function expectTables(page, tables) {
  let text = readFileSync(getPagePath(page), "utf8");
  for (const [name, rows] of Object.entries(tables)) {
    const place = new RegExp(`(?<=<!-- npm run docs writes this table: ${name} -->\\n)(\\|.*\\n)+`);
    expect(text).toMatch(place);
    text = text.replace(place, () => formatTable(rows));
  }
  await expect(text).toMatchFileSnapshot(getPagePath(page));
}

test("the table of agents is current", async () => {
  const { stdout } = await makeHome().run(["list-agents", "--json"]);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ name, id, supports, checked, variables }) => [
      name,
      toCode(id),
      ...ABILITIES.map((ability) => (supports.includes(ability) ? "✓" : "")),
      checked,
      variables.map(toCode).join(" "),
    ]);
  const heading = ["Agent", "Id", ...ABILITIES.map(capitalize), "Checked against", "Moved by"];
  await expectTables("agents.md", { agents: [heading, ...rows] });
});

test("the tables of keys are current", async () => {
  const keys = (bindings) => [
    ["Keys", "Action"],
    ...bindings.map((binding) => [formatKeys(binding).map(toCode).join(", "), capitalize(binding.help)]),
  ];
  await expectTables("browser.md", {
    list: keys(LIST_KEYS),
    editor: keys(EDITOR_KEYS),
    global: keys(GLOBAL_KEYS),
    reader: keys(READER_KEYS),
    tabs: keys(OWN_TAB_KEYS),
    picker: keys(PICKER_KEYS),
    triage: keys(TRIAGE_KEYS),
  });
});

test("the table of actions, which says more than their labels, has exactly their keys", () => {
  const [, table] = /^## Actions\n.*?\| --- \|\n(.*?)\n\n/ms.exec(readFileSync(getPagePath("browser.md"), "utf8"));
  const listed = table.split("\n").flatMap((row) => row.split("|")[1].trim().split(" / "));
  expect(listed.sort()).toEqual(MENU_ACTIONS.map(({ name }) => DEFAULT_KEYS[name][0]).sort());
});

/** The last column is written by hand where the program has no words for it, and is kept as it is. */
function readMeaning(table, name) {
  const page = readFileSync(getPagePath("configuration.md"), "utf8");
  const meaning = page
    .split(`this table: ${table} -->`)[1]
    .split("\n\n")[0]
    .split("\n")
    .find((line) => line.startsWith(`| ${toCode(name)} |`))
    ?.split(" | ")[2]
    ?.slice(0, -2);
  expect(meaning, `Add a row for ${name} to its table in docs/configuration.md`).toBeTruthy();
  return meaning;
}

test("the tables of the browser's settings, action names and roles are current", async () => {
  const bindings = [
    ...[GLOBAL_KEYS, LIST_KEYS, EDITOR_KEYS, READER_KEYS, OWN_TAB_KEYS, TRIAGE_KEYS].flat(),
    ...MENU_ACTIONS.map(({ name, label }) => ({ name, help: label.replace("…", "") })),
  ];
  const actions = Object.keys(DEFAULT_KEYS)
    .filter((name) => !bindings.some(({ back }) => back === name))
    .map((name) => {
      const { back, help } = bindings.find((binding) => binding.name === name) ?? {};
      const names = [name, back].filter(Boolean).map(toCode).join(" / ");
      return [
        names,
        formatKeys({ name, back }).map(toCode).join(", "),
        help ? capitalize(help) : readMeaning("actions", name),
      ];
    });
  const roles = Object.values(THEME).map(({ role, color, ...attributes }) => {
    const words = [...Object.keys(attributes).filter((name) => attributes[name]), color];
    return [toCode(role), toCode(words.filter(Boolean).join(" ")), readMeaning("roles", role)];
  });
  const settings = [];
  const describeSetting = (key, values) => settings.push([toCode(key), values, readMeaning("browser", key)]);
  const formatValues = (values) => values.map((value) => toCode(JSON.stringify(value))).join(", ");
  readBrowserSettings({
    readFlag: (key, usual) => describeSetting(key, formatValues([usual, !usual])),
    readChoice: (key, choices) => describeSetting(key, formatValues(choices)),
    readChoices: (key, choices) => describeSetting(key, `A list of some of ${formatValues(choices)}`),
  });
  await expectTables("configuration.md", {
    browser: [["Key", "Values, the default first", "Meaning"], ...settings],
    actions: [["Action", "Default keys", "Does"], ...actions],
    roles: [["Role", "Default", "Used for"], ...roles],
  });
});

function describeArguments({ properties, required = [] }) {
  const described = Object.entries(properties).flatMap(([name, property]) => {
    if (FILTERS.includes(name)) return [];
    const choices = (property.enum ?? property.items?.enum ?? []).join(" / ");
    const usual = /\bDefault (\d+)/.exec(property.description ?? "")?.[1];
    const label = required.includes(name) ? `**${toCode(name)}**` : toCode(name);
    return `${label}${choices && `: ${choices}`}${usual ? ` (${usual})` : ""}`;
  });
  return described.join(", ");
}

test("the tables of MCP tools are current", async () => {
  const tools = createTools({});
  const listFilters = (tool) =>
    FILTERS.filter((name) => name in tool.inputSchema.properties)
      .map(toCode)
      .join(", ");
  const sets = [...new Set(tools.map(listFilters))].filter(Boolean);
  const listToolsWithFilters = (set) =>
    tools.flatMap((tool) => (listFilters(tool) === set ? toCode(tool.name) : [])).join(", ");
  await expectTables("mcp.md", {
    tools: [
      ["Tool", "Description", "Arguments besides the filters"],
      ...tools.map(({ name, description, inputSchema, annotations }) => [
        toCode(name) + (annotations.readOnlyHint ? "" : " (writes)"),
        description,
        describeArguments(inputSchema),
      ]),
    ],
    filters: [["Tools", "Filters"], ...sets.map((set) => [listToolsWithFilters(set), set])],
  });
});
