/** Shows each item to `observe` on its way, so that two consumers share one pass. */
export function* tap<T>(items: Iterable<T>, observe: (item: T) => void): Generator<T> {
  for (const item of items) {
    observe(item);
    yield item;
  }
}
