import { fileURLToPath } from "node:url";
import { inkAliasesForEsbuild } from "./ink-aliases.js";

/** How esbuild bundles the program, and the small programs that tests run. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  bundle: true,
  // Each command loads only the chunks that it needs. They stay in one folder, so that workers are found beside them.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minify: true,
  external: ["better-sqlite3"],
  alias: { "react-devtools-core": "./scripts/empty.js" },
  plugins: [inkAliasesForEsbuild],
  // write-file-atomic names its temporary files after `__filename`, which a module does not have.
  define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"', __filename: "import.meta.filename" },
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  logLevel: "warning",
};
