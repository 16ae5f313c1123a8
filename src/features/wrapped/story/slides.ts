/** Validates slides that the user or an agent wrote. */
import { pluralize } from "../../../model/amounts.ts";
import { isRecord } from "../../../model/json.ts";
import { suggestName } from "../../../model/nearest.ts";
import { collapseWhitespace, sanitizeLine, shorten } from "../../../model/safe-text.ts";
import { UserError } from "../../../model/user-error.ts";

const MAX_SLIDES = 12;
/** The maximum length of each field. */
export const SLIDE_FIELDS = { title: 80, headline: 200, subline: 400, footnote: 400 } as const;
type Field = keyof typeof SLIDE_FIELDS;

export type Slide = Readonly<{
  title: string | null;
  headline: string;
  subline: string | null;
  footnote: string | null;
}>;

const isField = (name: string): name is Field => Object.hasOwn(SLIDE_FIELDS, name);

function parseSlide(value: unknown, place: string): Slide {
  const given = typeof value === "string" ? { headline: value } : value;
  if (!isRecord(given)) throw new UserError(`${place} must be an object, such as {"headline": "We shipped"}.`);
  const fields: Partial<Record<Field, string>> = {};
  for (const [key, content] of Object.entries(given)) {
    const name = key.trim().toLowerCase();
    if (!isField(name)) {
      const names = Object.keys(SLIDE_FIELDS);
      const remedy = suggestName(name, names) || ` The fields are ${names.join(", ")}.`;
      throw new UserError(`${place} has an unknown field "${shorten(sanitizeLine(key), 40)}".${remedy}`);
    }
    if (content === null) continue;
    if (typeof content !== "string" && typeof content !== "number") {
      throw new UserError(`${place} has a ${name} that is not text.`);
    }
    if (fields[name] !== undefined) throw new UserError(`${place} has more than one ${name}.`);
    const line = collapseWhitespace(String(content));
    if ([...line].length > SLIDE_FIELDS[name]) {
      throw new UserError(`${place} has a ${name} of more than ${SLIDE_FIELDS[name]} characters.`);
    }
    fields[name] = line;
  }
  const { title, headline, subline, footnote } = fields;
  if (!headline) throw new UserError(`${place} needs a headline.`);
  return { title: title || null, headline, subline: subline || null, footnote: footnote || null };
}

/** Accepts a list, `{"slides": […]}` or a single slide. */
export function parseSlides(value: unknown): Slide[] {
  const [only, ...others] = isRecord(value) ? Object.entries(value) : [];
  const inner = only?.[0].toLowerCase() === "slides" && others.length === 0 ? only[1] : value;
  const items: unknown[] = Array.isArray(inner) ? inner : [inner];
  if (items.length > MAX_SLIDES) {
    throw new UserError(`there are ${pluralize(items.length, "slide")}, and at most ${MAX_SLIDES} fit.`);
  }
  return items.map((item, i) => parseSlide(item, `slide ${i + 1}`));
}
