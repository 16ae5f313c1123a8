/** Identifies the purpose of a shell command, so that a differently written retry can be recognized. */
import { setLruEntry } from "../../model/lru.ts";
import { type Invocation, parseInvocations } from "./invocations.ts";
import { parseShellArguments, resolveShellPath } from "./words.ts";

/**
 * `targets` limit a check to files and packages, and `filter` limits it by test name. `checked` means that the line's
 * exit status depends on this job.
 */
export type ShellJob = Readonly<{
  name: string;
  isCheck: boolean;
  targets: readonly string[];
  filter?: string;
  checked: boolean;
  /** Its folder, followed by the package that an option picks. Empty if that is not known. */
  place: string;
  /** Undefined for a runner such as `make`, which serves any language. */
  language?: string;
}>;
type Work = Pick<ShellJob, "name" | "isCheck" | "targets" | "filter">;

/** Words that lead up to the name of a task or a tool. */
const RUNNER =
  /^(?:p?npm|yarn|bunx?|p?npx|deno|node|turbo|nx|mise|g?make|just|task|go|cargo|uvx?|poetry|pipenv|pdm|hatch|python[\d.]*|bundle|rake|rails|gradlew?|mvnw?|dotnet|swift|mix|zig|bazel|flutter|composer|docker(?:-compose)?|compose|git|(?:ba|z)?sh|run|exec|sbt|meson|ng|next|vite|astro|nuxt|php|artisan|manage\.py|stack|cabal|dune|lein|dart|terraform|nix|ty|R|CMD|clean|\+[\w.-]+)$/;
const TOOLS: readonly [string, RegExp][] = [
  [
    "test",
    /^(?:pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|nextest|playwright|nox|ava|cypress|pest|bats)$/,
  ],
  ["lint", /^(?:\S*lint(?:-cli2?)?|biome|ruff|flake8|rubocop|clippy|shellcheck|staticcheck|pre-commit|analyze)$/],
  ["typecheck", /^(?:(?:vue-)?tsc|mypy|pyright|phpstan|svelte-check)$/],
  ["build", /^(?:ninja|cmake|xcodebuild|msbuild|gcc|g\+\+|cc|clang(?:\+\+)?|javac|rustc)$/],
];
/** Other spellings of a task, as patterns over the words of a command. */
const SPELLINGS: readonly [RegExp, string][] = [
  [/^(p?npm) t(?= |$)/, "$1 test"],
  [/^yarn workspace \S+/, "yarn"],
  [/^docker(?:[ -]compose)? run \S+ /, ""],
  [/^(mvnw?)(?: clean)? (?:install|package|verify)(?= |$)/, "$1 build"],
  [/^(gradlew?)(?: clean)? (?:\S*:)?assemble\w*/, "$1 build"],
  [/^(gradlew?)(?: clean)? (\S*:)?(test|lint|build|compile|check)(\w*)/, "$1 $3 $2$4"],
  [/^((?:p?npm|yarn|bun)(?: run)?) (e2e|verify|validate|(?:format|fmt)[:-]check)(?= |$)/, "$1 check:$2"],
  [/^(?:(?:p?npm|yarn|bun) run ci|(?:(?:ba)?sh )?(?:\S*\/)?ci\.sh|terraform validate)(?= |$)/, "check"],
  [/^(python[\d.]*) ((?:\S*\/)?test_\w+\.py)/, "$1 test $2"],
];
const LANGUAGES: readonly [string, RegExp][] = [
  ["JavaScript", /^(?:p?npm|yarn|bunx?|p?npx|deno|node|jest|vitest|mocha|eslint|biome|tsc)$/],
  ["Python", /^(?:python[\d.]*|uvx?|poetry|pytest|tox|ruff|flake8|pylint|mypy|pyright)$/],
  ["Rust", /^cargo$/],
  ["Go", /^(?:go|golangci-lint)$/],
  ["Ruby", /^(?:bundle|rails|rspec|rubocop)$/],
  ["Java", /^(?:gradlew?|mvnw?)$/],
];
/** With `--check`, these change nothing and fail as a linter does. */
const FORMATTER = /^(?:prettier|black|isort|fmt|rustfmt)$/;
/** The second group is what a name such as `test:e2e` adds. */
const TASK =
  /^(?:run[-_])?(test|lint|vet|type-?check|check|build|compile|deploy|migrate|commit|push)(?:(?<=test)s)?(?:[:_-](?!ignore|tree)([\w:-]+))?(?:\.\w+)?$/;
/** These programs only set up or inspect, whatever their arguments are called. */
const INCIDENTAL =
  /^(?:|cd|pushd|popd|export|source|echo|printf|sleep|true|test|which|type|command|man|ls|cat|head|tail|wc|sed|awk|tee|sort|find|e?grep|rg|pgrep|pkill|mkdir|touch|rm|cp|mv)$/;
const NOT_A_TARGET = /^(?:\d.*|\.?|all|ci|fix|full|run|check|test)$/;
const NO_WORK = /^--(?:help|version|dry-run|list|collect-only)$/;
const COMPILER = /^(?:go|cargo|dotnet|swift|zig)$/;
const FILTERS = /^(?:-run|-k|-m|-t|--grep|--testNamePattern)$/;
const PLACES = ["C", "F", "filter", "prefix", "cwd", "dir", "workspace", "project"];
const VALUED = [...PLACES, "with", "extra", "group", "tb", "reporter"].join(" ");
/** Options that pick a package for one program, and mean something else for others. */
const PACKAGE_OPTIONS = new Map([
  ["npm", "-w"],
  ["mvn", "-pl"],
  ["mvnw", "-pl"],
]);

const findTool = (word = "") => TOOLS.find(([, pattern]) => pattern.test(word))?.[0];
const trimTarget = (word: string) => word.replace(/^\.\/|\/?\.\.\.$|\/$/g, "").replaceAll("::", "/");
const isWithin = (inner: string, outer: string) => inner === outer || inner.startsWith(`${outer}/`);

function findCheck(written: readonly string[]): Pick<ShellJob, "name" | "targets"> | undefined {
  const line = written.join(" ");
  const spelling = SPELLINGS.find(([pattern]) => pattern.test(line));
  const words = spelling ? line.replace(...spelling).split(" ") : written;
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

function describeWork(words: readonly string[], args: readonly string[]): Work {
  if (args.includes("--check") && words.some((word) => FORMATTER.test(word)))
    return { name: "format", targets: [], isCheck: true };
  const check = findCheck(words[0] === "node" && args.includes("--test") ? ["test", ...words.slice(1)] : words);
  const onlyCompiles = check?.name === "test" && args.some((arg) => /^(?:-c|--no-run)$/.test(arg));
  if ((check?.name === "build" || check?.name === "check" || onlyCompiles) && COMPILER.test(words[0] ?? ""))
    return { name: "compile", targets: [], isCheck: true };
  const at = args.findLastIndex((arg, i) => FILTERS.test(arg) && !findTool(args[i + 1]));
  if (check?.name === "test" && at >= 0) {
    const filter = args[at + 1];
    return { ...check, targets: check.targets.filter((target) => target !== filter), filter, isCheck: true };
  }
  return { name: words.join(" "), targets: [], ...check, isCheck: check !== undefined };
}

function describeJob({ program, args, checked, folder }: Invocation): ShellJob | undefined {
  if (INCIDENTAL.test(program) || args.some((arg) => NO_WORK.test(arg))) return undefined;
  const spelled = args.map((arg) => (arg === PACKAGE_OPTIONS.get(program) ? "--workspace" : arg));
  const { operands, flags } = parseShellArguments(spelled, VALUED);
  // An unknown program before a known one is a wrapper.
  const isWrapper = !RUNNER.test(program) && !findTool(program) && (RUNNER.test(args[0] ?? "") || findTool(args[0]));
  const words = isWrapper ? operands : [program, ...operands];
  const language = LANGUAGES.find(([, pattern]) => pattern.test(words[0] ?? ""))?.[0];
  // Elsewhere, `--filter` and `-F` pick tests or features.
  const options = language === "JavaScript" || language === "Java" ? PLACES : ["C"];
  const picked = options.map((option) => flags.get(option)).find(Boolean);
  const place = (picked ? resolveShellPath(picked, folder) : folder) ?? "";
  return { ...describeWork(words, args), checked, place, language };
}

/** Agents run the same lines again and again. */
const recentJobs = new Map<string, readonly ShellJob[]>();
const RECENT_LINES = 200;

export function listJobs(line: string, folder?: string): readonly ShellJob[] {
  const key = `${folder}\0${line}`;
  const jobs = recentJobs.get(key) ?? parseInvocations(line, { folder }).flatMap((each) => describeJob(each) ?? []);
  setLruEntry(recentJobs, key, jobs, RECENT_LINES);
  return jobs;
}

/** Whether `later` does all that `earlier` did. A run of other tests does not, and a run of all tests does. */
export function coversJob(later: ShellJob, earlier: ShellJob): boolean {
  if (later.language && earlier.language && later.language !== earlier.language) return false;
  const isNested = isWithin(later.place, earlier.place) || isWithin(earlier.place, later.place);
  if (later.place && earlier.place && !isNested) return false;
  // Code that passes its tests has been compiled, and a compiler's arguments are mostly about its output.
  if (earlier.name === "compile") return ["compile", "build", "test"].includes(later.name);
  // A filter picks the tests whose names hold one of its alternatives.
  const picksAll =
    !later.filter ||
    later.filter.includes(earlier.filter ?? "\0") ||
    later.filter.split("|").some((name) => earlier.filter?.includes(name));
  if (later.name !== earlier.name || !picksAll) return false;
  const isCovered = (inner: string) => later.targets.some((outer) => isWithin(inner, outer));
  return later.targets.length === 0 || earlier.targets.some(isCovered);
}
