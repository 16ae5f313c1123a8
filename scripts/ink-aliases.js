// Dependencies of Ink that the build and the tests replace. The originals take most of a frame's time and much of the
// start's. This leans on how the pinned version of Ink uses them; test/browser/ink-parts.test.ts checks it.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PARTS = {
  "@alcalzone/ansi-tokenize": "ansi-tokenize",
  "string-width": "string-width",
  "es-toolkit/compat": "unused",
  "patch-console": "unused",
  "signal-exit": "unused",
  "terminal-size": "unused",
  "yoga-layout": "yoga-layout",
};

const EDITS = [
  // Ink waits at its top level for developer tools, which a script cannot do, and which the bundle never uses.
  { filter: /[/\\]ink[/\\]build[/\\]reconciler\.js$/, from: "isDev()", to: "false" },
  // Left to itself, the layout engine loads Node's whole HTTP client to fetch its own inline code.
  { filter: /yoga-wasm-base64-esm\.js$/, from: "typeof fetch", to: '"undefined"' },
];

/** Ink, and the packages that measure text for it. */
export const INK_PACKAGES =
  /node_modules[/\\](ink|ink-text-input|widest-line|wrap-ansi|cli-truncate|restore-cursor)[/\\]/;

/** The file that stands in for an import, if any. */
export function inkAlias(name, importer = "") {
  if (!Object.hasOwn(PARTS, name) || !INK_PACKAGES.test(importer)) return undefined;
  return fileURLToPath(new URL(`../src/browser/terminal/ink-parts/${PARTS[name]}.ts`, import.meta.url));
}

export const inkAliasesForEsbuild = {
  name: "ink-aliases",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${Object.keys(PARTS).join("|")})$`) }, ({ path, importer }) => {
      const part = inkAlias(path, importer);
      return part && { path: part };
    });
    for (const { filter, from, to } of EDITS) {
      build.onLoad({ filter }, ({ path }) => {
        const source = readFileSync(path, "utf8");
        if (!source.includes(from)) throw new Error(`${path} no longer holds ${from}`);
        return { contents: source.replaceAll(from, to) };
      });
    }
  },
};

/** Tests are modules, and can wait for the layout engine as Ink does. */
export const inkAliasesForVite = {
  name: "ink-aliases",
  enforce: "pre",
  resolveId: (name, importer) => (name === "yoga-layout" ? undefined : inkAlias(name, importer)),
};
