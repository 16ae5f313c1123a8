import { reword } from "../command/reword.ts";

/** Commands word their help, notes and errors for the command line. A tool's caller has arguments instead. */
const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/\badd -a\b/g, "pass all: true"],
  [/\buse -a in place of (?:--here and -d|--here|-d)/g, "pass all: true"],
  [/\buse -a alone/g, "pass all: true and no other filter"],
  [/\bah log -a\b/g, "log with all: true"],
  [/\bah list-agents\b/g, "list_agents"],
  [/(?<=^| )-a(?= )/g, "all: true"],
  [/(?<=^| )-p(?= )/g, "prompt_only"],
  [/\bah (?=(?:log|search|find|show|status|why)\b)/g, ""],
];

export function toToolWording(text: string): string {
  const rephrase = (part: string) => PHRASES.reduce((done, [phrase, words]) => done.replace(phrase, words), part);
  return reword(text, (flag) => flag.replaceAll("-", "_"), rephrase);
}
