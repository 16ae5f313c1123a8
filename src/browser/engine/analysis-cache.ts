/** Decides when a session is analysed, and keeps the results. */
import { isInProgress } from "../../insights/state.ts";
import { setLruEntry } from "../../model/lru.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { SessionTree } from "../../search/catalog.ts";
import type { History } from "../../search/history.ts";
import type { Analysis } from "../../view/protocol.ts";

/** Sessions that the selection only passes over are not analysed, and one that keeps growing only now and then. */
const DELAY_MS = { first: 80, again: 1500 };
const CACHED_SESSIONS = 100;
const NOTHING: Analysis = { codeSteps: [], incidents: [] };

/** Runs the work when nothing is more urgent. */
type Start = (work: Resumable<Analysis>, fail: () => void, then: (analysis: Analysis) => void) => void;

export class AnalysisCache {
  readonly #results = new Map<string, Readonly<{ tree: SessionTree; inProgress: boolean; analysis: Analysis }>>();
  #due: Readonly<{ key: string; timer: NodeJS.Timeout }> | undefined;

  constructor(
    private readonly history: History,
    private readonly start: Start,
    private readonly onChange: () => void,
  ) {}

  /** Returns the latest result at once, and has a new one made if the session has changed since. */
  request(session: Session): Analysis | null {
    const { key } = session;
    const known = this.#results.get(key);
    if (this.#due?.key !== key) {
      this.cancel();
      // A pending call may have run if its agent ends, although nothing is written then.
      if (known?.tree !== this.history.catalog.getTree(session) || known.inProgress !== this.#isInProgress(session))
        this.#due = { key, timer: setTimeout(() => this.#analyze(key), known ? DELAY_MS.again : DELAY_MS.first) };
    }
    return known?.analysis ?? null;
  }

  cancel(): void {
    clearTimeout(this.#due?.timer);
    this.#due = undefined;
  }

  #isInProgress(session: Session): boolean {
    return isInProgress(this.history.getState(session).state);
  }

  async #analyze(key: string): Promise<void> {
    const due = this.#due;
    const { analyzeSession } = await import("./analysis.ts");
    if (due !== this.#due) return;
    const { catalog } = this.history;
    const session = catalog.findByKey(key);
    if (!session) return this.cancel();
    const tree = catalog.getTree(session);
    const inProgress = this.#isInProgress(session);
    const keep = (analysis: Analysis) => {
      const isNew = JSON.stringify(analysis) !== JSON.stringify(this.#results.get(key)?.analysis);
      setLruEntry(this.#results, key, { tree, inProgress, analysis }, CACHED_SESSIONS);
      if (due !== this.#due) return;
      this.cancel();
      if (isNew || tree !== catalog.getTree(catalog.findByKey(key) ?? session)) this.onChange();
    };
    this.start(analyzeSession(this.history, session), () => keep(NOTHING), keep);
  }
}
