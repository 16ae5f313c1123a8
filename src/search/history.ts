import { filterLiveByRoot, getLiveState, isTracked, type LiveSessions, listLiveSessions } from "../agents/live.ts";
import { findEarlyDeletionAge } from "../agents/retention.ts";
import { listRoots, type Root } from "../agents/roots.ts";
import { observeSessions, type StopCause } from "../agents/was-open.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { clearFolderCache, isSameFolder } from "../config/same-folder.ts";
import { maskSecrets, maskTruncated } from "../insights/secrets.ts";
import { inferSessionState, isInProgress, QUIET_MS } from "../insights/state.ts";
import { memoize } from "../model/memoize.ts";
import { collapseWhitespace } from "../model/safe-text.ts";
import { getSourceKey, type LiveSession, type Session, type SessionState } from "../model/session.ts";
import { getLastPromptTime } from "../store/calls.ts";
import type { Index } from "../store/database.ts";
import { TextStore } from "../store/texts.ts";
import { wasBackedUpElsewhere } from "../vault/arrival.ts";
import { type Marks, readEffectiveMarks } from "../vault/marks.ts";
import { readFolderMoves } from "../vault/moves.ts";
import { createWithholdTest, shouldMask } from "./audience.ts";
import { Catalog } from "./catalog.ts";
import { type Folder, Projects } from "./projects.ts";

function applyMarks(session: Session, marks: Marks | undefined): Session {
  if (!marks) return session;
  const { pinned, hidden, name, tags } = marks;
  return { ...session, pinned, hidden, tags, ...(name ? { title: name, named: true } : {}) };
}

/** A call that is behind a line or file. The strongest evidence has the highest `strength`; `line` is what it wrote. */
export type TracedCall = Readonly<{ number: number; strength: number; line?: string }>;

const canReopen = ({ resumable, automated, subagent, kept, promptsOnly }: Session) =>
  resumable && !automated && !subagent && !kept && !promptsOnly;

/** The data behind every query: the index, and the folders and processes that its sessions refer to. */
export class History {
  readonly context: Context;
  readonly roots: readonly Root[];
  readonly index: Index;
  readonly texts: TextStore;
  /** Only for text that is counted or compared, and never shown. */
  readonly unmaskedTexts: TextStore;
  readonly catalog: Catalog;
  /** Secrets are masked in all of its texts and titles, before they are searched or cut. */
  readonly masked: boolean;
  /** For each value of `why:`, the calls by session key. Tracing runs git, so the caller does it before it searches. */
  readonly traces = new Map<string, ReadonlyMap<string, readonly TracedCall[]>>();
  readonly #moves: ReadonlyMap<string, string>;
  readonly #maskName = memoize(maskSecrets);
  readonly #findDeletionAge = memoize(findEarlyDeletionAge);
  #marks: ReadonlyMap<string, Marks>;
  #projects: Projects;
  #live: LiveSessions | undefined;
  #findStopCause: ReturnType<typeof observeSessions> | undefined;

  /** `masked` requests masking unless the audience overrides it. A model never gets prompts-only sessions. */
  constructor(context: Context, index: Index, { masked = false, promptsOnly = true } = {}) {
    clearFolderCache();
    this.masked = shouldMask(context, masked);
    this.context = context;
    this.roots = listRoots(context.host, context.settings);
    this.index = index;
    this.texts = new TextStore(index, this.masked ? maskSecrets : undefined);
    this.unmaskedTexts = this.masked ? new TextStore(index) : this.texts;
    this.#moves = readFolderMoves(getVaultFolder(context), context.host.home);
    this.#projects = new Projects(context.host.home, this.#moves);
    this.#marks = readEffectiveMarks(getVaultFolder(context), this.roots);
    const adjust = (session: Session) =>
      this.#maskLabels(applyMarks(this.#applyMoves(this.#flagDeleted(session)), this.#marks.get(session.key)));
    const promptRoots = promptsOnly && !context.audience?.model ? this.roots : [];
    this.catalog = new Catalog(index, this.roots, adjust, createWithholdTest(context, index), promptRoots);
  }

  /** For text that does not come through `texts`, such as a command in the table of calls. */
  mask(text: string): string {
    return this.masked ? maskSecrets(text) : text;
  }

  /** Like `mask`, but cached, for paths and names that are tested many times. */
  maskName(name: string): string {
    return this.masked ? this.#maskName(name) : name;
  }

  #maskLabels(session: Session): Session {
    if (!this.masked) return session;
    const [title, tags] = [maskTruncated(session.title), session.tags?.map((tag) => this.maskName(tag))];
    return title === session.title && !tags ? session : { ...session, title, tags };
  }

  #flagDeleted(session: Session): Session {
    const root = session.kept && this.roots.find(({ agent, path }) => agent === session.agent && path === session.root);
    if (!root) return session;
    const age = this.#findDeletionAge(root);
    const wasDeletedEarly = () =>
      Date.now() - session.modifiedAt < age && !wasBackedUpElsewhere(root, getSourceKey(session));
    const deleted = this.#marks.get(session.key)?.deleted || wasDeletedEarly();
    return deleted ? { ...session, deleted } : session;
  }

  #applyMoves(session: Session): Session {
    const cwd = this.#moves.size > 0 ? (this.getSessionFolder(session)?.path ?? null) : session.cwd;
    return cwd === session.cwd ? session : { ...session, cwd, ...(session.cwd && { movedFrom: session.cwd }) };
  }

  getFolder(path: string): Folder {
    return this.#projects.getFolder(path);
  }

  createHereTest(start: string): (folder: string) => boolean {
    return this.#projects.createHereTest(start);
  }

  getSessionFolder(session: Session): Folder | null {
    return session.cwd === null ? null : this.getFolder(session.cwd);
  }

  /** The name of its repository, or of its folder. */
  getProjectName(session: Session): string {
    return this.maskName(this.getSessionFolder(session)?.projectName ?? session.projectRaw ?? "");
  }

  /** The project that `ah` was started in: a repository, or a folder with sessions of its own other than the home. */
  get currentProject(): Folder | null {
    const { cwd, home } = this.context.host;
    const here = this.getFolder(cwd);
    const hasSessions = () =>
      !isSameFolder(cwd, home) &&
      this.catalog.sessions.some((session) => session.cwd && isSameFolder(session.cwd, cwd));
    return here.repository !== null || hasSessions() ? here : null;
  }

  /** Whether its title is a name that the user gave. */
  isRenamed({ key, named }: Session): boolean {
    return named && Boolean(this.#marks.get(key)?.name);
  }

  /** The name by which a command finds it: a title that was given in `ah` or in its agent. */
  getName(session: Session): string | null {
    // A subagent's own title is its task.
    return (session.subagent ? this.isRenamed(session) : session.named) ? session.title : null;
  }

  findByName(typed: string, sessions: readonly Session[]): Session[] {
    const fold = (text: string) => collapseWhitespace(text).normalize("NFKC").toLowerCase();
    const name = fold(typed);
    return name === "" ? [] : sessions.filter((session) => fold(this.getName(session) ?? "") === name);
  }

  /** The keys of the pinned sessions. */
  get pinned(): string[] {
    return [...this.#marks].flatMap(([key, { pinned }]) => (pinned ? key : []));
  }

  #findLiveRecord(session: Session): LiveSession | null {
    this.#live ??= listLiveSessions(this.roots);
    return getLiveState(this.#live, session);
  }

  /** Null unless the session is known to be open. */
  getLiveSession(session: Session): LiveSession | null {
    const live = this.#findLiveRecord(session);
    return live?.unconfirmed ? null : live;
  }

  /** Whether the session is open in its agent, or null if a sandbox hides that. */
  isOpen(session: Session): boolean | null {
    const live = this.#findLiveRecord(session);
    return live?.unconfirmed ? null : live !== null;
  }

  /** What a built-in agent has open, including sessions that it has not written yet. */
  listOpenSessions(agent: string): LiveSession[] {
    this.#live ??= listLiveSessions(this.roots);
    const live = this.#live;
    return this.roots.flatMap((root) => ((root.plugin ?? root.agent) === agent ? filterLiveByRoot(live, root) : []));
  }

  /** Notes which sessions are open, so that they can be found after a reboot. It looks once between rescans. */
  recordOpenSessions(): ReturnType<typeof observeSessions> {
    this.#live ??= listLiveSessions(this.roots);
    const findPath = (root: Root, id: string) =>
      this.catalog.sessions.find((each) => each.id === id && each.root === root.path && canReopen(each))?.path;
    this.#findStopCause ??= observeSessions(this.context.host, this.roots, {
      live: this.#live,
      now: Date.now(),
      findPath,
    });
    return this.#findStopCause;
  }

  /** Null unless the session was open when the machine or its agent stopped, and has not been used since. */
  wasOpen(session: Session): StopCause | null {
    return canReopen(session) && !session.hidden ? (this.#findStopCause ?? this.recordOpenSessions())(session) : null;
  }

  /** From the table of sessions and the agents' records of what is open. No transcript is read. */
  getState(session: Session, now = Date.now()): SessionState {
    if (session.promptsOnly) return { state: "unknown", evidence: ["only its prompts are left"] };
    const own = this.#findOwnState(session, now);
    const wentOn = own.state === "stopped" && this.catalog.threads.findContinuation(session);
    return wentOn ? { state: "done", evidence: ["its work went on in another session"] } : own;
  }

  #findOwnState(session: Session, now: number): SessionState {
    const live = this.#findLiveRecord(session);
    if (session.ending !== "open") return inferSessionState({ session, live, tracked: true, quietMs: 0 }, now);
    const parent = this.catalog.getParent(session);
    const members = parent ? [session] : this.catalog.getTree(session).members;
    return inferSessionState(
      {
        session,
        live,
        // A subagent has no record of its own, and can keep running while its parent is idle.
        tracked:
          isTracked(this.roots, session) && !(parent && this.#findLiveRecord(this.catalog.getTree(session).session)),
        quietMs: now - members.reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), 0),
        // A subagent whose last activity precedes its parent's last prompt belongs to an earlier turn.
        parentBusy: parent && this.isActive(parent, now) && session.modifiedAt >= getLastPromptTime(this.index, parent),
      },
      now,
    );
  }

  /** Whether the session is in progress. A plan awaits approval indefinitely, even after its agent has exited. */
  isActive(session: Session, now: number): boolean {
    const { state } = this.getState(session, now);
    if (state !== "approval" || this.#findLiveRecord(session)) return isInProgress(state);
    return !isTracked(this.roots, session) && now - session.modifiedAt < QUIET_MS;
  }

  /** Reloads the marks for the catalog's next update, and returns whether any changed. */
  reloadMarks(): boolean {
    const [old, now] = [this.#marks, readEffectiveMarks(getVaultFolder(this.context), this.roots)];
    const differs = (key: string) => JSON.stringify(old.get(key)) !== JSON.stringify(now.get(key));
    const changed = new Set([...old.keys(), ...now.keys()].filter(differs));
    this.#marks = now;
    if (changed.size > 0) this.catalog.invalidate(changed);
    return changed.size > 0;
  }

  /** Drops the cached state of folders and running sessions. `live` supplies the running sessions, if known. */
  rescan(live?: LiveSessions): void {
    clearFolderCache();
    this.#live = live;
    this.#findStopCause = undefined;
    this.#projects = new Projects(this.context.host.home, this.#moves);
  }
}
