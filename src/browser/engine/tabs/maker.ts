import type { Steps } from "../../../model/resumable.ts";
import { UserError } from "../../../model/user-error.ts";
import type { History } from "../../../search/history.ts";
import type { Part, Tab, TabRequest } from "../../../view/tabs/content.ts";
import { changeParts } from "./changes.ts";
import { commandParts } from "./commands.ts";
import { planParts } from "./plan.ts";
import { type FamilyRecord, type Reading, readingOf } from "./record.ts";
import { type Pricer, summaryParts } from "./summary.ts";

const MAKERS: Readonly<Record<Tab, (record: FamilyRecord, history: History, price?: Pricer) => Part[]>> = {
  changes: changeParts,
  commands: commandParts,
  plan: planParts,
  summary: summaryParts,
};

/** Builds the tabs' contents. It caches the last session's steps, and reads again only what has changed. */
export class TabMaker {
  readonly #history: History;
  #readings: readonly Reading[] = [];
  #price: Pricer | undefined;

  constructor(history: History) {
    this.#history = history;
  }

  /** The summary shows costs only once the price list is loaded. Returns a promise if it is still loading. */
  loading({ tab }: TabRequest): Promise<void> | undefined {
    if (tab !== "summary" || this.#price) return undefined;
    return import("../../../history/session-costs.ts").then(({ branchRecords }) => {
      this.#price = branchRecords;
    });
  }

  *partsOf({ key, tab }: TabRequest): Steps<Part[]> {
    const { catalog } = this.#history;
    const listed = catalog.withKey(key);
    if (!listed) throw new UserError("This session is no longer there");
    const known = new Map(this.#readings.map((reading) => [reading.session, reading]));
    const own = known.get(listed) ?? (yield* readingOf(this.#history, listed));
    const subagents: Reading[] = [];
    for (const member of catalog.familyOf(listed).members)
      if (member.key !== key) subagents.push(known.get(member) ?? (yield* readingOf(this.#history, member)));
    this.#readings = [own, ...subagents];
    yield;
    return MAKERS[tab]({ ...own, subagents }, this.#history, this.#price);
  }
}
