import { hashText } from "../../model/hash.ts";

/** Zero marks an empty slot. */
const toKey = (id: string) => hashText(id) + 1;

function findSlot(key: number, table: Float64Array): number {
  let at = Math.floor(key / 2 ** 20) % table.length;
  while (table[at] !== 0 && table[at] !== key) at = (at + 1) % table.length;
  return at;
}

/** A set that keeps only 52-bit hashes, since a large transcript has millions of ids. */
export class SeenIds {
  #table = new Float64Array(61);
  size = 0;

  has(id: string): boolean {
    return this.#table[findSlot(toKey(id), this.#table)] !== 0;
  }

  /** Returns whether the id is new. */
  add(id: string): boolean {
    const key = toKey(id);
    const at = findSlot(key, this.#table);
    if (this.#table[at] === key) return false;
    this.#table[at] = key;
    if (++this.size > 0.7 * this.#table.length) this.#grow();
    return true;
  }

  #grow(): void {
    const larger = new Float64Array(2 * this.#table.length + 1);
    for (const key of this.#table) if (key !== 0) larger[findSlot(key, larger)] = key;
    this.#table = larger;
  }
}
