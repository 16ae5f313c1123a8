/** Commands word their help, notes and errors for the command line. A tool's caller has arguments instead. */
const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/\badd -a\b/g, "pass all: true"],
  [/\buse -a in place of (?:--here and -d|--here|-d)/g, "pass all: true"],
  [/\buse -a alone/g, "pass all: true and no other filter"],
  [/\bah log -a\b/g, "log with all: true"],
  [/(?<=^| )-a(?= )/g, "all: true"],
  [/(?<=^| )-p(?= )/g, "prompt_only"],
  [/\bah (?=(?:log|search|find|show|status|why)\b)/g, ""],
];

/** What stands in single quotes is the caller's own text, and stays. */
export function inToolWords(text: string): string {
  const reworded = (part: string) =>
    PHRASES.reduce((done, [phrase, words]) => done.replace(phrase, words), part).replace(
      /(?<=^|[ (])--([a-z][a-z-]*)/g,
      (_, name: string) => name.replaceAll("-", "_"),
    );
  return text
    .split(/((?<!\w)'[^']*')/)
    .map((part, i) => (i % 2 === 0 ? reworded(part) : part))
    .join("");
}
