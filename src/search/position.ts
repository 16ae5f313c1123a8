import { maskSecrets } from "../insights/secrets.ts";
import { listFragments } from "../model/event.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { checksumMaskedText, type StoredEntry } from "../store/chunk.ts";
import type { TextStore } from "../store/texts.ts";

/** A range in one fragment of an entry, in UTF-16 units. */
export type TextPosition = Readonly<{ stored: StoredEntry; fragment: number; range: Range }>;

const VERSION = "p1";

/** Encodes a location with a checksum of all text up to it, so it survives an append and is invalidated by an edit. */
export function formatPosition({ stored, fragment, range }: TextPosition): string {
  return [VERSION, ...[stored.number, fragment, ...range, stored.getDigest()].map((n) => n.toString(36))].join(".");
}

export function resolvePosition(texts: TextStore, session: Session, position: string): TextPosition {
  const [version, ...parts] = position.trim().split(".");
  if (version !== VERSION || parts.length !== 5 || !parts.every((part) => /^[0-9a-z]{1,8}$/.test(part))) {
    throw new UserError(`Invalid position '${position}'. Take one from the position field of ah search or ah find.`);
  }
  const [number = 0, fragment = 0, start = 0, end = 0, digest] = parts.map((part) => Number.parseInt(part, 36));
  const stored = texts.readEntry(session.row, number);
  const text = stored && listFragments(stored.entry)[fragment];
  if (stored && text !== undefined && start <= end) {
    if (stored.getDigest() === digest && end <= text.length) return { stored, fragment, range: [start, end] };
    // The position may come from masked output, whose ranges are valid only if masking changed nothing.
    const masked = listFragments(stored.entry).map(maskSecrets);
    if (checksumMaskedText(masked) === digest && end <= (masked[fragment]?.length ?? 0))
      return { stored, fragment, range: masked[fragment] === text ? [start, end] : [0, 0] };
  }
  throw new UserError("This position belongs to another session, or the session has been edited. Search again.");
}
