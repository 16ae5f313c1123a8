/** Recognizes what setup added by its shape, in a file that has no receipt. */

import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { isRecord } from "../../model/json.ts";
import type { ConfigEntries, ConfigEntry, SetupAddition } from "./addition.ts";
import type { DesiredEntry, SelfCommands } from "./desired-config.ts";
import { SYNTAXES } from "./entries.ts";
import { readContent } from "./files.ts";
import type { SetupReceipt } from "./ledger.ts";
import { getAtPath } from "./syntax/syntax.ts";
import { EARLIER_SKILLS, SKILL_PREAMBLE } from "./texts.ts";

/** Placeholders that match `ah` and Node.js at any install location. */
const SELF_PLACEHOLDER: SelfCommands = {
  server: { name: "ah", command: "<node>", args: ["<script>", "mcp"], env: {} },
  hook: "<hook>",
};

/** One for each form that a hook can have. */
export const SELF_PLACEHOLDERS: readonly SelfCommands[] = [
  SELF_PLACEHOLDER,
  { ...SELF_PLACEHOLDER, directHook: { command: "<node>", args: ["<script>", "hook"] } },
];

const POWERSHELL_QUOTED = "(?:'[^']*')+";
const QUOTED = String.raw`'[^']*'(?:\\['\\]'[^']*')*`;
const NODE = String.raw`[/\\]node(?:js)?[\d.-]*(?:\.exe)?`;
const FORMS = new Map<unknown, RegExp>([
  ["<node>", RegExp(String.raw`^(?:[a-z]:)?(?:[/\\].*)?${NODE}$`, "i")],
  ["<script>", /^(?:[a-z]:)?[/\\](?:.*[/\\])?ah\.js$/i],
  [
    "<hook>",
    RegExp(
      String.raw`^(?:(?:\w+=${QUOTED} )*${QUOTED}(?<=${NODE}') ${QUOTED}|"[^"]*${NODE}" "[^"]*")(?<=[/\\]ah\.js.) hook$` +
        String.raw`|^& ${POWERSHELL_QUOTED}(?<=${NODE}') ${POWERSHELL_QUOTED}(?<=[/\\]ah\.js') 'hook'$`,
    ),
  ],
]);

/** Keys that others added do not matter. */
function fits(found: unknown, form: unknown): boolean {
  if (Array.isArray(form))
    return Array.isArray(found) && found.length === form.length && form.every((item, at) => fits(found[at], item));
  if (isRecord(form)) return isRecord(found) && Object.entries(form).every(([key, inner]) => fits(found[key], inner));
  return typeof found === "string" ? (FORMS.get(form)?.test(found) ?? found === form) : found === form;
}

/** A hook is looked for in every group, since other hooks can be added to ours. */
function listCandidates(found: unknown, { alike }: ConfigEntry): unknown[] {
  if (alike === undefined) return [found];
  return (Array.isArray(found) ? found : []).flatMap((item) =>
    isRecord(item) && Array.isArray(item.hooks) ? item.hooks.map((hook) => ({ hooks: [hook] })) : item,
  );
}

function findOwnEntries(text: string, wanted: ConfigEntries): ConfigEntries | undefined {
  // A file that cannot be parsed is reported only if it may contain one of our entries.
  if (!text.includes("ah.js")) return undefined;
  const data = SYNTAXES[wanted.syntax].parse(text);
  const entries = wanted.entries.flatMap((entry) =>
    listCandidates(getAtPath(data, entry.path), entry)
      .filter((value) => fits(value, entry.value))
      .map((value) => ({ ...entry, value })),
  );
  return entries.length > 0 ? { ...wanted, entries } : undefined;
}

/** A reworded paragraph or skill is returned too, so that the report can say that it was left alone. */
function findOwnAddition(text: string, wanted: SetupAddition): SetupAddition | undefined {
  if (wanted.kind === "entries") return findOwnEntries(text, wanted);
  if (wanted.kind === "file" && EARLIER_SKILLS.includes(createHash("sha256").update(text).digest("hex")))
    return { ...wanted, text };
  return text.includes(wanted.kind === "file" ? SKILL_PREAMBLE : "<!-- ah:begin") ? wanted : undefined;
}

function readTextOrEmpty(path: string): string {
  try {
    return readContent(path).text;
  } catch {
    // Setup adds nothing to a file that it cannot read.
    return "";
  }
}

/** The desired entry must be built from one of `SELF_PLACEHOLDERS`. Throws if the file cannot be parsed. */
export function inferReceipt({ agent, part, path, addition }: DesiredEntry): SetupReceipt | undefined {
  const added = findOwnAddition(readTextOrEmpty(path), addition);
  const own = join(resolveExistingLinks(dirname(path)), basename(path));
  // Only a skill file is entirely ours. Any other file may have existed before setup, even if it ends up empty.
  return added && { agent, part, path: own, made: added.kind === "file", added };
}

/** Whether an entry starts the `ah.js` at this path. */
export function startsScript({ value }: ConfigEntry, script: string): boolean {
  // A hook contains the shell-quoted path, and each shell escapes an apostrophe differently.
  const unquote = (json: string) => json.replace(/['"\\]+/g, "'");
  return unquote(JSON.stringify(value)).includes(unquote(JSON.stringify(script)));
}
