// Stands in for Ink's layout engine in the bundle, which is a script and so cannot wait at its top level as the original does.
import { loadYoga, type Yoga } from "yoga-layout/load";

let yoga: Yoga | undefined;

/** Must be awaited before anything is drawn. */
export async function loadLayoutEngine(): Promise<void> {
  yoga ??= await loadYoga();
}

export { yoga as default };
