import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../src/agents/registry.ts";
import { PROJECT } from "./support/home.ts";

/** The table of the architecture page is the rule. */
const page = readFileSync(join(PROJECT, "docs/architecture.md"), "utf8");
const LAYERS = new Map([...page.matchAll(/^\| (\d+) \| `([\w/]+)\/` \|/gm)].map(([, layer, place]) => [place, +layer]));

const files = ["src", "components"].flatMap((top) =>
  readdirSync(join(PROJECT, top), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => ({ path: join(top, name), text: readFileSync(join(PROJECT, top, name), "utf8") })),
);

const placeOf = (path) =>
  path
    .split(sep)
    .slice(0, path.startsWith("src") ? 2 : 1)
    .join("/");
const importsOf = (text) => [...text.matchAll(/(?:from |import\()"([^"]+)"/g)].map((match) => match[1]);

test("every folder has a layer", () => {
  expect([...new Set(files.map(({ path }) => placeOf(path)))].sort()).toEqual([...LAYERS.keys()].sort());
});

test("a folder imports only from lower layers", () => {
  const upward = files.flatMap(({ path, text }) =>
    importsOf(text)
      .filter((name) => name.startsWith("."))
      .map((name) => placeOf(relative(PROJECT, join(PROJECT, dirname(path), name))))
      .filter((place) => place !== placeOf(path) && !(LAYERS.get(place) < LAYERS.get(placeOf(path))))
      .map((place) => `${path} imports from ${place}`),
  );
  expect(upward).toEqual([]);
});

/** Every import between two of the project's files, including `import type` and `import()`. */
const IMPORTS = files.flatMap(({ path, text }) =>
  importsOf(text).flatMap((name) => (name.startsWith(".") ? [[path, join(dirname(path), name)]] : [])),
);

/** Describes one circle for each edge that leads back into the current path of a depth-first search. */
function findCircles(edges) {
  const targets = new Map();
  for (const [from, to] of edges) if (from !== to) targets.set(from, (targets.get(from) ?? new Set()).add(to));
  const visited = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) return [[...trail.slice(trail.indexOf(node)), node].join(" > ")];
    if (visited.has(node)) return [];
    visited.add(node);
    return [...(targets.get(node) ?? [])].flatMap((next) => visit(next, [...trail, node]));
  };
  return [...targets.keys()].flatMap((node) => visit(node, []));
}

test("the search for circles finds a long one, and passes two paths to one file", () => {
  const parseEdges = (text) => text.split(" ").map((edge) => [...edge]);
  expect(findCircles(parseEdges("ab bc cd db"))).toEqual(["b > c > d > b"]);
  expect(findCircles(parseEdges("ab ac bd cd"))).toEqual([]);
});

test("files import each other in no circle", () => {
  expect(findCircles(IMPORTS)).toEqual([]);
});

test("features import each other in no circle", () => {
  const inFeatures = IMPORTS.filter((edge) => edge.every((path) => placeOf(path) === "src/features"));
  expect(inFeatures.length).toBeGreaterThan(0);
  expect(findCircles(inFeatures.map((edge) => edge.map((path) => path.split(sep)[2])))).toEqual([]);
});

test.each([
  { name: "Ink and React", pattern: /^(ink|react)/, places: ["components", "src/browser"] },
  {
    name: "files and processes",
    pattern: /^node:(fs|child_process)|^execa/,
    never: ["src/model", "src/insights", "src/view", "components"],
  },
])("$name are used only where they belong", ({ pattern, places, never }) => {
  const users = files.filter(({ text }) => importsOf(text).some((name) => pattern.test(name)));
  expect(users.length).toBeGreaterThan(0);
  const strays = users.filter(({ path }) => (places ? !places.includes(placeOf(path)) : never.includes(placeOf(path))));
  expect(strays.map(({ path }) => path)).toEqual([]);
});

test("no code outside the agents' folder names an agent", () => {
  const named = new RegExp(`["'\`](${AGENTS.map(({ id }) => id).join("|")})["'\`]`);
  const outside = files.filter(({ path }) => placeOf(path) !== "src/agents");
  expect(outside.filter(({ text }) => named.test(text.replace(/\/\*.*?\*\//gs, ""))).map(({ path }) => path)).toEqual(
    [],
  );
});
