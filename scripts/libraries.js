// Large libraries that few runs use. Each is a bundle of its own, so that only those runs pay for reading it.

/** A library's packages. They may be imported by name only, unless they are CommonJS. */
const LIBRARIES = {
  react: ["react", "react-reconciler"],
  yoga: ["yoga-layout"],
  highlight: ["highlight.js"],
  marked: ["marked"],
  yaml: ["yaml"],
  toml: ["@decimalturn/toml-patch"],
  unbash: ["unbash"],
  execa: ["execa"],
  regexpp: ["@eslint-community/regexpp"],
  mcp: ["@modelcontextprotocol/server", "@modelcontextprotocol/node", "zod"],
  prices: ["@pydantic/genai-prices"],
  dates: ["chrono-node"],
  languages: ["stopword", "@orama/stemmers"],
};

/**
 * Each of these takes milliseconds to load, so it is loaded on first use. Our code may use only named imports from
 * them.
 */
const LATE_BUILTINS = /^node:(child_process|crypto|http|readline|readline\/promises|tty|worker_threads)$/;

/** These too are read at their first use, since most runs that import them never call them, or not at once. */
const LATE_LIBRARIES = ["dates", "languages", "marked", "unbash"];

const findLibrary = (path) =>
  Object.keys(LIBRARIES).find((name) => LIBRARIES[name].some((each) => `${path}/`.startsWith(`${each}/`)));

/** `plugin` leaves the libraries out of a build, in the form that src/runtime/code-cache.ts loads, and notes what it left out. */
export function splitOutLibraries() {
  const used = new Map();
  const plugin = {
    name: "libraries",
    setup(build) {
      build.onResolve({ filter: LATE_BUILTINS }, ({ path, kind, importer }) =>
        kind === "import-statement" && !importer.includes("node_modules")
          ? { path: `late:${path}`, external: true }
          : undefined,
      );
      build.onResolve({ filter: /^[@\w]/ }, ({ path }) => {
        const name = findLibrary(path);
        if (!name) return undefined;
        used.set(name, (used.get(name) ?? new Set()).add(path));
        return { path: `${LATE_LIBRARIES.includes(name) ? "late:" : ""}library:${name}:${path}`, external: true };
      });
    },
  };
  const formatLoader = (path) => `${JSON.stringify(path)}: () => require(${JSON.stringify(path)})`;
  const sources = () =>
    [...used].map(([name, paths]) => ({
      name,
      contents: `module.exports = { ${[...paths].sort().map(formatLoader)} };`,
    }));
  return { plugin, sources };
}
