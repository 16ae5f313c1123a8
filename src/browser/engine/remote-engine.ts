/** An engine that joins other machines' answers to those of this one, as each comes. */

import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { splitKey } from "../../history/remote-names.ts";
import { compareRanks } from "../../search/ranking.ts";
import { listWithMembers } from "../../view/list/folding.ts";
import { isSameSearch } from "../../view/list/listing.ts";
import { gatherProjects } from "../../view/list/order.ts";
import type { EngineMessage, EngineRequest, EngineStatus, Listing, ListRequest } from "../../view/protocol.ts";
import type { Engine } from "../engine.ts";
import type { RemoteStatus } from "./remote-shapes.ts";
import { RemoteSource } from "./remote-source.ts";

/** A search counts as unfinished for this long. After that a machine is named as late, and Enter does not wait for it. */
const LATE_AFTER_MS = 1000;

/** Merges several machines' answers to the same search. `awaited` means that another answer is due soon. */
function joinListings(local: Listing, others: readonly Listing[], awaited: boolean): Listing {
  const all = [local, ...others];
  const sum = (name: keyof Listing["counts"]) => all.reduce((total, { counts }) => total + counts[name], 0);
  const ranked = all.flatMap((listing) => listing.rows).sort((a, b) => compareRanks(a.rank ?? [], b.rank ?? []));
  const rows = local.request.byProject ? gatherProjects(ranked, (row) => row) : ranked;
  const done = !awaited && local.done;
  const { limit, reach } = local.request;
  return {
    ...local,
    rows: rows.slice(
      0,
      Math.max(limit, rows.findIndex((row) => listWithMembers(row).some(({ session }) => session.key === reach)) + 1),
    ),
    counts: {
      here: sum("here"),
      elsewhere: sum("elsewhere"),
      folded: sum("folded"),
      hidden: sum("hidden"),
      searched: sum("searched"),
    },
    understood: [...new Set(all.flatMap((listing) => (listing.rows.length > 0 ? listing.understood : [])))],
    settled: done || (!awaited && local.settled),
    done,
    suggestions: rows.length > 0 ? [] : (all.find(({ suggestions }) => suggestions.length > 0) ?? local).suggestions,
    meaning: all.find(({ meaning }) => meaning)?.meaning,
    fault: all.find(({ fault }) => fault !== null)?.fault ?? null,
  };
}

function describeRemoteState({ name, failure, status, unknownAgent }: RemoteSource, late: boolean): string | null {
  if (failure) return failure;
  if (status?.indexing)
    return `${name} is reading its history: ${status.indexing.done} of ${status.indexing.total} files`;
  if (late) return `Waiting for ${name}`;
  if (unknownAgent) return `${name} has sessions of ${unknownAgent}, which is no agent here`;
  return status?.notice ? `${name}: ${status.notice}` : null;
}

export class RemoteEngine implements Engine {
  readonly #local: Engine;
  readonly #sources: readonly RemoteSource[];
  readonly #late = new Set<RemoteSource>();
  readonly #lateTimer = setTimeout(() => this.#markLate(), LATE_AFTER_MS);
  #request: ListRequest;
  #listing: Listing | null = null;
  #status: EngineStatus | null = null;
  #sentStatus = "";
  #notify: (message: EngineMessage) => void = () => {};

  constructor(local: Engine, remotes: readonly Remote[], host: Host, first: ListRequest) {
    const listener = { onChange: () => this.#report(), onMessage: (message: EngineMessage) => this.#notify(message) };
    this.#local = local;
    this.#request = first;
    this.#sources = remotes.map((remote) => new RemoteSource(remote, host, listener));
    for (const source of this.#sources) source.requestList(first);
  }

  send(request: EngineRequest): void {
    if (request.type === "list") {
      this.#request = request.request;
      this.#lateTimer.refresh();
      for (const source of this.#sources) source.requestList(request.request);
    }
    if (request.type === "tab") {
      const holder = request.request && splitKey(request.request.key).remote;
      for (const source of this.#sources) source.requestTab(source.name === holder ? request.request : null);
      this.#local.send(holder ? { type: "tab", request: null } : request);
      return;
    }
    const holder = request.type === "page" && splitKey(request.request.key).remote;
    const source = this.#sources.find(({ name }) => name === holder);
    if (source && request.type === "page") source.requestPage(request.request);
    else this.#local.send(request);
  }

  listen(handler: (message: EngineMessage) => void): void {
    this.#notify = handler;
    this.#local.listen((message) => {
      if (message.type === "listing") this.#listing = message.listing;
      else if (message.type === "status") this.#status = message.status;
      else return this.#notify(message);
      this.#report();
    });
  }

  close(): void {
    this.#notify = () => {};
    clearTimeout(this.#lateTimer);
    this.#local.close();
    for (const source of this.#sources) source.close();
  }

  #hasAnswered({ failure, listing, status }: RemoteSource, request = this.#request): boolean {
    if (failure) return true;
    if (!status?.scanned || !listing?.done) return false;
    return isSameSearch(listing.request, request) && listing.request.limit >= request.limit;
  }

  #markLate(): void {
    const late = this.#sources.filter((source) => !this.#hasAnswered(source));
    for (const source of late) this.#late.add(source);
    if (late.length > 0) this.#report();
  }

  #report(): void {
    for (const source of this.#late) if (this.#hasAnswered(source)) this.#late.delete(source);
    if (this.#status) this.#reportStatus(this.#status);
    const local = this.#listing;
    if (!local) return;
    const answers = this.#sources.flatMap(({ listing }) =>
      listing && isSameSearch(listing.request, local.request) ? listing : [],
    );
    const isDue = (source: RemoteSource) => !this.#late.has(source) && !this.#hasAnswered(source, local.request);
    this.#notify({ type: "listing", listing: joinListings(local, answers, this.#sources.some(isDue)) });
  }

  #reportStatus(local: EngineStatus): void {
    const notices = this.#sources.map((source) => describeRemoteState(source, this.#late.has(source)));
    const problems = this.#sources.flatMap(({ name, status }) =>
      (status?.problems ?? []).map((problem) => ({ ...problem, path: `${name}:${problem.path}` })),
    );
    const collectTexts = (pick: (status: RemoteStatus) => readonly string[]) =>
      this.#sources.flatMap(({ name, status }) => (status ? pick(status).map((text) => `${name}: ${text}`) : []));
    const countLive = (name: "waiting" | "working") =>
      this.#sources.reduce((sum, { status }) => sum + (status?.live?.[name] ?? 0), local.live?.[name] ?? 0);
    const status = {
      ...local,
      live: { waiting: countLive("waiting"), working: countLive("working") },
      sessions: this.#sources.reduce((sum, source) => sum + (source.status?.sessions ?? 0), local.sessions),
      notice: [local.notice, ...notices].filter(Boolean).join(" · ") || null,
      announcement:
        local.announcement ?? collectTexts(({ announcement }) => (announcement ? [announcement] : []))[0] ?? null,
      warnings: [...local.warnings, ...collectTexts(({ warnings }) => warnings)],
      problems: [...local.problems, ...problems],
    };
    const text = JSON.stringify(status);
    if (text !== this.#sentStatus) this.#notify({ type: "status", status });
    this.#sentStatus = text;
  }
}
