/** Edits JSON with comments. The library's own `modify` would reformat the neighbouring lines. */
import { createScanner, type Node, type ParseError, parse, parseTree } from "jsonc-parser";
import { append, lineEndOf, lineStart, type Path, type Syntax, splice, withLineEnds } from "./syntax.ts";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
const endOf = (node: Node) => node.offset + node.length;
const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";

/** If a key appears twice, the last one counts. */
function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce(
    (node, key) =>
      typeof key === "number"
        ? node?.children?.[key]
        : node?.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1],
    parseTree(text, [], OPTIONS),
  );
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function insert(text: string, path: Path, key: string | undefined, value: unknown): string {
  const parent = nodeAt(text, path);
  if (!parent) return append(text, `${JSON.stringify({ [key ?? ""]: value }, null, 2)}\n`, "");
  if (parent.type === "null")
    return insert(splice(text, parent.offset, endOf(parent), key === undefined ? "[]" : "{}"), path, key, value);
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const trailing = last && commaAfter(text, last) !== undefined;
  const name = key === undefined ? "" : `${JSON.stringify(key)}:`;
  const isOneLine = !text.slice(parent.offset, close).includes("\n");
  let member = name + JSON.stringify(value);
  if (!isOneLine || (!last && (path.length === 0 || text.trim().includes("\n")))) {
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const outer = indentAt(text, parent.offset);
    const indent = last && lineStart(text, last.offset) > parent.offset ? indentAt(text, last.offset) : outer + unit;
    const lines = `\n${name && `${name} `}${JSON.stringify(value, null, unit)}`.replaceAll("\n", `\n${indent}`);
    member = withLineEnds(lines, text) + (isOneLine ? lineEndOf(text) + outer : "");
  }
  const added = splice(text, at, at, trailing ? `${member},` : member);
  return last && !trailing ? splice(added, endOf(last), endOf(last), ",") : added;
}

function remove(text: string, path: Path): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  if (!member) return text;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const rest = own === undefined ? text : splice(text, own, own + 1);
  // Keep the preceding line break if more follows on this line, or a comment above would swallow that text.
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  const cut = splice(rest, endsLine ? rest.slice(0, member.offset).trimEnd().length : member.offset, endOf(member));
  const before = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return before === undefined ? cut : splice(cut, before, before + 1);
}

export const json: Syntax = {
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, OPTIONS);
    if (errors[0]) throw new Error(`invalid JSON on line ${text.slice(0, errors[0].offset).split("\n").length}`);
    return data === undefined ? {} : data;
  },
  insert,
  remove,
};
