import { type ActionName, getKeys, type Keymap } from "../../config/default-keys.ts";
import { formatKey, isPrintable } from "../../config/key-spelling.ts";
import type { Input } from "../input.ts";

export type Direction = 1 | -1;

/** One row of a key table. It may hold a pair of opposite commands, such as next and previous. */
export type Binding<T> = Readonly<{
  /** Its keys, which `DEFAULT_KEYS` and the user's `[keys]` give, run the command with direction 1. */
  name: ActionName;
  /** The keys of this one run it with direction -1. */
  back?: ActionName;
  help: string;
  run(target: T, direction: Direction): T;
}>;

type Names = Pick<Binding<never>, "name" | "back">;
/** The state of the browser or of a picker. */
type HasKeys = Readonly<{ keys: Keymap; reader?: object | null }>;

/** The keys of less, for every pane that is read. */
export const SCROLLING = {
  line: { name: "reader.down", back: "reader.up", help: "next / previous line" },
  page: { name: "reader.page_down", back: "reader.page_up", help: "next / previous page" },
  half: { name: "reader.half_page_down", back: "reader.half_page_up", help: "half a page down / up" },
  edge: { name: "reader.end", back: "reader.start", help: "end / start; the end follows a live session" },
} as const;

function getKeyName(input: Input): string | null {
  if (input.type === "key") return input.name;
  if (input.type === "text") return input.text === " " ? "space" : input.text;
  return null;
}

export function isKeyOf(keys: Keymap, name: ActionName, input: Input): boolean {
  return getKeys(keys, name).includes(getKeyName(input) ?? "");
}

export function findBinding<B extends Names>(
  table: readonly B[],
  input: Input,
  keys: Keymap,
): { binding: B; direction: Direction } | null {
  const binding = table.find(({ name, back }) => isKeyOf(keys, name, input) || (back && isKeyOf(keys, back, input)));
  return binding ? { binding, direction: isKeyOf(keys, binding.name, input) ? 1 : -1 } : null;
}

const SHORT_LABELS: Readonly<Record<string, string>> = { Up: "↑", Down: "↓", Backspace: "Bksp", "Shift-": "⇧" };

/** `ctrl+x` as `^X`. */
function abbreviateKey(name: string): string {
  return formatKey(name)
    .replace(/^Ctrl-(?=.$)/, "^")
    .replace(/\b(Up|Down|Backspace)$|^Shift-/g, (word) => SHORT_LABELS[word] ?? word);
}

/** Every key of a row, with opposite keys in pairs: `j / k`. A dash stands for a side that has no key. */
export function formatKeys({ name, back }: Names, keys: Keymap = {}): string[] {
  const [ahead, opposite] = [getKeys(keys, name).map(formatKey), back && getKeys(keys, back).map(formatKey)];
  if (!opposite) return ahead;
  return Array.from({ length: Math.max(ahead.length, opposite.length) }, (_, index) =>
    index >= opposite.length && index > 0 ? `${ahead[index]}` : `${ahead[index] ?? "–"} / ${opposite[index] ?? "–"}`,
  );
}

/** Every way to run an action of the panel: `Ctrl-X p`, `F2`. */
export function formatActionKeys(name: ActionName, keys: Keymap): string[] {
  const opener = getKeys(keys, "list.actions").slice(0, 1);
  return getKeys(keys, name).map((key) => [...(isPrintable(key) ? opener : []), key].map(formatKey).join(" "));
}

/** The key that runs an action only while the actions panel is open, or an empty string. */
export function getPanelKey({ keys }: HasKeys, name: ActionName): string {
  return (getKeys(keys, name).find(isPrintable) ?? "").replace("space", "␣");
}

/** The first key of an action that is not a printable one, or an empty string. */
export function getDirectKey({ keys }: HasKeys, name: ActionName): string {
  return abbreviateKey(getKeys(keys, name).find((key) => !isPrintable(key)) ?? "");
}

/** As `getKeyLabel`, but null for an action that has no key. */
export function findKeyLabel(state: HasKeys, name: ActionName): string | null {
  const [key] = getKeys(state.keys, name);
  if (key === undefined) return null;
  // A printable key would type into a dialog's text box.
  if (name.startsWith("dialog.")) return getDirectKey(state, name) || abbreviateKey(key);
  if (!name.startsWith("actions.")) return abbreviateKey(key);
  const opener = findKeyLabel(state, state.reader ? "reader.actions" : "list.actions");
  return getDirectKey(state, name) || (opener && `${opener} ${abbreviateKey(key)}`);
}

/** Names the key in force for a message: `Enter`, `^T`, or `^X u` for an action of the panel. */
export function getKeyLabel(state: HasKeys, name: ActionName): string {
  return findKeyLabel(state, name) ?? `${name} (unbound)`;
}
