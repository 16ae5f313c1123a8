/** The name of a working folder's subfolder in `projects`. */

/** Claude Code truncates a longer name to this length and appends a hash. */
const LONGEST_NAME = 200;

const encode = (folder: string) => folder.replace(/[^a-zA-Z0-9]/g, "-");

export function toProjectName(folder: string): string {
  const encoded = encode(folder);
  if (encoded.length <= LONGEST_NAME) return encoded;
  const hash = folder.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${encoded.slice(0, LONGEST_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** The hash is not compared, because it differs between versions. */
export function isProjectName(name: string, folder: string): boolean {
  const encoded = encode(folder);
  return name === encoded || (encoded.length > LONGEST_NAME && name.startsWith(`${encoded.slice(0, LONGEST_NAME)}-`));
}
