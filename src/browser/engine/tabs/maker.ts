import { UserError } from "../../../model/user-error.ts";
import type { History } from "../../../search/history.ts";
import type { Steps } from "../../../search/scanner.ts";
import type { Part, Tab, TabRequest } from "../../../view/tabs/content.ts";
import { changeParts } from "./changes.ts";
import { commandParts } from "./commands.ts";
import { planParts } from "./plan.ts";
import { type FamilyRecord, type Reading, readingOf } from "./record.ts";
import { summaryParts } from "./summary.ts";

const MAKERS: Readonly<Record<Tab, (record: FamilyRecord, history: History) => Part[]>> = {
  changes: changeParts,
  commands: commandParts,
  plan: planParts,
  summary: summaryParts,
};

/** Makes the tabs' contents. It keeps what it read of the last session, and reads again only the members that changed. */
export class TabMaker {
  readonly #history: History;
  #readings: readonly Reading[] = [];

  constructor(history: History) {
    this.#history = history;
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
    return MAKERS[tab]({ ...own, subagents }, this.#history);
  }
}
