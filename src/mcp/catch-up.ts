/** The freshness check before each call. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { Problem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import type { Job } from "../sync/indexer.ts";
import { isIdle, planFor } from "../sync/plan.ts";
import type { Progress } from "../sync/refresh.ts";
import { update } from "../sync/refresh.ts";
import { problemsIn, workFor } from "../sync/scan.ts";

/** How long a call waits for another process to finish the index. Clients give up on a call that takes long. */
const PATIENCE_MS = 3000;
/** A call does this much reading itself, in about a second. */
const LIGHT = { files: 200, bytes: 16e6, appendedBytes: 256e6 };

/** `left` files have changes that the index lacks. */
export type Freshness = Readonly<{ read: number; left: number; total: number; failures: readonly Problem[] }>;

class Impatience extends Error {}

function isLight(jobs: readonly Job[]): boolean {
  const size = (some: readonly Job[]) => some.reduce((sum, { source }) => sum + source.size, 0);
  const whole = jobs.filter(({ appendTo }) => appendTo === null);
  return jobs.length <= LIGHT.files && size(whole) <= LIGHT.bytes && size(jobs) <= LIGHT.appendedBytes;
}

/** Indexes small changes itself. It leaves larger ones to `inBackground`, which resolves when they are indexed. */
export async function catchUp(
  index: Index,
  roots: readonly Root[],
  inBackground: () => Promise<void>,
): Promise<Freshness> {
  const deadline = performance.now() + PATIENCE_MS;
  let plan = planFor(index, roots, { brief: true });
  const asItStands = (): Freshness => {
    const { jobs, gone } = index.version === plan.version ? plan.work : workFor(index, plan.surveys);
    const total = [...plan.surveys, ...plan.unchanged].reduce((sum, { census: [count] }) => sum + count, gone.length);
    return { read: 0, left: jobs.length + gone.length, total, failures: plan.surveys.flatMap(problemsIn) };
  };
  if (!index.inMemory && !isLight(plan.work.jobs)) {
    if (await Promise.race([inBackground(), sleep(PATIENCE_MS, "late")])) return asItStands();
    plan = planFor(index, roots, { brief: true });
  }
  const changes = plan.work.jobs.length + plan.work.gone.length;
  if (isIdle(plan)) return asItStands();
  const onProgress = ({ waiting }: Progress) => {
    if (waiting && (changes === 0 || performance.now() > deadline)) throw new Impatience();
  };
  try {
    const { read, failures } = await update(index, plan, { onProgress });
    return { read, left: 0, total: 0, failures };
  } catch (error) {
    if (error instanceof Impatience) return asItStands();
    throw error;
  }
}
