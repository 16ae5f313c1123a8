/** An engine that joins other machines' answers to those of this one, as each comes. */

import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { splitKey } from "../../history/remote-names.ts";
import { isSameSearch } from "../../view/list/listing.ts";
import type { EngineMessage, EngineRequest, EngineStatus, Listing, ListRequest } from "../../view/protocol.ts";
import type { Engine } from "../engine.ts";
import { joinListings } from "./remote-listing.ts";
import type { RemoteStatus } from "./remote-shapes.ts";
import { RemoteSource } from "./remote-source.ts";

/** A search counts as unfinished for this long. After that a machine is named as late, and Enter does not wait for it. */
const LATE_AFTER_MS = 1000;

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
  readonly #patience = setTimeout(() => this.#markLate(), LATE_AFTER_MS);
  #request: ListRequest;
  #listing: Listing | null = null;
  #status: EngineStatus | null = null;
  #toldStatus = "";
  #tell: (news: EngineMessage) => void = () => {};

  constructor(local: Engine, remotes: readonly Remote[], host: Host, first: ListRequest) {
    const listener = { onChange: () => this.#report(), onMessage: (news: EngineMessage) => this.#tell(news) };
    this.#local = local;
    this.#request = first;
    this.#sources = remotes.map((remote) => new RemoteSource(remote, host, listener));
    for (const source of this.#sources) source.requestList(first);
  }

  send(request: EngineRequest): void {
    if (request.type === "list") {
      this.#request = request.request;
      this.#patience.refresh();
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

  listen(handler: (news: EngineMessage) => void): void {
    this.#tell = handler;
    this.#local.listen((news) => {
      if (news.type === "listing") this.#listing = news.listing;
      else if (news.type === "status") this.#status = news.status;
      else return this.#tell(news);
      this.#report();
    });
  }

  close(): void {
    this.#tell = () => {};
    clearTimeout(this.#patience);
    this.#local.close();
    for (const source of this.#sources) source.close();
  }

  #hasAnswered({ failure, listing, status }: RemoteSource, request = this.#request): boolean {
    if (failure) return true;
    return status?.scanned === true && listing?.done === true && isSameSearch(listing.request, request);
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
    const awaited = this.#sources.some(
      (source) => !this.#late.has(source) && !this.#hasAnswered(source, local.request),
    );
    this.#tell({ type: "listing", listing: joinListings(local, answers, awaited) });
  }

  #reportStatus(local: EngineStatus): void {
    const notices = [
      local.notice,
      ...this.#sources.map((source) => describeRemoteState(source, this.#late.has(source))),
    ];
    const problems = this.#sources.flatMap(({ name, status }) =>
      (status?.problems ?? []).map((problem) => ({ ...problem, path: `${name}:${problem.path}` })),
    );
    const said = (pick: (status: RemoteStatus) => readonly string[]) =>
      this.#sources.flatMap(({ name, status }) => (status ? pick(status).map((text) => `${name}: ${text}`) : []));
    const status = {
      ...local,
      sessions: this.#sources.reduce((sum, source) => sum + (source.status?.sessions ?? 0), local.sessions),
      notice: notices.filter(Boolean).join(" · ") || null,
      announcement: local.announcement ?? said(({ announcement }) => (announcement ? [announcement] : []))[0] ?? null,
      warnings: [...local.warnings, ...said(({ warnings }) => warnings)],
      problems: [...local.problems, ...problems],
    };
    const text = JSON.stringify(status);
    if (text !== this.#toldStatus) this.#tell({ type: "status", status });
    this.#toldStatus = text;
  }
}
