/** Editing the tags that all the sessions of a batch have. */
import { type Line, toSpan } from "../../model/line.ts";
import { findTagError, formatTags, normalizeTag } from "../../model/tags.ts";
import { type Batch, getOnlyRow, nameBatch } from "../batch.ts";
import { requestMarks } from "../session-changes.ts";
import { type BrowserState, openPrompt } from "../state.ts";
import { DIM, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";

/** A shared tag that was deleted from the text is removed, and so is any tag after a minus sign. */
function parseEdit(text: string, shared: readonly string[]): { tag: string[]; untag: string[] } | string {
  const words = text.split(/[\s,]+/).filter((word) => !/^-?#?$/.test(word));
  const kept = words.filter((word) => !word.startsWith("-"));
  const dropped = words.flatMap((word) => (word.startsWith("-") ? word.slice(1) : []));
  const error = [...kept, ...dropped].map(findTagError).find(Boolean);
  if (error) return error;
  const wanted = new Set(kept.map(normalizeTag));
  const untag = new Set([...shared.filter((tag) => !wanted.has(tag)), ...dropped.map(normalizeTag)]);
  return { tag: [...wanted].filter((tag) => !shared.includes(tag) && !untag.has(tag)), untag: [...untag] };
}

const renderTags = (label: string, tags: readonly string[]): Line =>
  tags.length > 0 ? [toSpan(`${label} `, DIM), toSafeSpan(formatTags(tags), THEME.tag), toSpan("  ")] : [];

export function openTags(state: BrowserState, batch: Batch): BrowserState {
  const present = [...new Set(batch.rows.flatMap(({ session }) => session.tags ?? []))];
  const shared = present.filter((tag) => batch.rows.every(({ session }) => session.tags?.includes(tag)));
  const partial = present.filter((tag) => !shared.includes(tag));
  const explain = ({ status }: BrowserState, text: string): Line => {
    const edit = parseEdit(text, shared);
    if (typeof edit === "string") return [toSafeSpan(edit, WARNING)];
    const effect = [...renderTags("Adds", edit.tag), ...renderTags("Removes", edit.untag)];
    if (effect.length > 0) return effect;
    if (partial.length > 0) return renderTags("-TAG removes one that only some have:", partial);
    return renderTags("In use:", status?.values.tag?.filter((tag) => !shared.includes(tag)) ?? []);
  };
  const submit = (next: BrowserState, text: string) => {
    const edit = parseEdit(text, shared);
    if (typeof edit === "string") return next;
    return edit.tag.length + edit.untag.length > 0 ? requestMarks(next, batch, edit) : { ...next, dialog: null };
  };
  const title = `Tag ${getOnlyRow(batch)?.session.title ?? nameBatch(batch)}`;
  const typed = shared.map((tag) => `${tag} `).join("");
  return openPrompt(state, { title, placeholder: "tags, with spaces between them", explain, submit }, typed);
}
