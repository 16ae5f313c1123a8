export type Path = readonly (string | number)[];

/** Edits one kind of settings file as text, so that all else in it stays as written. The caller checks each result. */
export type Syntax = Readonly<{
  /** Throws if the text is not valid. */
  parse(text: string): unknown;
  /** Adds a member to the table or list at `path`, which exists. Without a key it goes at the end of a list. */
  insert(text: string, path: Path, key: string | undefined, value: unknown): string;
  remove(text: string, path: Path): string;
}>;

export const lineEndOf = (text: string) => /\r?\n/.exec(text)?.[0] ?? "\n";
export const withLineEnds = (added: string, text: string) => added.replace(/\r?\n/g, lineEndOf(text));
export const splice = (text: string, from: number, to: number, added = "") =>
  text.slice(0, from) + added + text.slice(to);
export const lineStart = (text: string, at: number) => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);

/** Adds whole lines at the end, after `gap`. */
export function append(text: string, lines: string, gap = "\n"): string {
  return text + withLineEnds(text === "" ? lines : `${text.endsWith("\n") ? "" : "\n"}${gap}${lines}`, text);
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), data);
}

export function deleteAt(data: unknown, path: Path): void {
  const parent = valueAt(data, path.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else if (typeof parent === "object" && parent) Reflect.deleteProperty(parent, path.at(-1) ?? "");
}
