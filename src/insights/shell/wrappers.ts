/** Programs whose job is to run another: `sudo`, `xargs`, `bash -c`. */
import { hasFlag, parseShellArguments, UNKNOWN_VALUE } from "./words.ts";

/** What a wrapper runs: a program with its arguments, or a line for a shell. */
export type WrappedCommand = Readonly<{
  words?: readonly string[];
  script?: string;
  folder?: string;
  /** On another machine or in a container. */
  elsewhere?: boolean;
  /** The command runs once for each file found, so it may never run. */
  repeated?: boolean;
}>;
type Unwrap = (args: readonly string[], input: string | undefined) => WrappedCommand[];

export const SHELL = /^(ba|z|da|k|a|fi)?sh$/;
const parseLeadingOptions = (args: readonly string[], valued = "") =>
  parseShellArguments(args, valued, { inOrder: true });

/** `own` counts the operands that are the wrapper's. */
function createPrefixUnwrapper(valued = "", own = 0): Unwrap {
  return (args) => [{ words: parseLeadingOptions(args, valued).operands.slice(own) }];
}

/** These take `NAME=value` before the program. */
function createEnvUnwrapper(valued: string, chdir: string): Unwrap {
  return (args) => {
    const { flags, operands } = parseLeadingOptions(args, `${valued} ${chdir} chdir`);
    const start = operands.findIndex((word) => !/^\w+=|^-$/.test(word));
    return start < 0 ? [] : [{ words: operands.slice(start), folder: flags.get(chdir) ?? flags.get("chdir") }];
  };
}

/** A shell runs the line after `-c`, or else a file, or else its standard input. */
export function findScriptSource(args: readonly string[]): { line?: string; file?: string } {
  const parsed = parseLeadingOptions(args, "o O rcfile");
  const [first] = parsed.operands;
  if (hasFlag(parsed, "c")) return { line: first ?? "" };
  return hasFlag(parsed, "s") || first === "-" || first === "/dev/stdin" ? {} : { file: first };
}

const unwrapShell: Unwrap = (args, input) => {
  const { line, file } = findScriptSource(args);
  const script = line ?? (file === undefined ? input : undefined);
  return script === undefined || hasFlag(parseLeadingOptions(args, "o O"), "n") ? [] : [{ script }];
};

const unwrapXargs: Unwrap = (args) => {
  const { flags, operands } = parseLeadingOptions(args, "I n P L d a E s max-args max-procs delimiter arg-file");
  const mark = flags.get("I") ?? (flags.has("i") ? "{}" : "");
  const words = mark ? operands.map((word) => word.replaceAll(mark, UNKNOWN_VALUE)) : [...operands, UNKNOWN_VALUE];
  return [{ words }];
};

const unwrapFind: Unwrap = (args) => {
  const found: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (open && (word === ";" || word === "+")) open = undefined;
    else if (open) open.push(word.replaceAll("{}", UNKNOWN_VALUE));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      found.push(open);
    }
  }
  return found.map((words) => ({ words, repeated: true }));
};

const unwrapSsh: Unwrap = (args, input) => {
  const words = parseLeadingOptions(args, "b c D E e F i J L l m O o p R S W w").operands.slice(1);
  const script = words.length === 0 || SHELL.test(words[0] ?? "") ? (input ?? words.join(" ")) : words.join(" ");
  return [{ script, elsewhere: true }];
};

const unwrapContainer: Unwrap = (args) => {
  const start = args.slice(0, 6).indexOf("exec");
  if (start < 0) return [];
  const rest = args.slice(start + 1);
  const own = parseLeadingOptions(rest, "e u w env user workdir env-file").operands.slice(1);
  return [{ words: rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : own, elsewhere: true }];
};

const WRAPPERS = new Map<string, Unwrap>(
  Object.entries({
    sudo: createEnvUnwrapper("u g h p C R T U user group", "D"),
    env: createEnvUnwrapper("u unset", "C"),
    doas: createPrefixUnwrapper("u C"),
    command: (args) =>
      hasFlag(parseLeadingOptions(args), "v", "V") ? [] : [{ words: parseLeadingOptions(args).operands }],
    builtin: createPrefixUnwrapper(),
    exec: createPrefixUnwrapper("a"),
    nohup: createPrefixUnwrapper(),
    setsid: createPrefixUnwrapper(),
    busybox: createPrefixUnwrapper(),
    npx: createPrefixUnwrapper("p package"),
    time: createPrefixUnwrapper("f o"),
    nice: createPrefixUnwrapper("n"),
    stdbuf: createPrefixUnwrapper("i o e"),
    timeout: createPrefixUnwrapper("s k signal kill-after", 1),
    eval: (args) => [{ script: args.join(" ") }],
    su: (args) => [{ script: parseShellArguments(args, "c s").flags.get("c") }],
    xargs: unwrapXargs,
    find: unwrapFind,
    ssh: unwrapSsh,
    docker: unwrapContainer,
    "docker-compose": unwrapContainer,
    podman: unwrapContainer,
    kubectl: unwrapContainer,
  } satisfies Record<string, Unwrap>),
);

export function unwrapCommand(program: string, args: readonly string[], input: string | undefined): WrappedCommand[] {
  return (SHELL.test(program) ? unwrapShell : WRAPPERS.get(program))?.(args, input) ?? [];
}
