/** Edits JSON with comments. The library's own `modify` would reformat the neighbouring lines. */
import { createScanner, type Node, type ParseError, parse, parseTree } from "jsonc-parser";
import {
  appendLines,
  type ConfigSyntax,
  detectLineEnding,
  findLineStart,
  type KeyPath,
  matchLineEndings,
  spliceText,
} from "./syntax.ts";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
const getEnd = (node: Node) => node.offset + node.length;
const getIndent = (text: string, at: number) => /^[ \t]*/.exec(text.slice(findLineStart(text, at), at))?.[0] ?? "";

/** If a key appears twice, the last one counts. */
function findNode(text: string, path: KeyPath): Node | undefined {
  return path.reduce(
    (node, key) =>
      typeof key === "number"
        ? node?.children?.[key]
        : node?.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1],
    parseTree(text, [], OPTIONS),
  );
}

function findCommaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(getEnd(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function insert(text: string, path: KeyPath, key: string | undefined, value: unknown): string {
  const parent = findNode(text, path);
  if (!parent) return appendLines(text, `${JSON.stringify({ [key ?? ""]: value }, null, 2)}\n`, "");
  if (parent.type === "null")
    return insert(spliceText(text, parent.offset, getEnd(parent), key === undefined ? "[]" : "{}"), path, key, value);
  const last = parent.children?.at(-1);
  const close = getEnd(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const trailing = last && findCommaAfter(text, last) !== undefined;
  const name = key === undefined ? "" : `${JSON.stringify(key)}:`;
  const isOneLine = !text.slice(parent.offset, close).includes("\n");
  let member = name + JSON.stringify(value);
  if (!isOneLine || (!last && (path.length === 0 || text.trim().includes("\n")))) {
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const outer = getIndent(text, parent.offset);
    const indent =
      last && findLineStart(text, last.offset) > parent.offset ? getIndent(text, last.offset) : outer + unit;
    const lines = `\n${name && `${name} `}${JSON.stringify(value, null, unit)}`.replaceAll("\n", `\n${indent}`);
    member = matchLineEndings(lines, text) + (isOneLine ? detectLineEnding(text) + outer : "");
  }
  const added = spliceText(text, at, at, trailing ? `${member},` : member);
  return last && !trailing ? spliceText(added, getEnd(last), getEnd(last), ",") : added;
}

function remove(text: string, path: KeyPath): string {
  const value = findNode(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  if (!member) return text;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = findCommaAfter(text, member);
  const rest = own === undefined ? text : spliceText(text, own, own + 1);
  // Keep the preceding line break if more follows on this line, or a comment above would swallow that text.
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(getEnd(member)));
  const from = endsLine ? rest.slice(0, member.offset).trimEnd().length : member.offset;
  const cut = spliceText(rest, from, getEnd(member));
  const before = own === undefined && previous ? findCommaAfter(text, previous) : undefined;
  return before === undefined ? cut : spliceText(cut, before, before + 1);
}

export const json: ConfigSyntax = {
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, OPTIONS);
    if (errors[0]) throw new Error(`invalid JSON on line ${text.slice(0, errors[0].offset).split("\n").length}`);
    return data === undefined ? {} : data;
  },
  insert,
  remove,
};
