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
import { getLineText, type Line, type Span, type Style, toSpan } from "../../model/line.ts";
import { THEME } from "../widgets/theme.ts";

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

/** By highlight.js's scope, or the part of it before a dot. Yellow is left to matches. */
const SCOPES: readonly (readonly [Style, string[]])[] = [
  [THEME.keyword, ["keyword", "variable.language", "selector-tag", "name"]],
  [THEME.string, ["string", "regexp"]],
  [THEME.literal, ["number", "literal", "symbol", "type", "built_in", "variable", "title.class"]],
  [THEME.symbol, ["title", "attr", "attribute", "selector-class", "selector-id"]],
  [{ ...THEME.symbol, bold: true }, ["section"]],
  [THEME.muted, ["meta"]],
  [THEME.comment, ["comment"]],
  [{}, ["subst"]],
];
const STYLES = new Map(SCOPES.flatMap(([style, scopes]) => scopes.map((scope) => [scope, style] as const)));

/** Takes the place of highlight.js's HTML writer. The parser also calls `openNode` and `closeNode`, which its types omit. */
class SpanEmitter implements Emitter {
  readonly spans: Span[] = [];
  private readonly styles: (Style | undefined)[] = [];

  addText(text: string): void {
    if (text !== "") this.spans.push(toSpan(text, this.styles.at(-1)));
  }
  startScope(scope: string): void {
    const [kind = "", detail] = scope.split(".");
    this.styles.push(STYLES.get(`${kind}.${detail}`) ?? STYLES.get(kind) ?? this.styles.at(-1));
  }
  endScope(): void {
    this.styles.pop();
  }
  openNode = this.startScope;
  closeNode = this.endScope;
  __addSublanguage(inner: Emitter): void {
    for (const part of getSpans(inner)) this.spans.push(part);
  }
  finalize(): void {}
  toHTML(): string {
    return "";
  }
}

function getSpans(emitter: Emitter): Line {
  return emitter instanceof SpanEmitter ? emitter.spans : [];
}

const highlighter = core.newInstance();
highlighter.configure({ __emitter: SpanEmitter });
for (const [name, grammar] of Object.entries(GRAMMARS)) highlighter.registerLanguage(name, grammar);
highlighter.registerAliases(["shell", "console"], { languageName: "bash" });

/** Null for a language that is not known, or if the parser gave up part of the way. */
export function colourCode(code: string, language: string): Line | null {
  // The languages are looked up in a plain object, where "constructor" would be found too.
  if (language.toLowerCase() in Object.prototype || !highlighter.getLanguage(language)) return null;
  const spans = getSpans(highlighter.highlight(code, { language, ignoreIllegals: true })._emitter);
  return getLineText(spans) === code ? spans : null;
}
