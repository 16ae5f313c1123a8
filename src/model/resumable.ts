/** Work that yields often, so that its caller can cancel it or do something else first. */
export type Resumable<T> = Generator<void, T>;

export function runToCompletion<T>(steps: Resumable<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
