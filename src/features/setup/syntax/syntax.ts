export type KeyPath = readonly (string | number)[];

/** Edits one kind of settings file as text, so that all else in it stays as written. The caller checks each result. */
export type ConfigSyntax = Readonly<{
  /** Throws if the text is not valid. */
  parse(text: string): unknown;
  /** Adds a member to the table or list at `path`, which exists. Without a key it goes at the end of a list. */
  insert(text: string, path: KeyPath, key: string | undefined, value: unknown): string;
  remove(text: string, path: KeyPath): string;
}>;

export const detectLineEnding = (text: string) => /\r?\n/.exec(text)?.[0] ?? "\n";
export const matchLineEndings = (added: string, text: string) => added.replace(/\r?\n/g, detectLineEnding(text));
export const spliceText = (text: string, from: number, to: number, added = "") =>
  text.slice(0, from) + added + text.slice(to);
export const findLineStart = (text: string, at: number) => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);

/** Adds whole lines at the end, after `gap`. */
export function appendLines(text: string, lines: string, gap = "\n"): string {
  return text + matchLineEndings(text === "" ? lines : `${text.endsWith("\n") ? "" : "\n"}${gap}${lines}`, text);
}

export function getAtPath(data: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), data);
}

export function deleteAtPath(data: unknown, path: KeyPath): void {
  const parent = getAtPath(data, path.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else if (typeof parent === "object" && parent) Reflect.deleteProperty(parent, path.at(-1) ?? "");
}
