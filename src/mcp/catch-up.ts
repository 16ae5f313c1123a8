/** The freshness check before each call. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { ReadProblem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import type { IndexJob } from "../sync/indexer.ts";
import { hasNoWork, planRefresh } from "../sync/plan.ts";
import { applyRefreshPlan, type RefreshProgress } from "../sync/refresh.ts";
import { findIndexWork, listScanProblems } from "../sync/scan.ts";

/** How long a call waits for another process to finish the index. Clients give up on a call that takes long. */
const MAX_WAIT_MS = 3000;
/** A call does this much reading itself, in about a second. */
const LIGHT = { files: 200, bytes: 16e6, appendedBytes: 256e6 };

/** `left` files have changes that the index lacks. */
export type Freshness = Readonly<{ read: number; left: number; total: number; failures: readonly ReadProblem[] }>;

class LockTimeout extends Error {}

function isLight(jobs: readonly IndexJob[]): boolean {
  const sumSizes = (some: readonly IndexJob[]) => some.reduce((sum, { source }) => sum + source.size, 0);
  const whole = jobs.filter(({ appendTo }) => appendTo === null);
  return jobs.length <= LIGHT.files && sumSizes(whole) <= LIGHT.bytes && sumSizes(jobs) <= LIGHT.appendedBytes;
}

/** Indexes small changes itself. It leaves larger ones to `inBackground`, which resolves when they are indexed. */
export async function catchUp(
  index: Index,
  roots: readonly Root[],
  inBackground: () => Promise<void>,
): Promise<Freshness> {
  const deadline = performance.now() + MAX_WAIT_MS;
  let plan = planRefresh(index, roots, { brief: true });
  const describeFreshness = (): Freshness => {
    const { jobs, gone } = index.version === plan.version ? plan.work : findIndexWork(index, plan.scans);
    const total = [...plan.scans, ...plan.unchanged].reduce((sum, scan) => sum + scan.sourceChecksum[0], gone.length);
    return { read: 0, left: jobs.length + gone.length, total, failures: plan.scans.flatMap(listScanProblems) };
  };
  if (!index.inMemory && !isLight(plan.work.jobs)) {
    if (await Promise.race([inBackground(), sleep(MAX_WAIT_MS, "late")])) return describeFreshness();
    plan = planRefresh(index, roots, { brief: true });
  }
  const changes = plan.work.jobs.length + plan.work.gone.length;
  if (hasNoWork(plan)) return describeFreshness();
  const onProgress = ({ waiting }: RefreshProgress) => {
    if (waiting && (changes === 0 || performance.now() > deadline)) throw new LockTimeout();
  };
  try {
    const { read, failures } = await applyRefreshPlan(index, plan, { onProgress });
    return { read, left: 0, total: 0, failures };
  } catch (error) {
    if (error instanceof LockTimeout) return describeFreshness();
    throw error;
  }
}
