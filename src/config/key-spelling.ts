/** Converts between the names that the keyboard decoder gives keys, such as `ctrl+t`, and what people write. */

const LABELS: Readonly<Record<string, string>> = { escape: "Esc", pageup: "PgUp", pagedown: "PgDn" };

export const isPrintable = (key: string) => key === "space" || [...key].length === 1;

/** `ctrl+x` as `Ctrl-X`. */
export function formatKey(name: string): string {
  if ([...name].length === 1) return name;
  return name
    .split(/(?<=\w)\+/)
    .map((part) => LABELS[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join("-");
}
