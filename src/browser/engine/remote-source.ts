/** One other machine, as the browser sees it: its sessions carry its name, and their keys are distinct from all others. */

import { AGENTS } from "../../agents/registry.ts";
import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { RemoteLink } from "../../features/remote/link.ts";
import { splitKey, toRemoteKey } from "../../history/remote-names.ts";
import type { Session } from "../../model/session.ts";
import { describeError } from "../../model/user-error.ts";
import { listWithMembers } from "../../view/list/folding.ts";
import type { EngineMessage, Listing, ListRequest, ListRow, PageRequest, TranscriptPage } from "../../view/protocol.ts";
import type { TabContent, TabRequest } from "../../view/tabs/content.ts";
import { parseRemoteMessage, type RemoteMessage, type RemoteStatus } from "./remote-shapes.ts";

export type RemoteListener = Readonly<{
  /** Its listing, status or failure has changed. */
  onChange(): void;
  /** Receives messages about a transcript. */
  onMessage(message: EngineMessage): void;
}>;

/** The view can draw only the agents that it knows. */
const isKnown = ({ agent, plugin = agent }: Session) => AGENTS.some(({ id }) => id === plugin);

export class RemoteSource {
  readonly name: string;
  listing: Listing | null = null;
  status: RemoteStatus | null = null;
  failure: string | null = null;
  /** The agent of sessions that had to be left out. */
  unknownAgent: string | null = null;
  readonly #link: RemoteLink;
  readonly #listener: RemoteListener;
  #page: PageRequest | null = null;
  #tab: TabRequest | null = null;

  constructor(remote: Remote, host: Host, listener: RemoteListener) {
    this.name = remote.name;
    this.#link = new RemoteLink(remote, host, false);
    this.#listener = listener;
    this.#listen().catch((error) => this.#fail(describeError(error)));
  }

  requestList(request: ListRequest): void {
    if (!this.failure) this.#link.send({ type: "browse", request: { type: "list", request } });
  }

  requestPage(request: PageRequest): void {
    const there = { ...request, key: splitKey(request.key).key };
    this.#page = request;
    if (this.failure) this.#listener.onMessage({ type: "page-failed", request, reason: this.failure });
    else this.#link.send({ type: "browse", request: { type: "page", request: there } });
  }

  requestTab(request: TabRequest | null): void {
    if (!request && !this.#tab) return;
    const step = request?.version?.step;
    const version = request?.version && { ...request.version, step: step && { ...step, key: splitKey(step.key).key } };
    const there = request && { ...request, key: splitKey(request.key).key, version };
    this.#tab = request;
    if (!this.failure) this.#link.send({ type: "browse", request: { type: "tab", request: there } });
    else if (request) this.#listener.onMessage({ type: "tab-failed", request, reason: this.failure });
  }

  close(): void {
    this.#link.close();
  }

  async #listen(): Promise<never> {
    for (;;) {
      const message = parseRemoteMessage((await this.#link.receive()).message);
      if (!message) throw this.#link.createMalformedError();
      this.#onMessage(message);
    }
  }

  #fail(reason: string): void {
    this.failure = reason;
    this.listing = null;
    this.status = null;
    this.close();
    this.#listener.onChange();
    if (this.#page) this.requestPage(this.#page);
    this.requestTab(this.#tab);
  }

  #onMessage(message: RemoteMessage): void {
    const { onMessage: notify, onChange } = this.#listener;
    if (message.type === "failed") throw this.#link.createError(message.reason);
    if (message.type === "page") notify({ type: "page", page: this.#tagPage(message.page) });
    else if (message.type === "waiting") notify({ ...message, title: `${this.name}: ${message.title}` });
    else if (message.type === "page-failed") notify({ ...message, request: this.#keyed(message.request) });
    else if (message.type === "tab") notify({ type: "tab", content: this.#tagTab(message.content) });
    else if (message.type === "tab-failed") notify({ ...message, request: this.#keyed(message.request) });
    else if (message.type === "matches")
      notify({
        ...message,
        matches: { ...this.#keyed(message.matches), places: message.matches.places.map(this.#keyed) },
      });
    else {
      if (message.type === "status") this.status = message.status;
      else this.listing = this.#tagListing(message.listing);
      onChange();
    }
  }

  readonly #keyed = <T extends { key: string }>(item: T): T => ({ ...item, key: toRemoteKey(this.name, item.key) });

  #tagSession(session: Session): Session {
    return { ...this.#keyed(session), remote: this.name };
  }

  #tagListing(listing: Listing): Listing {
    const counts = { ...listing.counts };
    for (const { session, inCurrentProject } of listing.rows
      .flatMap(listWithMembers)
      .filter((row) => !isKnown(row.session))) {
      this.unknownAgent = session.agent;
      const here = inCurrentProject && listing.request.scope === "project";
      counts[here ? "here" : "elsewhere"] -= 1;
    }
    const tagRow = (row: ListRow): ListRow[] => {
      const members = row.thread?.members.flatMap(tagRow) ?? [];
      if (!isKnown(row.session)) return members.map((member) => ({ ...member, threadPlace: undefined }));
      const thread = row.thread && members.length > 0 ? { ...row.thread, members } : undefined;
      return [{ ...row, session: this.#tagSession(row.session), thread }];
    };
    const rows = listing.rows.flatMap(tagRow);
    return { ...listing, rows, counts };
  }

  #tagTab({ request, parts }: TabContent): TabContent {
    const own = parts.map((part) => ({ ...part, origin: part.origin && this.#keyed(part.origin) }));
    return { request: this.#keyed(request), parts: own };
  }

  #tagPage(page: TranscriptPage): TranscriptPage {
    if (!isKnown(page.session)) throw this.#link.createMalformedError();
    return {
      ...page,
      request: this.#keyed(page.request),
      session: this.#tagSession(page.session),
      parent: page.parent && this.#keyed(page.parent),
      links: page.links.flatMap(({ row, ...link }) =>
        isKnown(row.session) ? { ...link, row: { ...row, session: this.#tagSession(row.session) } } : [],
      ),
      steps: page.steps.map((step) =>
        step.type === "call" && step.child ? { ...step, child: this.#keyed(step.child) } : step,
      ),
    };
  }
}
