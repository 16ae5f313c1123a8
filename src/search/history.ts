import { isTracked, type LiveSessions, liveSessions, liveState, liveUnder } from "../agents/live.ts";
import { findEarlyDeletionAge } from "../agents/retention.ts";
import { type Root, rootsOf } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { vaultFolder } from "../config/context.ts";
import { clearFolderCache, isSameFolder } from "../config/same-folder.ts";
import { maskCut, maskSecrets } from "../insights/secrets.ts";
import { isUnderWay, QUIET_MS, stateFrom } from "../insights/state.ts";
import { type Live, type Session, type SessionState, sourceKeyOf } from "../model/session.ts";
import { lastPromptAt } from "../store/calls.ts";
import type { Index } from "../store/database.ts";
import { Texts } from "../store/texts.ts";
import { wasKeptElsewhere } from "../vault/arrival.ts";
import { type Marks, readMarksInForce } from "../vault/marks.ts";
import { folderMoves } from "../vault/moves.ts";
import { createWithholdTest, shouldMask } from "./audience.ts";
import { Catalog } from "./catalog.ts";
import { type Folder, Projects } from "./projects.ts";

function marked(session: Session, marks: Marks | undefined): Session {
  if (!marks) return session;
  const { pinned, hidden, name } = marks;
  return { ...session, pinned, hidden, ...(name ? { title: name, named: true } : {}) };
}

/** The data behind every query: the index, and the folders and processes that its sessions refer to. */
export class History {
  readonly context: Context;
  readonly roots: readonly Root[];
  readonly index: Index;
  readonly texts: Texts;
  readonly catalog: Catalog;
  /** Secrets are masked in all of its texts and titles, before they are searched or cut. */
  readonly masked: boolean;
  readonly #moves: ReadonlyMap<string, string>;
  readonly #names = new Map<string, string>();
  readonly #deletionAges = new Map<Root, number>();
  #marks: ReadonlyMap<string, Marks>;
  #projects: Projects;
  #live: LiveSessions | undefined;

  /** `masked` requests masking unless the audience overrides it. A model never gets prompts-only sessions. */
  constructor(context: Context, index: Index, { masked = false, promptsOnly = true } = {}) {
    clearFolderCache();
    this.masked = shouldMask(context, masked);
    this.context = context;
    this.roots = rootsOf(context.host, context.settings);
    this.index = index;
    this.texts = new Texts(index, this.masked ? maskSecrets : undefined);
    this.#moves = folderMoves(vaultFolder(context), context.host.home);
    this.#projects = new Projects(context.host.home, this.#moves);
    this.#marks = readMarksInForce(vaultFolder(context), this.roots);
    const adjust = (session: Session) =>
      this.#titled(marked(this.#moved(this.#flagDeleted(session)), this.#marks.get(session.key)));
    const promptRoots = promptsOnly && !context.audience?.model ? this.roots : [];
    this.catalog = new Catalog(index, this.roots, adjust, createWithholdTest(context), promptRoots);
  }

  /** For text that does not come through `texts`, such as a command in the table of calls. */
  mask(text: string): string {
    return this.masked ? maskSecrets(text) : text;
  }

  /** Like `mask`, but cached, for paths and names that are tested many times. */
  maskName(name: string): string {
    if (!this.masked) return name;
    const masked = this.#names.get(name) ?? maskSecrets(name);
    this.#names.set(name, masked);
    return masked;
  }

  #titled(session: Session): Session {
    const title = this.masked ? maskCut(session.title) : session.title;
    return title === session.title ? session : { ...session, title };
  }

  #flagDeleted(session: Session): Session {
    const root = session.kept && this.roots.find(({ agent, path }) => agent === session.agent && path === session.root);
    if (!root) return session;
    const age = this.#deletionAges.get(root) ?? findEarlyDeletionAge(root);
    this.#deletionAges.set(root, age);
    const wentEarly = () => Date.now() - session.modifiedAt < age && !wasKeptElsewhere(root, sourceKeyOf(session));
    const deleted = this.#marks.get(session.key)?.deleted || wentEarly();
    return deleted ? { ...session, deleted } : session;
  }

  #moved(session: Session): Session {
    const cwd = this.#moves.size > 0 ? (this.folderOf(session)?.path ?? null) : session.cwd;
    return cwd === session.cwd ? session : { ...session, cwd };
  }

  folder(path: string): Folder {
    return this.#projects.folder(path);
  }

  createHereTest(start: string): (folder: string) => boolean {
    return this.#projects.createHereTest(start);
  }

  folderOf(session: Session): Folder | null {
    return session.cwd === null ? null : this.folder(session.cwd);
  }

  /** The name of its repository, or of its folder. */
  projectOf(session: Session): string {
    return this.maskName(this.folderOf(session)?.projectName ?? session.projectRaw ?? "");
  }

  /** The project that `ah` was started in: a repository, or a folder with sessions of its own other than the home. */
  get currentProject(): Folder | null {
    const { cwd, home } = this.context.host;
    const here = this.folder(cwd);
    const used = () =>
      !isSameFolder(cwd, home) &&
      this.catalog.sessions.some((session) => session.cwd && isSameFolder(session.cwd, cwd));
    return here.repository !== null || used() ? here : null;
  }

  /** Whether its title is a name that the user gave. */
  isRenamed({ key, named }: Session): boolean {
    return named && Boolean(this.#marks.get(key)?.name);
  }

  /** The keys of the pinned sessions. */
  get pinned(): string[] {
    return [...this.#marks].flatMap(([key, { pinned }]) => (pinned ? key : []));
  }

  #findLiveRecord(session: Session): Live | null {
    this.#live ??= liveSessions(this.roots);
    return liveState(this.#live, session);
  }

  /** Null unless the session is known to be open. */
  liveOf(session: Session): Live | null {
    const live = this.#findLiveRecord(session);
    return live?.unconfirmed ? null : live;
  }

  /** Whether the session is open in its agent, or null if a sandbox hides that. */
  isOpen(session: Session): boolean | null {
    const live = this.#findLiveRecord(session);
    return live?.unconfirmed ? null : live !== null;
  }

  /** What a built-in agent has open, including sessions that it has not written yet. */
  openIn(agent: string): Live[] {
    this.#live ??= liveSessions(this.roots);
    const live = this.#live;
    return this.roots.flatMap((root) => ((root.plugin ?? root.agent) === agent ? liveUnder(live, root) : []));
  }

  /** From the table of sessions and the agents' records of what is open. No transcript is read. */
  stateOf(session: Session, now = Date.now()): SessionState {
    if (session.promptsOnly) return { state: "unknown", evidence: ["only its prompts are left"] };
    const own = this.#findOwnState(session, now);
    const wentOn = own.state === "stopped" && this.catalog.threads.findContinuation(session);
    return wentOn ? { state: "done", evidence: ["its work went on in another session"] } : own;
  }

  #findOwnState(session: Session, now: number): SessionState {
    const live = this.#findLiveRecord(session);
    if (session.ending !== "open") return stateFrom({ session, live, tracked: true, quietMs: 0 });
    const parent = this.catalog.parentOf(session);
    const members = parent ? [session] : this.catalog.familyOf(session).members;
    return stateFrom({
      session,
      live,
      // A subagent has no record of its own, and can keep running while its parent is idle.
      tracked:
        isTracked(this.roots, session) && !(parent && this.#findLiveRecord(this.catalog.familyOf(session).session)),
      quietMs: now - members.reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), 0),
      // A subagent whose last activity precedes its parent's last prompt belongs to an earlier turn.
      parentBusy: parent && this.isActive(parent, now) && session.modifiedAt >= lastPromptAt(this.index, parent),
    });
  }

  /** Whether the session is in progress. A plan awaits approval indefinitely, even after its agent has exited. */
  isActive(session: Session, now: number): boolean {
    const { state } = this.stateOf(session, now);
    if (state !== "approval" || this.#findLiveRecord(session)) return isUnderWay(state);
    return !isTracked(this.roots, session) && now - session.modifiedAt < QUIET_MS;
  }

  /** Reloads the marks for the catalog's next update, and returns whether any changed. */
  readMarksAgain(): boolean {
    const [old, now] = [this.#marks, readMarksInForce(vaultFolder(this.context), this.roots)];
    const differs = (key: string) => JSON.stringify(old.get(key)) !== JSON.stringify(now.get(key));
    const changed = new Set([...old.keys(), ...now.keys()].filter(differs));
    this.#marks = now;
    if (changed.size > 0) this.catalog.outdate(changed);
    return changed.size > 0;
  }

  /** Drops the cached state of folders and running sessions. `live` supplies the running sessions, if known. */
  lookAgain(live?: LiveSessions): void {
    clearFolderCache();
    this.#live = live;
    this.#projects = new Projects(this.context.host.home, this.#moves);
  }
}
