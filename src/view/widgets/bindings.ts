import { type ActionName, getKeys, type Keymap } from "../../config/default-keys.ts";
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
type HasKeys = Readonly<{ keys: Keymap }>;

/** The keys of less, for every pane that is read. */
export const SCROLLING = {
  line: { name: "reader.down", back: "reader.up", help: "next / previous line" },
  page: { name: "reader.page_down", back: "reader.page_up", help: "next / previous page" },
  half: { name: "reader.half_page_down", back: "reader.half_page_up", help: "half a page down / up" },
  edge: { name: "reader.end", back: "reader.start", help: "end / start; the end follows a live session" },
} as const;

export function getKeyName(input: Input): string | null {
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

const LABELS: Readonly<Record<string, string>> = { escape: "Esc", pageup: "PgUp", pagedown: "PgDn" };
const SHORT_LABELS: Readonly<Record<string, string>> = { Up: "↑", Down: "↓", Backspace: "Bksp", "Shift-": "⇧" };

const isPrintable = (key: string) => key === "space" || [...key].length === 1;

/** `ctrl+x` as `Ctrl-X`. */
function formatKey(name: string): string {
  if (name.length === 1) return name;
  return name
    .split("+")
    .map((part) => LABELS[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join("-");
}

/** `ctrl+x` as `^X`. */
function abbreviateKey(name: string): string {
  return formatKey(name)
    .replace(/^Ctrl-(?=.$)/, "^")
    .replace(/\b(Up|Down|Backspace)$|^Shift-/g, (word) => SHORT_LABELS[word] ?? word);
}

/** Every key of a row, with opposite keys in pairs: `j / k`. */
export function formatKeys({ name, back }: Names, keys: Keymap = {}): string[] {
  const opposite = back ? getKeys(keys, back) : [];
  return getKeys(keys, name).map((key, index) => [key, ...opposite.slice(index, index + 1)].map(formatKey).join(" / "));
}

/** The key that runs an action while the actions panel is open, or an empty string. */
export function getPanelKey({ keys }: HasKeys, name: ActionName): string {
  return abbreviateKey(getKeys(keys, name).find(isPrintable) ?? "");
}

/** As `getKeyLabel`, but null for an action that has no key. */
export function findKeyLabel(state: HasKeys, name: ActionName): string | null {
  const [key] = getKeys(state.keys, name);
  if (key === undefined) return null;
  if (!name.startsWith("actions.") || !isPrintable(key)) return abbreviateKey(key);
  return `${getKeyLabel(state, "list.actions")} ${abbreviateKey(key)}`;
}

/** Names the key in force for a message: `Enter`, `^T`, or `^X u` for an action of the panel. */
export function getKeyLabel(state: HasKeys, name: ActionName): string {
  return findKeyLabel(state, name) ?? `[keys] ${name}`;
}
