/** Writes a change as the part of a patch that `git apply` and `patch -p1` take. */
import type { FileChange } from "../model/event.ts";

export const NO_NEWLINE = "\\ No newline at end of file";

export function isNumbered(diff: string): boolean {
  return diff.startsWith("@@") && !/^@@(?! -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)/m.test(diff);
}

/** Whether the record holds all that a patch needs. */
export function isApplicable({ kind, diff, movedTo }: FileChange): boolean {
  if (kind === "update") return diff === "" ? movedTo !== undefined : isNumbered(diff);
  return kind === "add" || diff !== "";
}

/** Finds the changes to files that were created and later deleted. `git apply` would leave such files behind. */
export function findTransientChanges(changes: Iterable<FileChange>): Set<FileChange> {
  const lives = new Map<string, FileChange[]>();
  const transient = new Set<FileChange>();
  for (const change of changes) {
    const life = change.kind === "add" ? [] : lives.get(change.path);
    lives.delete(change.path);
    if (!life) continue;
    life.push(change);
    if (change.kind === "delete") for (const each of life) transient.add(each);
    else lives.set(change.movedTo ?? change.path, life);
  }
  return transient;
}

/** A hunk whose place is unknown is headed by `@@` without numbers. */
export function formatHunks({ kind, diff, unterminated }: FileChange): string[] {
  if (diff === "") return [];
  const lines = diff.split("\n");
  if (!diff.startsWith("@@")) {
    const whole = `1,${lines.length}`;
    lines.unshift({ add: `@@ -0,0 +${whole} @@`, delete: `@@ -${whole} +0,0 @@`, update: "@@" }[kind]);
  }
  const findLastLine = (without: string) => lines.findLastIndex((line) => !line.startsWith(without));
  const ends: number[] = [];
  if (unterminated && unterminated !== "after") ends.push(findLastLine("+"));
  if (unterminated && unterminated !== "before") ends.push(findLastLine("-"));
  return lines.flatMap((line, i) => (ends.includes(i) ? [line, NO_NEWLINE] : line));
}

/** Quotes a name as git does, so that no name can inject a line into the patch. */
function quoteName(name: string): string {
  const escaped = name.replace(/["\\\x00-\x1f\x7f]/g, (sign) => `\\${sign.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}

/** `getName` gives a path relative to where the patch is applied. */
export function formatPatchHeader(
  { path, kind, diff, movedTo }: FileChange,
  getName: (path: string) => string,
): string[] {
  const [from, to] = [getName(path), getName(movedTo ?? path)];
  const [a, b] = [quoteName(`a/${from}`), quoteName(`b/${to}`)];
  // Without the tab, `patch` ends a name at its first space.
  const terminateName = (name: string) => (name.includes(" ") ? `${name}\t` : name);
  const names = [
    `--- ${kind === "add" ? "/dev/null" : terminateName(a)}`,
    `+++ ${kind === "delete" ? "/dev/null" : terminateName(b)}`,
  ];
  return [
    `diff --git ${a} ${b}`,
    ...{ add: ["new file mode 100644"], delete: ["deleted file mode 100644"], update: [] }[kind],
    ...(from === to ? [] : [`rename from ${quoteName(from)}`, `rename to ${quoteName(to)}`]),
    ...(diff === "" ? [] : names),
  ];
}
