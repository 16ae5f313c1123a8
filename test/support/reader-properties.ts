/**
 * Two properties that every agent's reader must have. Call each inside a test:
 *
 *     const home = makeHome({ fixture: "claude" });
 *     expectAppendingEqualsWhole(claude, home);                  // the fixture's own files
 *     expectAppendingEqualsWhole(claude, home, { file, rows });  // or generated rows, in one more file
 *     expectDamageIsSurvived(claude, home);
 *
 * A reader of a database can combine `misshapen` and `expectWellFormed` itself.
 */
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { ACTIONS } from "../../src/model/event.ts";
import { generateDamaged } from "./damage.ts";
import { toJsonLines } from "./home.ts";
import { readSource } from "./recording.ts";

const SEED = 20260301;
/** Every try writes and reads files, so shrinking a long history all the way would take minutes. */
const MAX_SHRINKS = 500;

const listSources = (agent, home) =>
  agent.roots(home.host).flatMap((root) => agent.sources(root, new TrackedFs(), home.host));
const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile();

/** Everything that a read found, without its bookmark. */
function getComparable({ bookmark, folders, needed, ...found }) {
  return {
    ...found,
    folders: [...folders].filter((path) => path !== found.known.cwd).sort(),
    needed: [...needed].sort(),
  };
}

/** A file's bytes in pieces. Most end with a line, as an agent writes them; some end anywhere, even in a character. */
function generatePieces(bytes) {
  const cut = fc.tuple(fc.noBias(fc.nat(bytes.length)), fc.constantFrom("line", "line", "object", "byte"));
  return fc.array(cut, { maxLength: 12 }).map((cuts) => {
    const ends = cuts.map(([at, unit]) => {
      const lineFeed = bytes.indexOf("\n", at);
      return unit === "byte" || lineFeed < 0 ? at : lineFeed + (unit === "line" ? 1 : 0);
    });
    return [...ends, bytes.length].sort((a, b) => a - b).map((end, i, all) => bytes.subarray(all[i - 1] ?? 0, end));
  });
}

/**
 * Checks that, after each piece is appended to a file, resuming from the bookmark finds the same as reading the whole
 * file. `rows` is an arbitrary of lists of rows, or of texts, for `file`, a path in the home folder.
 */
export function expectAppendingEqualsWhole(agent, home, { file = "", rows = undefined, runs = 100 } = {}) {
  const contents = rows
    ? rows.map((made) => [home.write(file, ""), Buffer.from(Array.isArray(made) ? toJsonLines(made) : made)])
    : fc.constantFrom(...listAppendableFiles(agent, home).map((path) => [path, readFileSync(path)]));
  const growths = contents.chain(([path, bytes]) =>
    generatePieces(bytes).map((pieces) => new AppendPlan(path, pieces)),
  );
  let continued = 0;
  const property = fc.property(fc.limitShrink(growths, MAX_SHRINKS), ({ path, pieces }) => {
    writeFileSync(path, "");
    let earlier;
    for (const piece of pieces) {
      appendFileSync(path, piece);
      const source = listSources(agent, home).find((candidate) => candidate.path === path);
      if (!source) continue;
      const recording = readSource(agent, source, earlier);
      if (recording === earlier) continued += 1;
      expect(getComparable(recording)).toEqual(getComparable(readSource(agent, source)));
      earlier = recording;
    }
  });
  fc.assert(property, { seed: SEED, numRuns: runs });
  expect(continued, "readings that went on from a bookmark").toBeGreaterThan(0);
}

function listAppendableFiles(agent, home) {
  return listSources(agent, home)
    .filter((source) => readSource(agent, source).bookmark)
    .map((source) => source.path);
}

/** Prints as text when a property fails. */
class AppendPlan {
  constructor(
    readonly path,
    readonly pieces,
  ) {}

  [fc.toStringMethod]() {
    return `${this.path}\n${this.pieces.join("✂")}`;
  }
}

const isText = (value) => typeof value === "string";
const isFlag = (value) => typeof value === "boolean";
const isNumber = Number.isFinite;
const allowUndefined = (check) => (value) => value === undefined || check(value);
const allowNull = (check) => (value) => value === null || check(value);
const allowList = (check) => (value) => Array.isArray(value) && value.every(check);
const allowValues = (values) => (value) => values.includes(value);
const allowShape = (shape) => (value) => Object.entries(shape).every(([name, check]) => check(value[name]));
const mapFields = (names, check) => Object.fromEntries(names.map((name) => [name, check]));

const changes = allowUndefined(
  allowList(allowShape({ path: isText, kind: allowValues(["add", "update", "delete"]), diff: isText })),
);
const steps = allowUndefined(allowList(allowShape(mapFields(["id", "text", "status"], allowUndefined(isText)))));
const EVENTS = {
  ...mapFields(["reply", "thinking", "unknown"], { text: isText }),
  prompt: { text: isText, images: allowUndefined(isNumber) },
  notice: { notice: isText, text: allowUndefined(isText) },
  call: {
    ...mapFields(["id", "name"], isText),
    ...mapFields(["command", "subject"], allowUndefined(isText)),
    action: allowValues(ACTIONS),
    input: allowList(isText),
    files: allowUndefined(allowList(isText)),
    plan: allowUndefined(allowShape({ text: allowUndefined(isText), steps })),
    changes,
  },
  result: {
    ...mapFields(["callId", "text"], isText),
    ...mapFields(["exitCode", "durationMs"], allowUndefined(isNumber)),
    failed: isFlag,
    childId: allowUndefined(isText),
    changes,
  },
  usage: {
    ...mapFields(["input", "output", "cacheRead", "cacheWrite"], allowNull(isNumber)),
    responseId: allowUndefined(isText),
    model: allowNull(isText),
    ...mapFields(["costUsd", "webSearches"], allowUndefined(isNumber)),
    ...mapFields(["tier", "run"], allowUndefined(isText)),
  },
};
const FACTS = {
  ...mapFields(
    ["id", "parentId", "forkedFrom", "cwd", "projectRaw", "title", "branch", "model"],
    allowUndefined(isText),
  ),
  ...mapFields(["subagent", "archived", "automated", "resumable"], allowUndefined(isFlag)),
  ...mapFields(["createdAt", "modifiedAt"], allowUndefined(isNumber)),
};

/** Nothing of the wrong type got through the reader. */
export function expectWellFormed({ entries, usage, known, folders }) {
  const isEvent = (event) => allowShape({ at: allowNull(isNumber), ...EVENTS[event.type] })(event);
  expect([...entries, ...usage].filter((event) => !isEvent(event))).toEqual([]);
  expect(known).toSatisfy(allowShape(FACTS));
  expect([...folders]).toSatisfy(allowList(isText));
}

/**
 * With any one of its files damaged, a history is listed and read without an exception, and gives well-formed events.
 * Packed files are left alone. `files` adds paths that no source names, such as a list of titles. `mayThrow` is for
 * formats in which a file is one document: it accepts the errors by which the reader reports a file as unreadable.
 */
export function expectDamageIsSurvived(agent, home, { files = [], mayThrow = (_error) => false, runs = 300 } = {}) {
  const named = listSources(agent, home).flatMap((source) => [source.path, ...(source.others ?? [])]);
  const paths = [...new Set([...named, ...files])].filter((path) => isFile(path) && !path.endsWith(".zst"));
  const faults = paths.map((path) => generateDamaged(readFileSync(path)).map((content) => ({ path, content })));
  const property = fc.property(fc.limitShrink(fc.oneof(...faults), MAX_SHRINKS), ({ path, content }) => {
    const original = readFileSync(path);
    writeFileSync(path, content);
    try {
      for (const source of listSources(agent, home)) {
        const recording = readSource(agent, source);
        recording.facts(source.facts ?? {});
        expectWellFormed(recording);
      }
    } catch (error) {
      if (!mayThrow(error)) throw error;
    } finally {
      writeFileSync(path, original);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: runs });
}
