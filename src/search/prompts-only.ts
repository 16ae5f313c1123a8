/** The sessions of which only the prompts are left. They are read from the index when a search first asks for them. */
import type { Root } from "../agents/roots.ts";
import { type Session, sessionKey, sourceKeyOf } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { toPromptRoot } from "../store/prompt-logs.ts";
import { readSessions } from "../store/sessions.ts";

/** A prompts-only session has no subagents, so it is its own only member. */
type LoneSession = Readonly<{ session: Session; members: readonly Session[] }>;

export class PromptsOnly {
  readonly #index: Index;
  readonly #roots: readonly Root[];
  readonly #adjust: (session: Session) => Session;
  #families: Map<string, LoneSession> | null = null;

  constructor(index: Index, roots: readonly Root[], adjust: (session: Session) => Session) {
    this.#index = index;
    this.#roots = roots;
    this.#adjust = adjust;
  }

  /** By their sessions' keys. */
  get families(): ReadonlyMap<string, LoneSession> {
    this.#families ??= new Map(this.#read().map((family) => [family.session.key, family]));
    return this.#families;
  }

  /** The rows of those of these sessions that have been read. */
  listRows(keys: ReadonlySet<string>): number[] {
    return [...keys].flatMap((key) => this.#families?.get(key)?.session.row ?? []);
  }

  /** Drops the rows that are not in `current` and reads those in `changed`, or all. Returns true on any change. */
  update(current: ReadonlyMap<number, unknown>, changed: readonly number[] | undefined): boolean {
    if (!changed) this.#families = null;
    const families = this.#families ?? new Map<string, LoneSession>();
    const before = families.size;
    for (const [key, { session }] of families) if (!current.has(session.row)) families.delete(key);
    const fresh = changed?.length ? this.#read(changed) : [];
    for (const family of fresh) families.set(family.session.key, family);
    return fresh.length > 0 || families.size !== before;
  }

  #read(rows?: readonly number[]): LoneSession[] {
    return this.#roots.flatMap((root) =>
      readSessions(this.#index, toPromptRoot(root), rows).map((stored) => {
        const key = sessionKey(root.agent, root.path, sourceKeyOf(stored));
        // The object is new, and changing it is several times quicker than copying it.
        const session = this.#adjust(Object.assign(stored, { key, root: root.path, promptsOnly: true }));
        return { session, members: [session] };
      }),
    );
  }
}
