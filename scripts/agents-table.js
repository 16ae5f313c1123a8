// Writes the table of docs/agents.md from what the built program says of itself.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PAGE = fileURLToPath(new URL("../docs/agents.md", import.meta.url));
const AH = fileURLToPath(new URL("../dist/ah.js", import.meta.url));
const ABILITIES = ["tools", "thinking", "tokens", "subagents", "forks", "plans", "resume", "running", "memory"];

function agents() {
  const home = mkdtempSync(join(tmpdir(), "ah-docs-"));
  try {
    const lines = execFileSync(process.execPath, [AH, "list-agents", "--json"], {
      cwd: home,
      env: { HOME: home },
      encoding: "utf8",
    });
    return lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  } finally {
    rmSync(home, { recursive: true });
  }
}

export function pageWithTable() {
  const heading = [
    "Agent",
    "Id",
    ...ABILITIES.map((name) => name[0].toUpperCase() + name.slice(1)),
    "Checked against",
    "Moved by",
  ];
  const rows = agents().map(({ name, id, supports, checked, variables }) => [
    name,
    `\`${id}\``,
    ...ABILITIES.map((ability) => (supports.includes(ability) ? "✓" : "")),
    checked,
    variables.map((variable) => `\`${variable}\``).join(" "),
  ]);
  const table = [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
  return readFileSync(PAGE, "utf8").replace(/^\| Agent \| Id .*\n(\|.*\n)*/m, () => table);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, pageWithTable());
