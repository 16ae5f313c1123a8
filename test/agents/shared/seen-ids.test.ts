import fc from "fast-check";
import { expect, test } from "vitest";
import { SeenIds } from "../../../src/agents/shared/seen-ids.ts";

test("it answers as a Set does, however far it grows", () => {
  const property = fc.property(fc.array(fc.nat(2000).map(String), { maxLength: 1000, size: "max" }), (ids) => {
    const [seen, set] = [new SeenIds(), new Set()];
    const given = ids.map((id) => [seen.has(id), seen.add(id), seen.size]);
    expect(given).toEqual(ids.map((id) => [set.has(id), !set.has(id), set.add(id).size]));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
