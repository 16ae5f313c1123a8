import type { Input } from "../input.ts";

export type Direction = 1 | -1;

/** One row of a key table. It may hold a pair of opposite commands, such as next and previous. */
export type Binding<T> = Readonly<{
  /** Names as `getKeyName` gives them. These run the command with direction 1. */
  keys: readonly string[];
  /** These run it with direction -1. */
  back?: readonly string[];
  help: string;
  run(target: T, direction: Direction): T;
}>;

export const STEPPING = { keys: ["down", "ctrl+n", "ctrl+j"], back: ["up", "ctrl+p", "ctrl+k"] };

/** The keys of less, for every pane that is read. */
export const SCROLLING = {
  line: { keys: ["j", ...STEPPING.keys], back: ["k", ...STEPPING.back], help: "next / previous line" },
  page: { keys: ["space", "pagedown", "ctrl+f"], back: ["b", "pageup", "ctrl+b"], help: "next / previous page" },
  half: { keys: ["d", "ctrl+d"], back: ["u", "ctrl+u"], help: "half a page down / up" },
  edge: { keys: ["G", "end"], back: ["g", "home"], help: "end / start; the end follows a live session" },
} as const;

export function getKeyName(input: Input): string | null {
  if (input.type === "key") return input.name;
  if (input.type === "text") return input.text === " " ? "space" : input.text;
  return null;
}

export function findBinding<B extends Pick<Binding<never>, "keys" | "back">>(
  table: readonly B[],
  input: Input,
): { binding: B; direction: Direction } | null {
  const name = getKeyName(input) ?? "";
  const binding = table.find(({ keys, back }) => keys.includes(name) || back?.includes(name));
  return binding ? { binding, direction: binding.keys.includes(name) ? 1 : -1 } : null;
}

const LABELS: Readonly<Record<string, string>> = { escape: "Esc", pageup: "PgUp", pagedown: "PgDn" };

/** `ctrl+x` as `Ctrl-X`. */
function formatKey(name: string): string {
  if (name.length === 1) return name;
  return name
    .split("+")
    .map((part) => LABELS[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join("-");
}

/** Every key of a row, with opposite keys in pairs: `j / k`. */
export function formatKeys({ keys, back = [] }: Pick<Binding<never>, "keys" | "back">): string[] {
  return keys.map((key, index) => [key, ...back.slice(index, index + 1)].map(formatKey).join(" / "));
}
