import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";

export const LONGEST_MARKDOWN = 40_000;
const DEEPEST = 16;
/** Marked's time for a paragraph grows with its length times the number of markup characters in it, or faster. */
const LONGEST_PARAGRAPH = 4000;
const MOST_SIGNS = 200;
const SIGNS = /[*_`~[<\\]/g;

const MOST_LINES = 1500;
const MOST_CELLS = 20_000;
/** Marked's patterns for headings and list items backtrack over a run of white space. */
const LONG_GAP = /[ \t]{300}/;

class NestingError extends Error {}

/** The classes are defined on first use, since that loads Marked. */
function defineLexer(): () => Lexer {
  /** Code is often pasted without a fence, and Markdown would drop its indentation. */
  class IndentKeepingTokenizer extends Tokenizer {
    override paragraph(source: string): Tokens.Paragraph | undefined {
      const [raw] = this.rules.block.paragraph.exec(source) ?? [];
      if (raw === undefined) return undefined;
      const text = raw.trim();
      return { type: "paragraph", raw, text, tokens: this.lexer.inline(text) };
    }
  }

  /** Skips the inline rules where they would find nothing or take too long, and stops before the stack runs out. */
  class BoundedLexer extends Lexer {
    private depth = 0;

    override inlineTokens(source: string, tokens: Token[] = []): Token[] {
      const signs = source.length > LONGEST_PARAGRAPH ? 0 : (source.match(SIGNS)?.length ?? 0);
      if (signs <= MOST_SIGNS && signs > 0) return super.inlineTokens(source, tokens);
      tokens.push({ type: "text", raw: source, text: source });
      return tokens;
    }

    override blockTokens<T extends Token[]>(source: string, tokens?: T, clipped?: boolean): T;
    override blockTokens(source: string, tokens: Token[] = [], clipped = false): Token[] {
      if (++this.depth > DEEPEST) throw new NestingError();
      super.blockTokens(source, tokens, clipped);
      this.depth -= 1;
      return tokens;
    }
  }

  return () => new BoundedLexer({ gfm: true, tokenizer: new IndentKeepingTokenizer() });
}

let createLexer: (() => Lexer) | undefined;

/** Marked's types allow for tokens of extensions, which have no fixed shape. None is installed. */
export function filterKnownTokens(tokens: readonly Token[] = []): MarkedToken[] {
  return tokens.filter((token): token is MarkedToken => token.type !== "space");
}

function isCheapToParse(source: string): boolean {
  const lines = source.split("\n");
  // Short rows of a table are filled up with cells, so a wide heading over many rows makes far more cells than text.
  const columns = lines.reduce(
    (most, line) => (/^[-|:>\s]+$/.test(line) ? Math.max(most, line.split("|").length) : most),
    0,
  );
  return lines.length <= MOST_LINES && columns * lines.length <= MOST_CELLS && !LONG_GAP.test(source);
}

/** The blocks of a Markdown text, or null if it is better shown as it was written. */
export function parseMarkdownBlocks(source: string): MarkedToken[] | null {
  if (source.length > LONGEST_MARKDOWN || !isCheapToParse(source)) return null;
  try {
    createLexer ??= defineLexer();
    return filterKnownTokens(createLexer().lex(source));
  } catch (error) {
    if (error instanceof NestingError) return null;
    throw error;
  }
}

export function getCodeLanguage({ lang = "" }: Tokens.Code): string {
  return /^[\w+#-]*/.exec(lang)?.[0] ?? "";
}

/**
 * `__init__` is a name, a single tilde is far more often "about" or a home folder than a deletion, and `\.` is part of a
 * Windows path or a pattern.
 */
export function isFalseMarkup({ type, raw }: MarkedToken): boolean {
  if (type === "escape") return raw === "\\.";
  return (type === "strong" && /^__\w+__$/.test(raw)) || (type === "del" && !raw.startsWith("~~"));
}
