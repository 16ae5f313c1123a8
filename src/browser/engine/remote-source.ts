/** One other machine, as the browser sees it: its sessions carry its name, and their keys are distinct from all others. */

import { AGENTS } from "../../agents/registry.ts";
import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { Link } from "../../features/remote/link.ts";
import { remoteKey, splitKey } from "../../history/remote-names.ts";
import type { Session } from "../../model/session.ts";
import { reasonOf } from "../../model/user-error.ts";
import type { Listing, ListRequest, News, Page, PageRequest } from "../../view/protocol.ts";
import type { TabContent, TabRequest } from "../../view/tabs/content.ts";
import { newsIn, type RemoteNews, type RemoteStatus } from "./remote-shapes.ts";

export type Listener = Readonly<{
  /** Its listing, status or failure has changed. */
  onChange(): void;
  /** Receives messages about a transcript. */
  tell(news: News): void;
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
  readonly #link: Link;
  readonly #listener: Listener;
  #page: PageRequest | null = null;
  #tab: TabRequest | null = null;

  constructor(remote: Remote, host: Host, listener: Listener) {
    this.name = remote.name;
    this.#link = new Link(remote, host, false);
    this.#listener = listener;
    this.#listen().catch((error) => this.#fail(reasonOf(error)));
  }

  list(request: ListRequest): void {
    if (!this.failure) this.#link.send({ type: "browse", request: { type: "list", request } });
  }

  page(request: PageRequest): void {
    const there = { ...request, key: splitKey(request.key).key };
    this.#page = request;
    if (this.failure) this.#listener.tell({ type: "page-failed", request, reason: this.failure });
    else this.#link.send({ type: "browse", request: { type: "page", request: there } });
  }

  tab(request: TabRequest | null): void {
    if (!request && !this.#tab) return;
    const there = request && { ...request, key: splitKey(request.key).key };
    this.#tab = request;
    if (!this.failure) this.#link.send({ type: "browse", request: { type: "tab", request: there } });
    else if (request) this.#listener.tell({ type: "tab-failed", request, reason: this.failure });
  }

  close(): void {
    this.#link.close();
  }

  async #listen(): Promise<never> {
    for (;;) {
      const news = newsIn((await this.#link.receive()).news);
      if (!news) throw this.#link.malformed();
      this.#hear(news);
    }
  }

  #fail(reason: string): void {
    this.failure = reason;
    this.listing = null;
    this.status = null;
    this.close();
    this.#listener.onChange();
    if (this.#page) this.page(this.#page);
    this.tab(this.#tab);
  }

  #hear(news: RemoteNews): void {
    const { tell, onChange } = this.#listener;
    if (news.type === "failed") throw this.#link.fault(news.reason);
    if (news.type === "page") tell({ type: "page", page: this.#ownPage(news.page) });
    else if (news.type === "page-failed") tell({ ...news, request: this.#keyed(news.request) });
    else if (news.type === "tab") tell({ type: "tab", content: this.#ownTab(news.content) });
    else if (news.type === "tab-failed") tell({ ...news, request: this.#keyed(news.request) });
    else if (news.type === "matches")
      tell({ ...news, matches: { ...this.#keyed(news.matches), places: news.matches.places.map(this.#keyed) } });
    else {
      if (news.type === "status") this.status = news.status;
      else this.listing = this.#ownListing(news.listing);
      onChange();
    }
  }

  readonly #keyed = <T extends { key: string }>(item: T): T => ({ ...item, key: remoteKey(this.name, item.key) });

  #ownSession(session: Session): Session {
    return { ...this.#keyed(session), remote: this.name };
  }

  #ownListing(listing: Listing): Listing {
    const counts = { ...listing.counts };
    for (const { session, group, inCurrentProject } of listing.rows.filter((row) => !isKnown(row.session))) {
      this.unknownAgent = session.agent;
      const here = inCurrentProject && listing.request.scope === "project";
      counts[group === "pinned" ? (here ? "here" : "elsewhere") : group] -= 1;
    }
    const rows = listing.rows.flatMap((row) =>
      isKnown(row.session) ? { ...row, session: this.#ownSession(row.session) } : [],
    );
    return { ...listing, rows, counts };
  }

  #ownTab({ request, parts }: TabContent): TabContent {
    const own = parts.map((part) => ({ ...part, origin: part.origin && this.#keyed(part.origin) }));
    return { request: this.#keyed(request), parts: own };
  }

  #ownPage(page: Page): Page {
    if (!isKnown(page.session)) throw this.#link.malformed();
    return {
      ...page,
      request: this.#keyed(page.request),
      session: this.#ownSession(page.session),
      parent: page.parent && this.#keyed(page.parent),
      steps: page.steps.map((step) =>
        step.type === "call" && step.child ? { ...step, child: this.#keyed(step.child) } : step,
      ),
    };
  }
}
