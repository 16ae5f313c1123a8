// Writes the library's type declarations.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";

/** The files that the public types are in. They name no package, so a consumer needs none. */
const PUBLIC = [
  "library/index.ts",
  "library/types.ts",
  "library/error.ts",
  "model/event.ts",
  "model/session.ts",
  "model/session-fields.ts",
];

export const TSC = join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");

export function writeDeclarations(project, folder) {
  const flags = ["--ignoreConfig", "--noCheck", "--noResolve", "--declaration", "--emitDeclarationOnly"];
  const options = { cwd: join(project, "src"), stdio: "inherit" };
  execFileSync(process.execPath, [TSC, ...flags, "--rootDir", ".", "--outDir", folder, ...PUBLIC], options);
}
