/** A `.jsonl` session is a log of changes to the object that a `.json` session holds. */
import { asList, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { readRecords } from "../shared/lines.ts";

const [START, SET, PUSH, DELETE] = [0, 1, 2, 3];

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** An index far past the end would create a sparse array that takes minutes to iterate. */
function isValidKey(parent: object, key: unknown): key is string | number {
  if (!Array.isArray(parent)) return typeof key === "string" && key !== "__proto__";
  return typeof key === "number" && Number.isInteger(key) && key >= 0 && key <= parent.length;
}

function getChild(parent: unknown, key: unknown): unknown {
  return isObject(parent) && isValidKey(parent, key) && Object.hasOwn(parent, key)
    ? Reflect.get(parent, key)
    : undefined;
}

/** False if the change does not fit the state. */
function apply(state: unknown, { kind, k, v, i }: Json): boolean {
  const key = asList(k).at(-1);
  const parent = asList(k).slice(0, -1).reduce(getChild, state);
  if (!isObject(parent) || !isValidKey(parent, key)) return false;
  if (kind === SET) return Reflect.set(parent, key, v);
  if (kind === DELETE) return Reflect.deleteProperty(parent, key);
  const items = getChild(parent, key) ?? [];
  if (kind !== PUSH || !Array.isArray(items)) return false;
  if (typeof i === "number" && i >= 0) items.splice(i);
  for (const item of asList(v)) items.push(item);
  return Reflect.set(parent, key, items);
}

export function replayChangeLog(path: string, out: Recorder): unknown {
  let state: unknown;
  readRecords(path, out, (change) => {
    if (change.kind === START) state = change.v;
    // The state of the input box is irrelevant, and is often changed without having been created.
    else if (asList(change.k)[0] !== "inputState" && !apply(state, change)) out.skip();
  });
  return state;
}
