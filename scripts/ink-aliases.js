// The modules of Ink that the build replaces or edits. Each one either saves at least 10 ms or 20 MB, or is needed to
// bundle Ink as a script. They depend on the pinned version of Ink, which test/browser/ink-parts.test.ts checks.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PARTS = {
  // Together, these two let finished lines pass through Ink unparsed, which makes a frame three times faster.
  "@alcalzone/ansi-tokenize": "ansi-tokenize",
  "string-width": "string-width",
  // The original uses top-level await, which a script cannot.
  "yoga-layout": "yoga-layout",
};

const EDITS = [
  // Ink loads its developer tools with top-level await too.
  { filter: /[/\\]ink[/\\]build[/\\]reconciler\.js$/, from: "isDev()", to: "false" },
  // Otherwise Yoga loads Node's whole HTTP client at start-up, only to fetch its own inline code.
  { filter: /yoga-wasm-base64-esm\.js$/, from: "typeof fetch", to: '"undefined"' },
  // Making a segmenter loads ICU's rules, and Ink slices a line only to clip it, which no pane needs.
  {
    filter: /[/\\]slice-ansi[/\\]tokenize-ansi\.js$/,
    from: "new Intl.Segmenter(undefined, {granularity: 'grapheme'})",
    to: "{ segment: (text) => new Intl.Segmenter().segment(text) }",
  },
];

/** Ink, and the packages that measure text for it. */
export const INK_PACKAGES = /node_modules[/\\](ink|ink-text-input|widest-line|wrap-ansi|cli-truncate)[/\\]/;

/** Returns the file that replaces an import, if there is one. */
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

/** Tests run as ES modules, so they can use the original yoga-layout. */
export const inkAliasesForVite = {
  name: "ink-aliases",
  enforce: "pre",
  resolveId: (name, importer) => (name === "yoga-layout" ? undefined : inkAlias(name, importer)),
};
