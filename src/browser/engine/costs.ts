/** The cost of each session with its subagents. Importing this file loads the price list. */

import { readUsageRecords } from "../../history/usage-records.ts";
import { markDollars } from "../../insights/usage/format.ts";
import { getKnownCost, sumUsageRecords } from "../../insights/usage/totals.ts";
import { groupBy } from "../../model/group-by.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { SessionTree } from "../../search/catalog.ts";
import type { History } from "../../search/history.ts";

/** A new request can interrupt the work after this many sessions. */
const TREES_PER_STEP = 200;

export class CostCache {
  readonly #history: History;
  /** A session that changes gets a new tree, so only that one is priced again. */
  readonly #costs = new WeakMap<SessionTree, Readonly<{ usd: number; text: string }> | null>();

  constructor(history: History) {
    this.#history = history;
  }

  *load(trees: readonly SessionTree[]): Resumable<void> {
    const missing = trees.filter((tree) => !this.#costs.has(tree));
    for (let start = 0; start < missing.length; start += TREES_PER_STEP) {
      const some = missing.slice(start, start + TREES_PER_STEP);
      const records = groupBy(readUsageRecords(this.#history, some), ({ session }) => session.key);
      for (const tree of some) {
        const totals = sumUsageRecords(records.get(tree.session.key) ?? []);
        const usd = getKnownCost(totals);
        this.#costs.set(tree, usd === null ? null : { usd, text: markDollars(usd, totals.caveats) });
      }
      yield;
    }
  }

  /** Undefined if the session has not been loaded, or has no known cost. */
  get(tree: SessionTree) {
    return this.#costs.get(tree) ?? undefined;
  }
}
