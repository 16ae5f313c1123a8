/** A `Map` or a `WeakMap`. */
type Cache<Key, Value> = { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown };

/** Returns the cached value, after creating it if there is none. Null is cached, and undefined is not. */
export function getOrCreate<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  create: (key: Key) => NoInfer<Value>,
): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = create(key);
  cache.set(key, value);
  return value;
}

export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => getOrCreate(cache, key, compute);
}

/**
 * Returns a function that keeps one value for each owner, for as long as the owner lives. It computes the value again
 * when an input differs from the last time.
 */
export function createOwnedCache<Value>() {
  const cache = new WeakMap<object, Readonly<{ inputs: readonly unknown[]; value: Value }>>();
  return (owner: object, inputs: readonly unknown[], compute: () => Value): Value => {
    const known = cache.get(owner);
    if (known?.inputs.every((input, i) => input === inputs[i])) return known.value;
    const value = compute();
    cache.set(owner, { inputs, value });
    return value;
  };
}
