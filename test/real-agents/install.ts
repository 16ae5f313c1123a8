import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { createTemporaryFolder } from "../../src/runtime/temporary.ts";

const PACKAGES = ["@anthropic-ai/claude-code", "@openai/codex"];

function describePackage(prefix, name) {
  const manifest = join(prefix, "node_modules", name, "package.json");
  if (!existsSync(manifest))
    throw new Error(`${name} is not in ${prefix}. Run: npm install --prefix ${prefix} ${name}`);
  return `${name} ${JSON.parse(readFileSync(manifest, "utf8")).version}`;
}

/** Install scripts do not run here, where they would see the user's home folder. */
async function install(prefix) {
  const options = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
  await execa("npm", ["install", ...options, ...PACKAGES], { stdio: "inherit" });
  // Claude Code's script only links the program for this system into place.
  const script = join(prefix, "node_modules", PACKAGES[0], "install.cjs");
  await execa(process.execPath, [script], { extendEnv: false, env: { HOME: prefix }, stdio: "inherit" });
}

/** Installs the newest agents in a temporary folder, unless `AH_TEST_AGENTS` names an npm prefix that has them. */
export async function setup({ provide }) {
  const given = process.env.AH_TEST_AGENTS;
  const prefix = given ? resolve(given) : createTemporaryFolder("ah-agents-").path;
  if (!given) await install(prefix);
  console.log(`Testing ${PACKAGES.map((name) => describePackage(prefix, name)).join(" and ")}`);
  provide("agentPrograms", join(prefix, "node_modules", ".bin"));
}
