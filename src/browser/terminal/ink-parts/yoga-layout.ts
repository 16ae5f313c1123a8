// Replaces the entry point of Ink's layout engine. The original uses top-level await, which a bundled script cannot.
import { loadYoga, type Yoga } from "yoga-layout/load";

let yoga: Yoga | undefined;

/** Must be awaited before anything is drawn. */
export async function loadLayoutEngine(): Promise<void> {
  yoga ??= await loadYoga();
}

export { yoga as default };
