/**
 * Rewords a command-line message for a caller that has no flags. `nameOf` gets each flag without its leading dashes.
 * Text in single quotes came from the caller, and is left unchanged.
 */
export function reword(text: string, nameOf: (flag: string) => string, rephrase = (part: string) => part): string {
  const rewordPart = (part: string) =>
    rephrase(part).replace(/(?<=^|[ (])--([a-z][a-z-]*)/g, (_, flag: string) => nameOf(flag));
  return text
    .split(/((?<!\w)'[^']*')/)
    .map((part, i) => (i % 2 === 0 ? rewordPart(part) : part))
    .join("");
}
