import type { Resumable } from "../../../model/resumable.ts";
import { UserError } from "../../../model/user-error.ts";
import type { History } from "../../../search/history.ts";
import type { Tab, TabPart, TabRequest } from "../../../view/tabs/content.ts";
import { buildChangeParts } from "./changes.ts";
import { buildCommandParts } from "./commands.ts";
import { buildPlanParts } from "./plan.ts";
import { readSessionSteps, type SessionSteps, type TreeSteps } from "./record.ts";
import { buildSummaryParts, type Pricer } from "./summary.ts";

const BUILDERS: Readonly<Record<Tab, (tree: TreeSteps, history: History, price?: Pricer) => TabPart[]>> = {
  changes: buildChangeParts,
  commands: buildCommandParts,
  plan: buildPlanParts,
  summary: buildSummaryParts,
};

/** Builds the tabs' contents. It caches the last session's steps, and reads again only what has changed. */
export class TabBuilder {
  readonly #history: History;
  #readings: readonly SessionSteps[] = [];
  #price: Pricer | undefined;

  constructor(history: History) {
    this.#history = history;
  }

  /** The summary shows costs only once the price list is loaded. Returns a promise if it is still loading. */
  loadPrices({ tab }: TabRequest): Promise<void> | undefined {
    if (tab !== "summary" || this.#price) return undefined;
    return import("../../../history/session-costs.ts").then(({ readSubtreeUsage }) => {
      this.#price = readSubtreeUsage;
    });
  }

  *buildParts({ key, tab }: TabRequest): Resumable<TabPart[]> {
    const { catalog } = this.#history;
    const listed = catalog.findByKey(key);
    if (!listed) throw new UserError("This session is no longer there");
    const known = new Map(this.#readings.map((reading) => [reading.session, reading]));
    const own = known.get(listed) ?? (yield* readSessionSteps(this.#history, listed));
    const subagents: SessionSteps[] = [];
    for (const member of catalog.getTree(listed).members)
      if (member.key !== key) subagents.push(known.get(member) ?? (yield* readSessionSteps(this.#history, member)));
    this.#readings = [own, ...subagents];
    yield;
    return BUILDERS[tab]({ ...own, subagents }, this.#history, this.#price);
  }
}
