/** Version 1 wrote subagents into their parent's file, without ids. Each is a part of it, numbered as they start. */
import { hash } from "node:crypto";
import type { Event } from "../../model/event.ts";
import { hashText } from "../../model/hash.ts";
import { asList, asNumber, asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { RepeatedRows } from "../shared/repeated-rows.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";

const MAX_OPEN_CALLS = 50;

const makeId = (parentId: string, index: number) => hash("sha1", `${parentId} ${index}`).slice(0, 16);
const startsSubagent = (row: Json, earlier: number) => earlier === 0 || (row.type === "user" && !row.parentUuid);

/** Counts the subagents while their parent is read, and links each to the call whose arguments match its task. */
export class InlineSubagents {
  readonly #parentId: string;
  #count: number;
  /** For each open call that has no subagent yet, the hashes of its arguments. */
  readonly #calls: Map<string, unknown[]>;
  readonly #children: Map<string, string>;

  constructor(parentId: string, saved: Json) {
    this.#parentId = parentId;
    this.#count = asNumber(saved.count) ?? 0;
    this.#calls = restoreMap(saved.calls, (hashes) => [...asList(hashes)]);
    this.#children = restoreMap(saved.children, asText);
  }

  save(): Json {
    return { count: this.#count, calls: [...this.#calls], children: [...this.#children] };
  }

  get ids(): string[] | undefined {
    if (this.#count === 0) return undefined;
    return Array.from({ length: this.#count }, (_, index) => makeId(this.#parentId, index));
  }

  /** Adds a row that belongs to a subagent. */
  add(row: Json): void {
    if (!startsSubagent(row, this.#count)) return;
    const id = makeId(this.#parentId, this.#count++);
    const task = hashText(joinBlockTexts(asRecord(row.message).content).trim());
    const [callId] = [...this.#calls].find(([, hashes]) => hashes.includes(task)) ?? [];
    if (callId === undefined) return;
    this.#calls.delete(callId);
    setBounded(this.#children, callId, id, MAX_OPEN_CALLS);
  }

  /** Tracks an event of the parent. A result is returned with its subagent's id. */
  link(event: Event): Event {
    if (event.type === "call" && event.action === "delegate") {
      const hashes = event.input.map((value) => hashText(value.trim()));
      setBounded(this.#calls, event.id, hashes, MAX_OPEN_CALLS);
    }
    if (event.type !== "result") return event;
    const childId = this.#children.get(event.callId);
    this.#calls.delete(event.callId);
    this.#children.delete(event.callId);
    return childId ? { ...event, childId } : event;
  }
}

/** The rows of parallel subagents are interleaved, so each row is grouped with its parent row. */
function groupRows(file: string, parentId: string): Map<string, Json[]> {
  const groups = new Map<string, Json[]>();
  const byRow = new Map<unknown, Json[]>();
  const repeats = new RepeatedRows({});
  let latest: Json[] = [];
  readRecords(file, UNCOUNTED, (row) => {
    if (row.type !== "progress" && repeats.isRepeat(row.uuid, asTime(row.timestamp))) return;
    if (row.isSidechain !== true) return;
    if (startsSubagent(row, groups.size)) {
      latest = [];
      groups.set(makeId(parentId, groups.size), latest);
    } else latest = byRow.get(row.parentUuid) ?? latest;
    latest.push(row);
    if (row.uuid) byRow.set(row.uuid, latest);
  });
  return groups;
}

/** Caches the last file, since its subagents are requested one after another. */
let lastRead: WeakRef<Readonly<{ stamp: string; groups: Map<string, Json[]> }>> | undefined;

/** Rows are shared between calls only if a `fingerprint` says that the file is the same. */
export function readInlineRows(file: string, parentId: string, id: string, fingerprint = ""): readonly Json[] {
  const stamp = `${file}\n${fingerprint}`;
  const earlier = fingerprint ? lastRead?.deref() : undefined;
  const read = earlier?.stamp === stamp ? earlier : { stamp, groups: groupRows(file, parentId) };
  lastRead = new WeakRef(read);
  return read.groups.get(id) ?? [];
}
