import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findNormalized, normalizeToBytes } from "../../src/model/normalize.ts";
import { requireAll, requireAny, requireText } from "../../src/store/bloom-filter.ts";
import { ChunkPrefilter } from "../../src/store/prefilter.ts";
import { addBloomFilters, compactBloomFilters } from "../../src/store/segments.ts";
import { hasTrigram } from "../../src/store/trigrams.ts";
import { bash, getSessionFile, linkRows, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const LETTERS = [..."abcdeXY.é認証エか한🚀"];
const text = (maxLength) => fc.string({ unit: fc.constantFrom(...LETTERS), minLength: 1, maxLength });
const talk = (said) => [prompt(said), bash("ls", [...said].reverse().join("")), reply("Done.")];

const step = fc.record({
  change: fc.constantFrom("write", "write", "append", "append", "delete"),
  number: fc.integer({ min: 1, max: 8 }),
  said: text(10),
  next: fc.constantFrom("seal", "seal", "compact", "nothing", "nothing"),
});

test("no chunk is missed, whatever was written, appended, deleted, sealed and compacted before", async () => {
  const home = makeHome();
  const { index } = await openTestHistory(home);
  const sifter = new ChunkPrefilter(index);
  const written = new Set();
  const others = fc.sample(text(3), { seed: 3, numRuns: 10 });
  let [found, mostSegments] = [0, 0];
  for (const { change, number, said, next } of fc.sample(step, { seed: 4, numRuns: 50 })) {
    const id = sessionId(number);
    if (change === "delete") rmSync(`${home.path}/${getSessionFile({ id })}`, { force: true });
    else if (change === "append" && written.has(id)) home.append(getSessionFile({ id }), linkRows(talk(said), { id }));
    else writeSession(home, talk(said), { id });
    written[change === "delete" ? "delete" : "add"](id);
    const { catalog, texts } = await openTestHistory(home);
    if (next === "seal") index.write(() => addBloomFilters(index, [], 1));
    if (next === "compact") index.write(() => compactBloomFilters(index));
    mostSegments = Math.max(mostSegments, index.queryColumn("SELECT 1 FROM segments").length);

    const chunks = catalog.sessions.flatMap(({ row }) =>
      texts
        .listChunks(row)
        .map((ref) => ({ row, ref, normalized: texts.readChunk(ref)?.normalized ?? Buffer.alloc(0) })),
    );
    const typed = [...said].map((_, i, letters) => letters.slice(0, i + 1).join(""));
    const other = normalizeToBytes(others[number] ?? "");
    for (const needle of [...typed, ...others].map(normalizeToBytes)) {
      const needs = [requireText(needle), requireText(other)];
      const asked = [
        { need: requireText(needle), isMet: (holds) => holds(needle) },
        { need: requireAny(needs), isMet: (holds) => holds(needle) || holds(other) },
        { need: requireAll(needs), isMet: (holds) => holds(needle) && holds(other) },
      ];
      for (const { need, isMet } of asked) {
        const candidates = sifter.findCandidates(need);
        const holding = chunks.filter(({ normalized }) => isMet((each) => findNormalized(normalized, each) >= 0));
        expect(holding.filter(({ row, ref }) => !candidates.get(row).some(({ id }) => id === ref.id))).toEqual([]);
        found += holding.length;
      }
    }
  }
  expect(mostSegments).toBeGreaterThan(3);
  expect(found).toBeGreaterThan(2000);
});

test.each([
  { name: "sealed with its chunks", sealsFirst: true },
  { name: "sealed after its chunks had gone", sealsFirst: false },
])("compacting leaves no triple of a deleted session that was $name", async ({ sealsFirst }) => {
  const home = makeHome();
  const path = writeSession(home, talk("qzj"), { id: sessionId(1) });
  writeSession(home, talk("stays"), { id: sessionId(2) });
  const { index } = await openTestHistory(home);
  const seal = () => index.write(() => addBloomFilters(index, [], 1));
  const isListed = (word) =>
    index
      .queryColumn<number>("SELECT DISTINCT id / 256 FROM triples")
      .some((segment) => hasTrigram(index, segment, Buffer.from(word).readUIntBE(0, 3)));
  if (sealsFirst) seal();
  expect(isListed("qzj")).toBe(true);
  rmSync(path);
  await openTestHistory(home);
  seal();
  index.write(() => compactBloomFilters(index));
  expect([isListed("qzj"), isListed("sta")]).toEqual([false, true]);
});
