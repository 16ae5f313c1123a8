// The bundle carries other projects' code, and their licences ask that their text goes with it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|copying|notice)/i;

function notice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => LICENSE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0) texts.push(`By ${author?.name ?? author}. The package holds no licence file.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** An esbuild plugin that writes the licence of each bundled package into one file beside the bundle. */
export const licenses = {
  name: "licenses",
  setup({ initialOptions, onEnd }) {
    initialOptions.metafile = true;
    onEnd(({ metafile }) => {
      if (!metafile) return;
      const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
      const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
      const notices = [...folders].map((folder) => notice(resolve(initialOptions.absWorkingDir, folder))).sort();
      const text = ["The files in this folder hold code from these packages.", ...notices];
      mkdirSync(initialOptions.outdir, { recursive: true });
      writeFileSync(
        join(initialOptions.outdir, "THIRD-PARTY-LICENSES.txt"),
        `${text.join(`\n\n${"-".repeat(80)}\n`)}\n`,
      );
    });
  },
};
