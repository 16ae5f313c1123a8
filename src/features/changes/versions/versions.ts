/** Gathers the events of one file from every session, and rebuilds its versions. Their texts are not masked. */
import { isUtf8 } from "node:buffer";
import { identifyFolder, isSameFolder } from "../../../config/same-folder.ts";
import { dropCopiedItems } from "../../../history/copied-calls.ts";
import { getFirstOwnEntry } from "../../../history/entries.ts";
import {
  type FileEvent,
  type FileFact,
  FileTimeline,
  type FileVersion,
  isPlainText,
} from "../../../insights/file-versions.ts";
import { isFileEdit } from "../../../model/event.ts";
import { groupBy } from "../../../model/group-by.ts";
import { memoize } from "../../../model/memoize.ts";
import { normalize } from "../../../model/normalize.ts";
import { getBaseName, isWindowsPath, toAbsolutePath } from "../../../model/paths.ts";
import type { Resumable } from "../../../model/resumable.ts";
import type { Session } from "../../../model/session.ts";
import type { History } from "../../../search/history.ts";
import { createShellSetting } from "../../../search/shell-setting.ts";
import { type CallRecord, readCallRecords, readFileCalls } from "../../../store/call-records.ts";
import { TEXT_KIND } from "../../../store/text-kinds.ts";
import { createLooseRead, listChangeFacts, listCommandFacts, listRecordedFacts } from "./facts.ts";
import { createInterferenceFinder, type Origin } from "./interference.ts";
import { readFileBackup, readFileRecords, readRegularFile } from "./records.ts";

export type Version = Readonly<FileVersion<Origin>>;
type Touch = Readonly<{ session: Session; record: CallRecord; path: string }>;
/** A move is resolved last, since it takes the versions of another file. */
type Event = FileEvent<Origin> | Readonly<{ type: "moved"; origin: Origin; from: string; facts: readonly FileFact[] }>;

const MAX_MOVES = 8;
/** A tool's error which shows that something else has touched the file. */
const CHANGE_ERROR = /^.{0,80}(?:modified since|does not exist|file not found)/i;

/** The end of a name that every spelling of it shares. */
const getAsciiEnding = (path: string) => /[ -~]*$/.exec(getBaseName(path))?.[0] ?? "";

/** The paths of the files whose name may end as this one does, and that a tool read or changed. */
export function listSimilarPaths({ index, catalog }: History, path: string): string[] {
  const rows = catalog.sessions.map(({ row }) => row);
  return [...new Set(readFileCalls(index, rows, { pathHolds: getAsciiEnding(path) }).map(([file]) => file))];
}

class FileEvents {
  readonly #history: History;
  readonly #path: string;
  readonly #isFile: (path: string) => boolean;
  readonly #withheld: ReadonlySet<Session>;
  /** The copies of what a subagent edits are among those of the session that started it. */
  readonly #parents = new Set<Session>();

  constructor(history: History, path: string) {
    this.#history = history;
    this.#path = path;
    this.#withheld = new Set(history.catalog.withheld);
    // Comparing the names first avoids a file system call for every file.
    const name = normalize(getBaseName(path));
    this.#isFile = memoize((other: string) => normalize(getBaseName(other)) === name && isSameFolder(other, path));
  }

  #listTouches(): Touch[] {
    const { index, catalog } = this.#history;
    const sessions = new Map([...catalog.sessions, ...catalog.withheld].map((session) => [session.row, session]));
    const [rows, ending] = [[...sessions.keys()], getAsciiEnding(this.#path)];
    const getOwnFrom = memoize((session: Session) => getFirstOwnEntry(this.#history, session));
    const byTools = readFileCalls(index, rows, { pathHolds: ending }).filter(([path]) => this.#isFile(path));
    const byShell = readCallRecords(index, rows, { commandHolds: [ending] }).map(
      (record) => [this.#path, record] as const,
    );
    const touches = [...byTools, ...byShell].flatMap(([path, record]) => {
      const session = sessions.get(record.source);
      return session && record.entry >= getOwnFrom(session) ? { session, record, path } : [];
    });
    const unique = new Map(touches.map((touch) => [`${touch.record.source} ${touch.record.entry}`, touch]));
    const describe = ({ session, record: { at, entry, name } }: Touch) => ({ session, at, text: `${entry} ${name}` });
    return dropCopiedItems([...unique.values()], describe).sort((a, b) => a.record.entry - b.record.entry);
  }

  #readCall({ source, entry, result: answer, resultKind }: CallRecord) {
    const read = (number: number, kind: number) =>
      this.#history.unmaskedTexts.readEntries(source, number, number + 1, [kind])[0]?.entry;
    const call = read(entry, TEXT_KIND.input);
    const result = answer === null || resultKind === null ? undefined : read(answer, resultKind);
    return { call: call?.type === "call" ? call : undefined, result: result?.type === "result" ? result : undefined };
  }

  #listCommandEvents({ session, record, path }: Touch): Event[] {
    const setting = createShellSetting(this.#history, session, record.folder);
    const { command, entry } = record;
    const listFacts = (result: Parameters<typeof listCommandFacts>[1]) =>
      listCommandFacts(command ?? "", result, setting, this.#isFile);
    // Most commands only mention the name, and decompressing their output is slow.
    if (listFacts({ type: "result", at: null, callId: "", text: "", failed: false }).length === 0) return [];
    const { result } = this.#readCall(record);
    const origin = { session, entry, at: result?.at ?? record.at ?? session.createdAt, path };
    return listFacts(result).map((fact) => ({ ...fact, origin }));
  }

  /** The events of one session, in order. */
  *#readSession(session: Session, touches: readonly Touch[]): Resumable<Event[]> {
    const { context, index } = this.#history;
    const events: Event[] = [];
    const calls = [];
    for (const touch of touches) {
      if (touch.record.command === null) calls.push({ ...touch, ...this.#readCall(touch.record) });
      else events.push(...this.#listCommandEvents(touch));
      yield;
    }
    const endings = new Set(calls.flatMap(({ call, path }) => [call?.id || path, getBaseName(path)]));
    const isOnlyMentioned = calls.length === 0 && !this.#parents.has(session);
    const records = isOnlyMentioned
      ? []
      : yield* readFileRecords(context, session, [getBaseName(this.#path), ...endings]);
    const byCall = new Map(records.flatMap((each) => (each.type === "call" ? [[each.callId, each] as const] : [])));
    const recordsResults = () => readCallRecords(index, [session.row]).some(({ result }) => result !== null);
    for (const { record, path, call, result } of calls) {
      if (!call) continue;
      const origin = { session, entry: record.entry, at: result?.at ?? call.at ?? session.createdAt, path };
      const add = (facts: readonly FileFact[]) => events.push(...facts.map((fact) => ({ ...fact, origin })));
      const own = byCall.get(call.id);
      const recorded = own && listRecordedFacts(own);
      const changes = result?.changes ?? call.changes ?? [];
      if (result ? result.failed : recordsResults()) {
        // A patch of several files can fail halfway, and a call without a result may have run.
        const mayHaveRun = !result || result.cause === "cancelled" || (!result.cause && changes.length > 1);
        if ((isFileEdit(call) && mayHaveRun) || CHANGE_ERROR.test(result?.text ?? "")) add([{ type: "changed" }]);
      } else if (recorded) add(recorded);
      else if (call.action === "read")
        add(result?.text && !own && call.input.length === 1 ? [createLooseRead(result.text)] : []);
      else if (isFileEdit(call) && changes.length === 0) add([{ type: "written", source: "edit" }]);
      else
        for (const change of changes) {
          const [isFrom, isTo] = [this.#isFile(change.path), this.#isFile(change.movedTo ?? change.path)];
          if (isFrom) add(isTo ? listChangeFacts(change, call) : [{ type: "deleted" }]);
          else if (isTo)
            events.push({ type: "moved", origin, from: change.path, facts: listChangeFacts(change, call) });
        }
    }
    const ordered = keepOrder(events);
    const copied = new Set<string>();
    for (const record of records) {
      if (record.type === "call") continue;
      const [path, at] = [toAbsolutePath(record.path, session.cwd ?? undefined), record.at];
      if (at === null || !this.#isFile(path)) continue;
      const origin = { session, at, path };
      if (record.type === "changed") ordered.unshift({ type: "changed", origin });
      else if (!copied.has(record.name)) {
        copied.add(record.name);
        const bytes = readFileBackup(context, session, record.name);
        if (bytes) ordered.unshift({ type: "seen", source: "backup", origin, ...decodeBytes(bytes) });
        yield;
      }
    }
    return ordered;
  }

  *read(): Resumable<Event[]> {
    const bySession = groupBy(this.#listTouches(), ({ session }) => session);
    for (const [session, touches] of bySession)
      if (session.subagent && !this.#withheld.has(session) && touches.some(({ record }) => isFileEdit(record)))
        this.#parents.add(this.#history.catalog.getTree(session).session);
    const events: Event[][] = [];
    for (const session of new Set([...bySession.keys(), ...this.#parents])) {
      const own = yield* this.#readSession(session, bySession.get(session) ?? []);
      // A withheld session gives no text, but what it changed must not be taken for unchanged.
      const conceal = ({ type, origin }: Event): Event[] =>
        type === "seen" || type === "excerpt" ? [] : [{ type: "changed", origin }];
      events.push(this.#withheld.has(session) ? own.flatMap(conceal) : own);
    }
    return events.flat().sort((a, b) => a.origin.at - b.origin.at);
  }
}

/** Sorts a session's events by their calls, and moves up any time that would put one before an earlier call's. */
function keepOrder(events: readonly Event[]): Event[] {
  let latest = Number.NEGATIVE_INFINITY;
  const adjust = memoize((origin: Origin) => {
    latest = Math.max(latest, origin.at);
    return { ...origin, at: latest };
  });
  return events
    .toSorted((a, b) => (a.origin.entry ?? 0) - (b.origin.entry ?? 0))
    .map((event) => ({ ...event, origin: adjust(event.origin) }));
}

const decodeBytes = (bytes: Buffer) => ({ text: bytes.toString(), bytes: isUtf8(bytes) ? undefined : bytes });

function mayHaveCrlf(events: readonly Event[], path: string, present: string | undefined): boolean {
  const copies = events.flatMap((event) => (event.type === "seen" && event.source === "backup" ? event.text : []));
  const texts = events.flatMap((event) => ("text" in event && event.text) || []);
  const isKnown = copies.length > 0 || present !== undefined;
  return (isWindowsPath(path) && !isKnown) || [...texts, present ?? ""].some((text) => !isPlainText(text));
}

function* buildTimeline(history: History, path: string, until?: Origin, moves = 0): Resumable<FileTimeline<Origin>> {
  const all = yield* new FileEvents(history, path).read();
  const isLater = ({ origin: { session, entry = -1, at } }: Event) =>
    until && (session === until.session && entry >= 0 ? entry >= (until.entry ?? 0) : at > until.at);
  const { real } = identifyFolder(path);
  const present = real === null ? undefined : readRegularFile(real)?.toString();
  const timeline = new FileTimeline({
    findInterference: createInterferenceFinder(history),
    mayHaveCrlf: mayHaveCrlf(all, path, present),
  });
  for (const event of all.filter((event) => !isLater(event))) {
    if (event.type === "moved") {
      const { from, origin, facts } = event;
      const earlier = moves < MAX_MOVES ? yield* buildTimeline(history, from, origin, moves + 1) : undefined;
      const there = { ...origin, path: from };
      for (const fact of facts) earlier?.add({ ...fact, origin: there });
      timeline.add({ type: "written", source: "edit", origin, ...earlier?.getContent(there) });
    } else timeline.add(event);
    yield;
  }
  if (present !== undefined && !until) timeline.compareWithPresent(present);
  return timeline;
}

/** Oldest first. */
export function* readVersions(history: History, path: string): Resumable<readonly Version[]> {
  return (yield* buildTimeline(history, path)).versions;
}
