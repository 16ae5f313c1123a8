/** HTML templates that escape their values. */
import { sanitizeText } from "../model/safe-text.ts";

/** Only `html` and `markTrusted` create one, so a string from a history is never treated as markup. */
class Markup {
  readonly #source: string;
  constructor(source: string) {
    this.#source = source;
  }
  toString(): string {
    return this.#source;
  }
}

export type Html = Markup;
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function toMarkup(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(toMarkup).join("");
  return sanitizeText(String(content)).replace(/[&<>"'`]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Values are escaped for text and for quoted attributes. Lists are joined; false, null and undefined leave nothing. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return new Markup(parts.map((part, i) => part + toMarkup(values[i])).join(""));
}

/** For the project's own style sheets and scripts. */
export function markTrusted(source: string): Html {
  return new Markup(source);
}
