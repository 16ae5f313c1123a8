/** Returns undefined if `work` throws. It is for work whose failure needs no report. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
