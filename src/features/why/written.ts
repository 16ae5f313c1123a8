/** Works out the text that a shell line writes to a file, if the line contains it literally. */
import { type Invocation, invocationsOf, type Setting } from "../../insights/shell/invocations.ts";
import { argumentsOf, pathOf } from "../../insights/shell/words.ts";

function printedBy({ program, args, input, piped }: Invocation): string | undefined {
  if (program === "echo") return argumentsOf(args, "", { inOrder: true }).operands.join(" ");
  if (program === "printf") return (args.length > 1 ? args.slice(1).join("\n") : args[0])?.replaceAll("\\n", "\n");
  const passesOn = program === "tee" || (program === "cat" && args.every((arg) => arg === "-"));
  return passesOn ? (input ?? (piped && printedBy(piped))) : undefined;
}

/** Both sides of a substitution are read literally, so a real regular expression matches no line. */
function substitutionsOf({ args }: Invocation): string[] {
  return args.flatMap((arg) => {
    const [, , before, after] = /^\d*s([/|#,@])(.+?)\1(.+?)\1g?$/.exec(arg) ?? [];
    return before && after ? `-${before}\n+${after}`.replace(/\\([^\w\n])/g, "$1") : [];
  });
}

/** Returns the body of a diff. Supports here-documents, `echo`, `printf` and plain `sed -i` substitutions. */
export function shellDiff(line: string, path: string, setting: Setting): string {
  return invocationsOf(line, setting)
    .flatMap((invocation) => {
      const { program, args, outputs, folder } = invocation;
      const names = (words: readonly string[]) => words.some((word) => pathOf(word, folder) === path);
      if (/^g?sed$/.test(program) && names(args)) return substitutionsOf(invocation);
      const writes = names(outputs.map(({ word }) => word)) || (program === "tee" && names(args));
      const text = writes ? printedBy(invocation) : undefined;
      return text ? `+${text.replace(/\n$/, "").replaceAll("\n", "\n+")}` : [];
    })
    .join("\n@@\n");
}
