/** Judges whether a shell line may have changed a file, also where the line does not say so. */
import picomatch from "picomatch/posix.js";
import { getBaseName, isWithin } from "../../model/paths.ts";
import { findShellEdits } from "./edits.ts";
import { type Invocation, parseGitCommand, parseInvocations, type ShellContext } from "./invocations.ts";

const toSet = (words: string) => new Set(words.split(" "));

/** These change no file, or only those that `findShellEdits` reports. */
const UNDERSTOOD = toSet(
  " [ basename cat cd cmp cp cut date diff dirname du echo export file grep head jq ls mkdir mv nl od printf pwd rg rm " +
    "set sleep stat tail tee test touch tr tree true wc which",
);
const READING_GIT = toSet("add blame branch diff fetch grep log ls-files push remote rev-parse show status tag");
const REWRITING_GIT = toSet(
  "am apply checkout cherry-pick clean merge mv pull rebase reset restore revert rm stash switch",
);
/** A file that is an operand of one of these is run, and not written. */
const RUNNER = /^(?:(?:ba|z)?sh|node|npm|npx|pnpm|yarn|bun|deno|tsx|python[\d.]*|pytest|ruby|go|cargo|vitest|jest)$/;
/** A linter's settings or a project's script may turn on its fixes. */
const REWRITER =
  /(?:fmt|lint)\b|\b(?:format|prettier|black|isort|goimports|generate|codegen|tidy|pre-commit|patch|unzip|tar|rsync)\b|[-:](?:fix|write)\b/;

function judgeInvocation(invocation: Invocation, name: string): "named" | "bulk" | "other" | undefined {
  const { program, args, input = "" } = invocation;
  const git = parseGitCommand(invocation);
  if (git) return READING_GIT.has(git.program) ? undefined : REWRITING_GIT.has(git.program) ? "bulk" : "other";
  const isInPlace = /^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^-\w*i|^--in-place/.test(arg));
  // Their files may come from a variable, a pipe or `find`.
  if (isInPlace) return "bulk";
  if (UNDERSTOOD.has(program) || /^(?:g?sed|find)$/.test(program)) return undefined;
  const isRewriter = REWRITER.test([program, ...args].join(" "));
  const naming = [...args, input].filter((word) => word.includes(name));
  const isRun = !isRewriter && RUNNER.test(program) && naming.every((word) => getBaseName(word) === name);
  if (naming.length > 0 && !isRun) return "named";
  return isRewriter ? "bulk" : "other";
}

/** `isNear` tests whether a command in this folder could reach the file without naming it. */
export function judgeCommand(
  line: string,
  path: string,
  setting: ShellContext,
  isNear: (folder: string | null) => boolean,
): "command" | "unlikely" | undefined {
  const covers = (edited: string) =>
    isWithin(path, edited) || (/[*?[{]/.test(edited) && edited.length < 1000 && picomatch(edited, { dot: true })(path));
  if (findShellEdits(line, setting).some((edit) => covers(edit.path))) return "command";
  const name = getBaseName(path);
  const verdicts = parseInvocations(line, setting).map((invocation) => {
    const verdict = judgeInvocation(invocation, name);
    // A target in a variable is unknown, so the name anywhere in the line counts.
    const mayBeTarget = /[$`]/.test(invocation.text) && /^(?:cp|mv|rm|tee)$/.test(invocation.program);
    if ((mayBeTarget || />\s*"?[$`]/.test(invocation.text)) && line.includes(name)) return "named";
    return isNear(invocation.folder) || line.includes(path) ? verdict : undefined;
  });
  if (verdicts.includes("named") || verdicts.includes("bulk")) return "command";
  return verdicts.includes("other") ? "unlikely" : undefined;
}

/** The text that a line such as `cat > FILE <<'EOF'` writes, if that is all that it does to the file. */
export function findHereDocument(line: string, path: string, setting: ShellContext): string | undefined {
  const name = getBaseName(path);
  const invocations = parseInvocations(line, setting);
  const writer = invocations.find(({ outputs }) => outputs.some(({ word }) => getBaseName(word) === name));
  if (writer?.program !== "cat" || writer.args.length > 0 || writer.piped || writer.reach === "maybe") return undefined;
  const [, quote] = /(?<!<)<<\s*(['"]?)\w/.exec(line) ?? [];
  const { input } = writer;
  const isLiteral = quote !== undefined && input !== undefined && (quote !== "" || !/[$`\\]/.test(input));
  const isAlone = invocations.every(
    (other) => other === writer || !/named|bulk/.test(judgeInvocation(other, name) ?? ""),
  );
  return isLiteral && isAlone && line.split("<<").length === 2 && !line.includes("\r") ? input : undefined;
}
