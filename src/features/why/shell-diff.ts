/** Works out the text that a shell line writes to a file, if the line contains it literally. */
import { type Invocation, parseInvocations, type ShellContext } from "../../insights/shell/invocations.ts";
import { parseShellArguments, resolveShellPath } from "../../insights/shell/words.ts";

function getPrintedText({ program, args, input, piped }: Invocation): string | undefined {
  if (program === "echo") return parseShellArguments(args, "", { inOrder: true }).operands.join(" ");
  if (program === "printf") return (args.length > 1 ? args.slice(1).join("\n") : args[0])?.replaceAll("\\n", "\n");
  const passesOn = program === "tee" || (program === "cat" && args.every((arg) => arg === "-"));
  return passesOn ? (input ?? (piped && getPrintedText(piped))) : undefined;
}

/** Both sides of a substitution are read literally, so a real regular expression matches no line. */
function parseSubstitutions({ args }: Invocation): string[] {
  return args.flatMap((arg) => {
    const [, , before, after] = /^\d*s([/|#,@])(.+?)\1(.+?)\1g?$/.exec(arg) ?? [];
    return before && after ? `-${before}\n+${after}`.replace(/\\([^\w\n])/g, "$1") : [];
  });
}

/** Returns the body of a diff. Supports here-documents, `echo`, `printf` and plain `sed -i` substitutions. */
export function buildShellDiff(line: string, path: string, setting: ShellContext): string {
  return parseInvocations(line, setting)
    .flatMap((invocation) => {
      const { program, args, outputs, folder } = invocation;
      const namesPath = (words: readonly string[]) => words.some((word) => resolveShellPath(word, folder) === path);
      if (/^g?sed$/.test(program) && namesPath(args)) return parseSubstitutions(invocation);
      const writes = namesPath(outputs.map(({ word }) => word)) || (program === "tee" && namesPath(args));
      const text = writes ? getPrintedText(invocation) : undefined;
      return text ? `+${text.replace(/\n$/, "").replaceAll("\n", "\n+")}` : [];
    })
    .join("\n@@\n");
}
