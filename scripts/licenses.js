// The bundle carries other projects' code, and their licences ask that their text goes with it.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|copying|notice)/i;

function formatNotice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => LICENSE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0) texts.push(`By ${author?.name ?? author}. The package holds no licence file.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The licence of each package that went into these builds. */
export function collectLicenses(builds, project) {
  const inputs = builds
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const notices = [...folders].map((folder) => formatNotice(resolve(project, folder))).sort();
  const text = ["The files in this folder hold code from these packages.", ...notices];
  return `${text.join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
