import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import { appendLines, type ConfigSyntax, findLineStart, type KeyPath, matchLineEndings, spliceText } from "./syntax.ts";

function findPair(text: string, path: KeyPath) {
  const parent = parseDocument(text).getIn(path.slice(0, -1), true);
  const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
  const [from = 0, keyEnd = 0] = (isNode(pair?.key) && pair.key.range) || [];
  const to = (isNode(pair?.value) && pair.value.range?.[1]) || keyEnd;
  return { from, to, inline: isMap(parent) && parent.flow };
}

const findNextLine = (text: string, at: number) => text.indexOf("\n", at) + 1 || text.length;

function insert(text: string, path: KeyPath, key = "", value: unknown = null): string {
  const parent = parseDocument(text).getIn(path, true);
  const start = (isNode(parent) && parent.range?.[0]) || 0;
  if (isMap(parent) && parent.flow) {
    const member = `${key}: ${JSON.stringify(value)}${parent.items.length > 0 ? ", " : ""}`;
    return spliceText(text, start + 1, start + 1, member);
  }
  const column = isMap(parent) ? start - findLineStart(text, start) : path.length * 2;
  const lines = stringify({ [key]: value }, { lineWidth: 0 }).replace(/^(?=.)/gm, " ".repeat(column));
  const at = path.length === 0 ? text.length : findNextLine(text, findPair(text, path).from);
  return at === text.length ? appendLines(text, lines, "") : spliceText(text, at, at, matchLineEndings(lines, text));
}

function remove(text: string, path: KeyPath): string {
  const { from, to, inline } = findPair(text, path);
  if (inline) return text.slice(0, from) + text.slice(to).replace(/^\s*, ?/, "");
  const end = findNextLine(text, to - 1);
  const comments = text.slice(from, end).match(/^[ \t]*#.*\r?\n/gm) ?? [];
  return spliceText(text, findLineStart(text, from), end, comments.join(""));
}

export const yaml: ConfigSyntax = {
  parse(text) {
    const document = parseDocument(text);
    if (document.errors[0]) throw new Error(`invalid YAML on line ${document.errors[0].linePos?.[0].line ?? 1}`);
    return document.toJS() ?? {};
  },
  insert,
  remove,
};
