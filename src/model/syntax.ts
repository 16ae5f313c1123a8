/** Splits code into tokens for highlighting. The grammars are large, so load this file with `import()`. */
import type { Emitter } from "highlight.js";
import core from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";

const GRAMMARS = {
  bash,
  c,
  cpp,
  csharp,
  css,
  dockerfile,
  go,
  ini,
  java,
  javascript,
  json,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
};

export type SyntaxRole = "keyword" | "string" | "literal" | "symbol" | "section" | "meta" | "comment" | "plain";
export type CodeToken = Readonly<{ text: string; role: SyntaxRole }>;

/** Highlighting time grows faster than the input, especially with the length of a line. */
export const LONGEST_CODE = 12_000;
export const LONGEST_LINE = 400;

/** By highlight.js's scope, or the part of it before a dot. */
const SCOPES: readonly (readonly [SyntaxRole, string[]])[] = [
  ["keyword", ["keyword", "variable.language", "selector-tag", "name"]],
  ["string", ["string", "regexp"]],
  ["literal", ["number", "literal", "symbol", "type", "built_in", "variable", "title.class"]],
  ["symbol", ["title", "attr", "attribute", "selector-class", "selector-id"]],
  ["section", ["section"]],
  ["meta", ["meta"]],
  ["comment", ["comment"]],
  ["plain", ["subst"]],
];
const ROLES = new Map(SCOPES.flatMap(([role, scopes]) => scopes.map((scope) => [scope, role] as const)));

/** Takes the place of highlight.js's HTML writer. The parser also calls `openNode` and `closeNode`, which its types omit. */
class TokenEmitter implements Emitter {
  readonly tokens: CodeToken[] = [];
  private readonly roles: (SyntaxRole | undefined)[] = [];

  addText(text: string): void {
    if (text !== "") this.tokens.push({ text, role: this.roles.at(-1) ?? "plain" });
  }
  startScope(scope: string): void {
    const [kind = "", detail] = scope.split(".");
    this.roles.push(ROLES.get(`${kind}.${detail}`) ?? ROLES.get(kind) ?? this.roles.at(-1));
  }
  endScope(): void {
    this.roles.pop();
  }
  openNode = this.startScope;
  closeNode = this.endScope;
  __addSublanguage(inner: Emitter): void {
    for (const token of getTokens(inner)) this.tokens.push(token);
  }
  finalize(): void {}
  toHTML(): string {
    return "";
  }
}

function getTokens(emitter: Emitter): readonly CodeToken[] {
  return emitter instanceof TokenEmitter ? emitter.tokens : [];
}

const highlighter = core.newInstance();
highlighter.configure({ __emitter: TokenEmitter });
for (const [name, grammar] of Object.entries(GRAMMARS)) highlighter.registerLanguage(name, grammar);
highlighter.registerAliases(["shell", "console"], { languageName: "bash" });

/** One plain token if the language is not known, the code is too long, or the parser gave up part of the way. */
export function tokenizeCode(code: string, language: string): readonly CodeToken[] {
  const plain = [{ text: code, role: "plain" }] as const;
  // The languages are looked up in a plain object, where "constructor" would be found too.
  if (language.toLowerCase() in Object.prototype || !highlighter.getLanguage(language)) return plain;
  if (code.length > LONGEST_CODE || code.split("\n").some((line) => line.length > LONGEST_LINE)) return plain;
  const tokens = getTokens(highlighter.highlight(code, { language, ignoreIllegals: true })._emitter);
  return tokens.map(({ text }) => text).join("") === code ? tokens : plain;
}
