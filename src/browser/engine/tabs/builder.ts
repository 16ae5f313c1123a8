import { isInProgress } from "../../../insights/state.ts";
import type { Resumable } from "../../../model/resumable.ts";
import { UserError } from "../../../model/user-error.ts";
import type { SessionTree } from "../../../search/catalog.ts";
import type { History } from "../../../search/history.ts";
import type { IncidentNote } from "../../../view/protocol.ts";
import type { Tab, TabPart, TabRequest } from "../../../view/tabs/content.ts";
import type { listIncidentNotes } from "../analysis.ts";
import { buildChangeParts } from "./changes.ts";
import { buildCommandParts } from "./commands.ts";
import { buildPlanParts } from "./plan.ts";
import { readSessionSteps, type SessionSteps, type TreeSteps } from "./record.ts";
import { buildSummaryParts, type Pricer } from "./summary.ts";
import type { VersionBuilder } from "./versions.ts";

const BUILDERS: Readonly<Record<Exclude<Tab, "summary">, (tree: TreeSteps, history: History) => TabPart[]>> = {
  changes: buildChangeParts,
  commands: buildCommandParts,
  plan: buildPlanParts,
};

/** Builds the tabs' contents. It caches the last session's steps, and reads again only what has changed. */
export class TabBuilder {
  readonly #history: History;
  #readings: readonly SessionSteps[] = [];
  #extras: Readonly<{ price: Pricer; listIncidents: typeof listIncidentNotes }> | undefined;
  #versions: VersionBuilder | undefined;
  /** Every refresh builds the open tab again, whichever session changed. */
  readonly #incidents = new WeakMap<SessionTree, IncidentNote[]>();

  constructor(history: History) {
    this.#history = history;
  }

  /** Versions, and the summary's costs and incidents, need code that is loaded late. Returns a promise if it is still loading. */
  loadExtras({ tab, version }: TabRequest): Promise<void> | undefined {
    if (version && !this.#versions)
      return import("./versions.ts").then((module) => {
        this.#versions ??= new module.VersionBuilder(this.#history);
      });
    if (tab !== "summary" || this.#extras) return undefined;
    const modules = Promise.all([import("../../../history/session-costs.ts"), import("../analysis.ts")]);
    return modules.then(([costs, analysis]) => {
      this.#extras = { price: costs.readSubtreeUsage, listIncidents: analysis.listIncidentNotes };
    });
  }

  *#listIncidents(tree: SessionTree): Resumable<IncidentNote[]> {
    if (!this.#extras) return [];
    const incidents = this.#incidents.get(tree) ?? (yield* this.#extras.listIncidents(this.#history, tree.members));
    // What is pending can change while the transcript does not.
    if (!isInProgress(this.#history.getState(tree.session).state)) this.#incidents.set(tree, incidents);
    return incidents;
  }

  *buildParts({ key, tab, version }: TabRequest): Resumable<TabPart[]> {
    const { catalog } = this.#history;
    const listed = catalog.findByKey(key);
    if (!listed) throw new UserError("This session is no longer there");
    if (version && this.#versions) return yield* this.#versions.buildParts(catalog.getTree(listed).members, version);
    const known = new Map(this.#readings.map((reading) => [reading.session, reading]));
    const own = known.get(listed) ?? (yield* readSessionSteps(this.#history, listed));
    const subagents: SessionSteps[] = [];
    for (const member of catalog.getTree(listed).members)
      if (member.key !== key) subagents.push(known.get(member) ?? (yield* readSessionSteps(this.#history, member)));
    this.#readings = [own, ...subagents];
    yield;
    const steps = { ...own, subagents };
    if (tab !== "summary") return BUILDERS[tab](steps, this.#history);
    const incidents = yield* this.#listIncidents(catalog.getTree(listed));
    return buildSummaryParts(steps, this.#history, incidents, this.#extras?.price);
  }
}
