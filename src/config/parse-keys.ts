/** The `[keys]` table. */
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { type ActionName, DEFAULT_KEYS, getKeys, type Keymap } from "./default-keys.ts";
import { formatKey, isPrintable } from "./key-spelling.ts";
import { parseKey } from "./parse-key.ts";
import type { SettingsTable } from "./table.ts";

const isActionName = (name: string): name is ActionName => Object.hasOwn(DEFAULT_KEYS, name);
const NAMES = Object.keys(DEFAULT_KEYS).filter(isActionName);
const QUITTING: readonly ActionName[] = ["global.quit", "list.quit", "list.quit_if_empty"];

const getGroup = (name: string) => name.slice(0, name.indexOf("."));
const getLastPart = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** The screens on which this key would run this action. Two actions clash if they share a key on one of them. */
export function listScreens(name: ActionName, key: string): string[] {
  const group = getGroup(name);
  if (group === "global") return ["list", "reader", "panel", "prompt", "triage"];
  if (group === "search") return ["list", "prompt"];
  if (group === "actions") return isPrintable(key) ? ["panel"] : ["panel", "list", "reader"];
  if (name === "dialog.complete") return ["prompt"];
  if (name === "dialog.right" || name === "dialog.left" || name === "dialog.search") return ["panel"];
  if (group === "dialog") return ["panel", "prompt"];
  if (name === "list.actions") return ["list", "panel"];
  return [group];
}

function suggestAction(typed: string): string {
  const namesakes = NAMES.filter((name) => getLastPart(name) === getLastPart(typed));
  if (namesakes.length > 0) return ` Did you mean ${namesakes.join(" or ")}?`;
  return suggestName(typed, NAMES) || " docs/configuration.md lists the actions.";
}

function parseBinding(table: SettingsTable, path: string, name: ActionName, value: unknown): string[] {
  const keys = [value].flat().map((text) => {
    if (typeof text !== "string")
      throw table.createError(path, 'must be a key in quotes or a list of keys, as in ["Alt-X", "F2"]');
    const parsed = parseKey(text);
    if ("problem" in parsed) throw new UserError(`${table.locate(path)} has '${text}', ${parsed.problem}`);
    if (isPrintable(parsed.key) && listScreens(name, parsed.key).includes("list"))
      throw table.createError(path, `has '${text}', which types into the search box. Use a Ctrl, Alt or F key`);
    return parsed.key;
  });
  return [...new Set(keys)];
}

/** Actions that share a key by default take turns with it, as Ctrl-D deletes or quits. */
function findClash(keymap: Keymap, name: ActionName, key: string): ActionName | undefined {
  const screens = listScreens(name, key);
  const isDefault = (action: ActionName) => getKeys({}, action).includes(key);
  return NAMES.find(
    (other) =>
      other !== name &&
      getKeys(keymap, other).includes(key) &&
      !(isDefault(name) && isDefault(other)) &&
      listScreens(other, key).some((screen) => screens.includes(screen)),
  );
}

/** An action that was given only direct keys keeps its letter in the panel, unless another action took it. */
function listKeptLetters(keymap: Keymap, name: ActionName): string[] {
  const keys = getKeys(keymap, name);
  if (getGroup(name) !== "actions" || keys.length === 0 || keys.some(isPrintable)) return [];
  return getKeys({}, name).filter((key) => isPrintable(key) && !findClash(keymap, name, key));
}

export function parseKeys(table: SettingsTable): Keymap {
  const keymap: Partial<Record<ActionName, readonly string[]>> = {};
  const paths = new Map<ActionName, string>();
  for (const [path, value] of table.readLeaves()) {
    const name = path.replaceAll("-", "_");
    if (!isActionName(name)) throw new UserError(`${table.locate(path)} is not an action.${suggestAction(name)}`);
    if (paths.has(name)) throw table.createError(path, "is set twice");
    paths.set(name, path);
    keymap[name] = parseBinding(table, path, name, value);
  }
  // Of two lines that clash, the later one is reported.
  for (const [name, path] of [...paths].reverse()) {
    for (const key of getKeys(keymap, name)) {
      const other = findClash(keymap, name, key);
      if (!other) continue;
      const clash = `has ${formatKey(key)}, which is ${paths.has(other) ? "also" : "by default"} a key of ${other}`;
      throw table.createError(path, `${clash}. Choose another, or rebind that action; ${other} = [] unbinds it`);
    }
    if (QUITTING.includes(name) && QUITTING.every((each) => getKeys(keymap, each).length === 0))
      throw table.createError(path, "leaves no key that quits");
  }
  for (const name of paths.keys()) keymap[name] = [...listKeptLetters(keymap, name), ...getKeys(keymap, name)];
  return keymap;
}
