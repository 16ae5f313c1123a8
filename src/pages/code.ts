/** Highlighted code and diffs. */
import { diffWordsWithSpace } from "diff";
import type { Range } from "../model/normalize.ts";
import { type CodeToken, LONGEST_CODE, LONGEST_LINE, tokenizeCode } from "../model/syntax.ts";
import { type Content, type Html, html } from "./html.ts";

/** Lines that differ in more words than this are not compared word by word. */
const MOST_WORD_EDITS = 12;

/** The line number that agents put before each line of a file that they read. */
const GUTTER = /^ {0,8}\d{1,8}(?:→|\t|[:|] )/;

/** Splits lines into runs that the highlighter accepts. A line that is too long for it is a run of its own. */
function* splitIntoRuns(lines: readonly string[]): Generator<string> {
  let [start, length] = [0, 0];
  for (const [at, line] of lines.entries()) {
    const size = line.length > LONGEST_LINE ? LONGEST_CODE + 1 : line.length + 1;
    // An unindented line after an empty one is seldom inside a string or a comment.
    const isGoodPlace = length > LONGEST_CODE / 2 && lines[at - 1] === "" && /^\S/.test(line);
    if (at > start && (length + size > LONGEST_CODE || isGoodPlace)) {
      yield lines.slice(start, at).join("\n");
      [start, length] = [at, 0];
    }
    length += size;
  }
  if (start < lines.length) yield lines.slice(start).join("\n");
}

function tokenizeLines(lines: readonly string[], language: string): CodeToken[][] {
  const tokenized: CodeToken[][] = [];
  for (const run of splitIntoRuns(lines)) {
    tokenized.push([]);
    for (const { text, role } of tokenizeCode(run, language))
      for (const [index, part] of text.split("\n").entries()) {
        if (index > 0) tokenized.push([]);
        if (part !== "") tokenized.at(-1)?.push({ text: part, role });
      }
  }
  return tokenized;
}

/** `marked` are the ranges of the line to stress, in order. */
function renderLine(tokens: readonly CodeToken[], marked: readonly Range[] = []): Content {
  let start = 0;
  return tokens.map(({ text, role }) => {
    const parts: Content[] = [];
    let done = 0;
    for (const range of marked) {
      const [from, to] = [Math.max(0, range[0] - start), Math.min(text.length, range[1] - start)];
      if (from >= to) continue;
      parts.push(text.slice(done, from), html`<mark>${text.slice(from, to)}</mark>`);
      done = to;
    }
    parts.push(text.slice(done));
    start += text.length;
    return role === "plain" ? parts : html`<i class="${role}">${parts}</i>`;
  });
}

/** The words that differ, in each of two lines. Nothing is returned for lines that have little in common. */
function findChangedWords(before: string, after: string): readonly [Range[], Range[]] | undefined {
  if (Math.max(before.length, after.length) > LONGEST_LINE) return undefined;
  const ranges: [Range[], Range[]] = [[], []];
  let [old, now, common] = [0, 0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(before, after, { maxEditLength: MOST_WORD_EDITS }) ?? []) {
    if (removed) ranges[0].push([old, old + value.length]);
    if (added) ranges[1].push([now, now + value.length]);
    if (!added) old += value.length;
    if (!removed) now += value.length;
    if (!added && !removed) common += value.trim().length;
  }
  return common * 3 > Math.max(before.trim().length, after.trim().length) ? ranges : undefined;
}

/** Pairs each run of removed lines with the added lines after it, if there are as many. Keyed by line number. */
function markChangedWords(lines: readonly string[]): Map<number, readonly Range[]> {
  const marks = new Map<number, readonly Range[]>();
  const signs = lines.map((line) => line[0] ?? " ").join("");
  for (const { index, 0: run, 1: removed = "" } of signs.matchAll(/(-+)\+*/g)) {
    if (run.length !== 2 * removed.length) continue;
    for (let old = index, now = index + removed.length; now < index + run.length; old++, now++) {
      const found = findChangedWords(lines[old]?.slice(1) ?? "", lines[now]?.slice(1) ?? "");
      if (found) marks.set(old, found[0]).set(now, found[1]);
    }
  }
  return marks;
}

/** Each side is highlighted alone, since a string that is opened on both would otherwise seem to be closed. */
function renderHunk(lines: readonly string[], language: string): Content {
  const tokenizeSide = (otherSign: string) => {
    const own = lines.filter((line) => !line.startsWith(otherSign)).map((line) => line.slice(1));
    return tokenizeLines(own, language).values();
  };
  const [before, after] = [tokenizeSide("+"), tokenizeSide("-")];
  const marks = markChangedWords(lines);
  return lines.map((line, at) => {
    const sign = line[0] ?? " ";
    const old = sign === "+" ? undefined : before.next().value;
    const code = renderLine((sign === "-" ? old : after.next().value) ?? [], marks.get(at));
    if (sign === "+") return html`<ins>${code}\n</ins>`;
    return sign === "-" ? html`<del>${code}\n</del>` : html`<span>${code}\n</span>`;
  });
}

/** `language` is that of the changed file. */
export function renderDiff(diff: string, language: string): Html {
  const parts: Content[] = [];
  let hunk: string[] = [];
  for (const line of diff.split("\n")) {
    if (/^(?:[-+ ]|$)/.test(line)) hunk.push(line);
    else {
      const isEmptyStart = line === "@@" && parts.length === 0 && hunk.length === 0;
      parts.push(renderHunk(hunk, language), !isEmptyStart && html`<span class="hunk">${line}\n</span>`);
      hunk = [];
    }
  }
  return html`<pre class="diff"><code>${parts}${renderHunk(hunk, language)}</code></pre>`;
}

export function renderCode(code: string, language: string): Html {
  if (language === "diff" || language === "patch") return renderDiff(code, "");
  if (language === "") return html`<pre><code>${code}</code></pre>`;
  const lines = code.split("\n");
  const gutters = GUTTER.test(code) ? lines.map((line) => GUTTER.exec(line)?.[0] ?? "") : [];
  const bare = lines.map((line, at) => line.slice(gutters[at]?.length));
  const rendered = tokenizeLines(bare, language).map((tokens, at) => [
    at > 0 && "\n",
    gutters[at] && html`<i class="gutter">${gutters[at].replace("→", "  ")}</i>`,
    renderLine(tokens),
  ]);
  return html`<pre><code>${rendered}</code></pre>`;
}
