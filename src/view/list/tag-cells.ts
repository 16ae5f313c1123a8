import { type Line, measureLine, toSpan, truncate } from "../../model/line.ts";
import { formatTags } from "../../model/tags.ts";
import type { ListRow } from "../protocol.ts";
import { THEME, toSafeSpan } from "../widgets/theme.ts";

/** Puts a row's tags after its title, in `width` cells. A long title gives up at most a third of them. */
export function appendTags(title: Line, { session }: ListRow, width: number): Line {
  if (!session.tags?.length) return title;
  const room = Math.max(Math.floor(width / 3), width - measureLine(title));
  const tags = truncate([toSpan(" "), toSafeSpan(formatTags(session.tags), THEME.tag)], room);
  return [...truncate(title, width - measureLine(tags)), ...tags];
}
