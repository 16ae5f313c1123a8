/** What a shell line is for, so that a later line can be seen to do the same in other words. */
import { type Invocation, invocationsOf } from "./invocations.ts";
import { argumentsOf } from "./words.ts";

/** `targets` narrow a check: files and packages. So does `filter`, by the names of tests. `checked`: the line's exit status depends on it. */
export type Job = Readonly<{
  name: string;
  isCheck: boolean;
  targets: readonly string[];
  filter?: string;
  checked: boolean;
}>;

/** Words that lead up to the name of a task or a tool. */
const RUNNER =
  /^(?:p?npm|yarn|bunx?|p?npx|deno|node|turbo|nx|mise|g?make|just|task|go|cargo|uvx?|poetry|pipenv|pdm|hatch|python[\d.]*|bundle|rake|rails|gradlew?|mvnw?|dotnet|swift|mix|zig|bazel|flutter|composer|docker(?:-compose)?|compose|git|(?:ba|z)?sh|run|exec)$/;
const TOOLS: readonly [string, RegExp][] = [
  ["test", /^(?:pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|nextest|playwright)$/],
  ["lint", /^(?:\S*lint(?:-cli2?)?|biome|ruff|flake8|rubocop|clippy|shellcheck)$/],
  ["typecheck", /^(?:tsc|mypy|pyright)$/],
  ["build", /^(?:ninja|cmake|xcodebuild)$/],
];
/** The second group is what a name such as `test:e2e` adds. */
const TASK =
  /^(?:run[-_])?(test|lint|vet|type-?check|check|build|compile|deploy|migrate|commit|push)(?:(?<=test)s)?(?:[:_-](?!ignore|tree)([\w:-]+))?(?:\.\w+)?$/;
/** These only prepare or look, whatever their arguments are called. */
const INCIDENTAL =
  /^(?:|cd|pushd|popd|export|source|echo|printf|sleep|true|test|which|type|command|man|ls|cat|head|tail|wc|sed|awk|tee|sort|find|e?grep|rg|pgrep|pkill|mkdir|touch|rm|cp|mv)$/;
const NOT_A_TARGET = /^(?:\d.*|\.?|all|ci|fix|full|run|check|test)$/;
const NO_WORK = /^--(?:help|version|dry-run|list|collect-only)$/;
const COMPILER = /^(?:go|cargo|dotnet|swift|zig)$/;
const FILTERS = /^(?:-run|-k|-m|-t|--grep|--testNamePattern)$/;
const VALUED = "C filter prefix cwd workspace project";

const findTool = (word = "") => TOOLS.find(([, pattern]) => pattern.test(word))?.[0];
const trimTarget = (word: string) => word.replace(/^\.\/|\/?\.\.\.$|\/$/g, "");

function findCheck(words: readonly string[]): Pick<Job, "name" | "targets"> | undefined {
  const start = words.findIndex((word) => !RUNNER.test(word));
  const [first = "", ...rest] = words.slice(start < 0 ? words.length : start);
  const [, task, suffix = ""] = TASK.exec(first.replace(/^(?:\.\/|scripts\/|bin\/)+/, "")) ?? [];
  const isMake = /make$/.test(words[0] ?? "");
  const name = findTool(first) ?? task?.replace("-", "") ?? (isMake ? "build" : undefined);
  if (!name) return undefined;
  if (isMake && !task && name === "build") return { name, targets: words.slice(1) };
  const targets = name === "commit" || name === "push" ? [] : [suffix, ...rest].map(trimTarget);
  return { name, targets: targets.filter((target) => !NOT_A_TARGET.test(target)) };
}

function describeJob({ program, args, checked }: Invocation): Job | undefined {
  const at = args.findLastIndex((arg, i) => FILTERS.test(arg) && !findTool(args[i + 1]));
  const { operands } = argumentsOf(args, VALUED);
  if (INCIDENTAL.test(program) || args.some((arg) => NO_WORK.test(arg))) return undefined;
  // An unknown program before a known one is a wrapper.
  const isWrapper = !RUNNER.test(program) && !findTool(program) && (RUNNER.test(args[0] ?? "") || findTool(args[0]));
  const words = isWrapper ? operands : [program, ...operands];
  const check = findCheck(words);
  const compiles =
    check?.name === "build" || (check?.name === "test" && args.some((arg) => /^(?:-c|--no-run)$/.test(arg)));
  if (compiles && COMPILER.test(words[0] ?? "")) return { name: "compile", targets: [], isCheck: true, checked };
  if (check?.name === "test" && at >= 0) {
    const filter = args[at + 1];
    return { ...check, targets: check.targets.filter((target) => target !== filter), filter, isCheck: true, checked };
  }
  return { name: words.join(" "), targets: [], ...check, isCheck: check !== undefined, checked };
}

export function listJobs(line: string): Job[] {
  return invocationsOf(line).flatMap((invocation) => describeJob(invocation) ?? []);
}

/** Whether `later` does all that `earlier` did. A run of other tests does not, and a run of all tests does. */
export function coversJob(later: Job, earlier: Job): boolean {
  // Code that passes its tests has been compiled, and a compiler's arguments are mostly about its output.
  if (earlier.name === "compile") return ["compile", "build", "test"].includes(later.name);
  if (later.name !== earlier.name || (later.filter && !later.filter.includes(earlier.filter ?? "\0"))) return false;
  const isCovered = (inner: string) => later.targets.some((outer) => inner === outer || inner.startsWith(`${outer}/`));
  return later.targets.length === 0 || earlier.targets.some(isCovered);
}
