import { shorten } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";

const MOST_LISTED = 10;

/** `label` names that session alone. */
type NameCandidate = Readonly<{ label: string; title: string }>;

export function createAmbiguityError(name: string, candidates: readonly NameCandidate[]): UserError {
  const lines = candidates.slice(0, MOST_LISTED).map(({ label, title }) => `  ${label}  ${shorten(title, 50)}`);
  const more = candidates.length > lines.length ? [`  and ${candidates.length - lines.length} more`] : [];
  return new UserError(
    [`'${name}' is ambiguous: it names ${candidates.length} sessions. Use one of:`, ...lines, ...more].join("\n"),
  );
}
