import type { Root } from "../agents/roots.ts";
import { groupBy } from "../model/group-by.ts";
import { findCommonPrefix } from "../model/safe-text.ts";
import { qualifyId, type Session } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { hasOriginLinks, listCopySources } from "../store/links.ts";
import { compareNewestFirst, readSessionRevisions, readSessions } from "../store/sessions.ts";
import { PromptsOnly } from "./prompts-only.ts";
import { Threads } from "./threads.ts";
import { createTitleSearch, type TitleSearch } from "./titles.ts";

/** A listed session with all its subagents, in the order they began. `members` starts with the session itself. */
export type SessionTree = Readonly<{ session: Session; members: readonly Session[] }>;

const toLookupKey = (session: Session, id: string) => `${session.agent}\n${session.root}\n${id}`;

/** Finds each subagent's parent. If several sessions have the parent's id, the one with the nearest path wins. */
function findParents(sessions: readonly Session[]): Map<Session, Session> {
  const children = sessions.filter((session) => session.parentId !== null);
  const wanted = new Set(children.map((child) => child.parentId));
  const possible = sessions.filter(({ id }) => wanted.has(id));
  const named = groupBy(possible, (session) => toLookupKey(session, session.id));
  const parents = new Map<Session, Session>();
  for (const child of children) {
    const measureNearness = (session: Session) => findCommonPrefix(session.path, child.path).length;
    const namesakes = named.get(toLookupKey(child, child.parentId ?? "")) ?? [];
    const [parent] = namesakes.toSorted((a, b) => measureNearness(b) - measureNearness(a));
    let above = parent;
    while (above && above !== child) above = parents.get(above);
    if (parent && above !== child) parents.set(child, parent);
  }
  return parents;
}

/** The forks, by the agent and id of their original. */
type Forks = ReadonlyMap<string, readonly Session[]>;

type Relations = Readonly<{
  parents: Map<Session, Session>;
  trees: Map<Session, SessionTree>;
  listed: readonly SessionTree[];
}>;

/** Computed on first use, and dropped when the sessions change. */
type Derived = { searchable?: readonly SessionTree[]; forks?: Forks; titles?: TitleSearch; threads?: Threads };

/** The sessions that pass a test, and every subagent, fork, copy and continuation of one, since those hold its text. */
function collectWithDescendants(
  index: Index,
  sessions: readonly Session[],
  test: (session: Session) => boolean,
): Set<Session> {
  const found = new Set(sessions.filter(test));
  if (found.size === 0) return found;
  const parents = findParents(sessions);
  const subagents = groupBy([...parents.keys()], (child) => parents.get(child));
  const forks = groupForks(sessions);
  const threads = new Threads(index, sessions);
  const byRow = new Map(sessions.map((session) => [session.row, session]));
  const copyLinks = groupBy(listCopySources(index), ([, , id]) => id);
  // The loop also visits what it adds to the set.
  for (const session of found) {
    const id = qualifyId(session.agent, session.id);
    const copies = copyLinks.get(id)?.flatMap(([row]) => byRow.get(row) ?? []);
    for (const below of [subagents.get(session), forks.get(id), copies, threads.listSuccessors(session)])
      for (const descendant of below ?? []) found.add(descendant);
  }
  return found;
}

function groupForks(sessions: readonly Session[]): Forks {
  const forks = sessions.filter(({ forkedFrom }) => forkedFrom !== null);
  return groupBy(forks, ({ agent, forkedFrom }) => qualifyId(agent, forkedFrom ?? ""));
}

/**
 * The sessions under some roots, except those withheld from the audience. An unchanged session or tree keeps its object
 * identity.
 */
export class Catalog {
  readonly #index: Index;
  readonly #roots: readonly Root[];
  readonly #adjust: (session: Session) => Session;
  readonly #isWithheld: ((session: Session) => boolean) | undefined;
  readonly #promptsOnly: PromptsOnly;
  #withheld: readonly Session[] = [];
  #revisions: Map<number, number> | null = null;
  #sessions: readonly Session[] | null = null;
  #relations: Relations | null = null;
  #earlier: Relations | null = null;
  #derived: Derived = {};

  constructor(
    index: Index,
    roots: readonly Root[],
    adjust: (session: Session) => Session,
    isWithheld: ((session: Session) => boolean) | undefined,
    promptRoots: readonly Root[],
  ) {
    this.#promptsOnly = new PromptsOnly(index, promptRoots, adjust);
    this.#isWithheld = isWithheld;
    this.#index = index;
    this.#roots = roots;
    this.#adjust = adjust;
  }

  /** Newest first, subagents included. */
  get sessions(): readonly Session[] {
    return this.#sessions ?? this.#setSessions(this.#read());
  }

  /** The sessions that the audience may not see. Output may count these, but must never quote them. */
  get withheld(): readonly Session[] {
    if (!this.#sessions && this.#isWithheld) this.#setSessions(this.#read());
    return this.#withheld;
  }

  /** Newest first. A subagent whose parent is missing is the root of its own tree. */
  get trees(): readonly SessionTree[] {
    return this.#getRelations().listed;
  }

  /** The sessions that only a prompt log has. They are in none of the lists above. */
  get promptsOnly(): Session[] {
    // The index can briefly have both a restored transcript and the prompts-only session that it replaces.
    const { trees } = this.#promptsOnly;
    const superseded = new Set(
      trees.size > 0 ? this.sessions.filter(({ key }) => trees.has(key)).map(({ key }) => key) : [],
    );
    return Array.from(trees.values(), ({ session }) => session).filter(({ key }) => !superseded.has(key));
  }

  /** The session trees and prompts-only sessions that a search covers, newest first. */
  get searchable(): readonly SessionTree[] {
    if (this.#derived.searchable) return this.#derived.searchable;
    const more = this.promptsOnly.map((session) => this.getTree(session));
    this.#derived.searchable =
      more.length > 0 ? this.trees.concat(more).sort((a, b) => compareNewestFirst(a.session, b.session)) : this.trees;
    return this.#derived.searchable;
  }

  get threads(): Threads {
    this.#derived.threads ??= new Threads(this.#index, this.sessions);
    return this.#derived.threads;
  }

  searchTitles(needle: Buffer): Uint8Array {
    this.#derived.titles ??= createTitleSearch(this.sessions.concat(this.promptsOnly));
    return this.#derived.titles(needle);
  }

  /** Newest first. Quicker than `sessions` for a few. */
  findByRows(rows: readonly number[]): Session[] {
    const wanted = new Set(rows);
    const few = this.#sessions ? undefined : this.#read(rows);
    // Whether a subagent, a fork or a continuation is withheld depends on the session that it came from.
    const isDerived = ({ parentId, forkedFrom }: Session) => (parentId ?? forkedFrom) !== null;
    if (!few || (this.#isWithheld && (few.some(isDerived) || hasOriginLinks(this.#index, rows))))
      return this.sessions.filter(({ row }) => wanted.has(row));
    return few.filter((session) => !this.#isWithheld?.(session)).sort(compareNewestFirst);
  }

  findByKey(key: string): Session | undefined {
    return this.sessions.find((session) => session.key === key) ?? this.#promptsOnly.trees.get(key)?.session;
  }

  getParent(session: Session): Session | undefined {
    return this.#getRelations().parents.get(session);
  }

  getTree(session: Session): SessionTree {
    if (session.promptsOnly) return this.#promptsOnly.trees.get(session.key) ?? { session, members: [session] };
    const parent = this.getParent(session);
    return parent ? this.getTree(parent) : (this.#getRelations().trees.get(session) ?? { session, members: [session] });
  }

  /** Returns a session with the subagents below it. For a subagent, that is only part of its session tree. */
  getSubtree(session: Session): SessionTree {
    return { session, members: [session, ...this.listSubagents(session)] };
  }

  /** Its subagents, and theirs. */
  listSubagents(session: Session): Session[] {
    const isDescendant = (member: Session): boolean => {
      const parent = this.getParent(member);
      return parent !== undefined && (parent.key === session.key || isDescendant(parent));
    };
    return this.getTree(session).members.filter(isDescendant);
  }

  listForks({ agent, id }: Session): readonly Session[] {
    this.#derived.forks ??= groupForks(this.sessions);
    return this.#derived.forks.get(qualifyId(agent, id)) ?? [];
  }

  /** Holds only the sessions in these rows until the first update. */
  beginWith(rows: readonly number[]): void {
    this.#sessions ??= this.findByRows(rows);
  }

  /** Makes the next update read these sessions again, even if the index has not changed. */
  invalidate(keys: ReadonlySet<string>): void {
    for (const { key, row } of [...this.sessions, ...this.#withheld])
      if (keys.has(key)) this.#revisions?.set(row, Number.NaN);
    for (const row of this.#promptsOnly.listRows(keys)) this.#revisions?.set(row, Number.NaN);
  }

  /** Loads the changes to the index since the last update, and returns whether there were any. */
  update(): boolean {
    return this.#index.withSnapshot(() => {
      const before = this.#revisions;
      const now = readSessionRevisions(this.#index);
      this.#revisions = now;
      const changed = before ? [...now.keys()].filter((row) => before.get(row) !== now.get(row)) : undefined;
      const held = before ? this.sessions.concat(this.#withheld) : [];
      const kept = held.filter(({ row }) => before?.get(row) === now.get(row));
      const fresh = changed?.length === 0 ? [] : this.#read(changed);
      const hasOtherPrompts = this.#promptsOnly.update(now, changed);
      if (before && !hasOtherPrompts && fresh.length === 0 && kept.length === held.length) return false;
      this.#setSessions([...kept, ...fresh]);
      this.#earlier = this.#relations ?? this.#earlier;
      this.#relations = null;
      this.#derived = {};
      return true;
    });
  }

  #setSessions(all: Session[]): readonly Session[] {
    const withheld = this.#isWithheld && collectWithDescendants(this.#index, all, this.#isWithheld);
    this.#withheld = [...(withheld ?? [])];
    this.#sessions = (withheld?.size ? all.filter((session) => !withheld.has(session)) : all).sort(compareNewestFirst);
    return this.#sessions;
  }

  #read(rows?: readonly number[]): Session[] {
    return this.#roots.flatMap((root) => readSessions(this.#index, root, rows)).map(this.#adjust);
  }

  #getRelations(): Relations {
    if (this.#relations) return this.#relations;
    const parents = findParents(this.sessions);
    const below = new Map<Session, Session[]>();
    for (const child of [...parents.keys()].sort((a, b) => a.createdAt - b.createdAt)) {
      let top = child;
      for (let above = parents.get(top); above; above = parents.get(top)) top = above;
      if (!below.get(top)?.push(child)) below.set(top, [child]);
    }
    const trees = new Map<Session, SessionTree>();
    for (const session of this.sessions) {
      if (parents.has(session)) continue;
      const members = [session, ...(below.get(session) ?? [])];
      const old = this.#earlier?.trees.get(session);
      const same = old?.members.length === members.length && old.members.every((member, i) => member === members[i]);
      trees.set(session, same ? old : { session, members });
    }
    this.#relations = { parents, trees, listed: [...trees.values()] };
    this.#earlier = null;
    return this.#relations;
  }
}
