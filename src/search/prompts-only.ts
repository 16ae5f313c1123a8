/** The sessions of which only the prompts are left. They are read from the index when a search first asks for them. */
import type { Root } from "../agents/roots.ts";
import { getSourceKey, type Session, toSessionKey } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { toPromptRoot } from "../store/prompt-logs.ts";
import { readSessions } from "../store/sessions.ts";

/** A prompts-only session has no subagents, so it is its own only member. */
type LoneSession = Readonly<{ session: Session; members: readonly Session[] }>;

export class PromptsOnly {
  readonly #index: Index;
  readonly #roots: readonly Root[];
  readonly #adjust: (session: Session) => Session;
  #trees: Map<string, LoneSession> | null = null;

  constructor(index: Index, roots: readonly Root[], adjust: (session: Session) => Session) {
    this.#index = index;
    this.#roots = roots;
    this.#adjust = adjust;
  }

  /** By their sessions' keys. */
  get trees(): ReadonlyMap<string, LoneSession> {
    this.#trees ??= new Map(this.#read().map((tree) => [tree.session.key, tree]));
    return this.#trees;
  }

  /** The rows of those of these sessions that have been read. */
  listRows(keys: ReadonlySet<string>): number[] {
    return [...keys].flatMap((key) => this.#trees?.get(key)?.session.row ?? []);
  }

  /** Drops the rows that are not in `current` and reads those in `changed`, or all. Returns true on any change. */
  update(current: ReadonlyMap<number, unknown>, changed: readonly number[] | undefined): boolean {
    if (!changed) this.#trees = null;
    const trees = this.#trees ?? new Map<string, LoneSession>();
    const before = trees.size;
    for (const [key, { session }] of trees) if (!current.has(session.row)) trees.delete(key);
    const fresh = changed?.length ? this.#read(changed) : [];
    for (const tree of fresh) trees.set(tree.session.key, tree);
    return fresh.length > 0 || trees.size !== before;
  }

  #read(rows?: readonly number[]): LoneSession[] {
    return this.#roots.flatMap((root) =>
      readSessions(this.#index, toPromptRoot(root), rows).map((stored) => {
        const key = toSessionKey(root.agent, root.path, getSourceKey(stored));
        // The object is new, and changing it is several times quicker than copying it.
        const session = this.#adjust(Object.assign(stored, { key, root: root.path, promptsOnly: true }));
        return { session, members: [session] };
      }),
    );
  }
}
