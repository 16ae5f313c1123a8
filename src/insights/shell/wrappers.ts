/** Programs whose job is to run another: `sudo`, `xargs`, `bash -c`. */
import { argumentsOf, hasFlag, UNKNOWN } from "./words.ts";

/** What a wrapper runs: a program with its arguments, or a line for a shell. */
export type Wrapped = Readonly<{
  words?: readonly string[];
  script?: string;
  folder?: string;
  /** On another machine or in a container. */
  elsewhere?: boolean;
  /** The command runs once for each file found, so it may never run. */
  repeated?: boolean;
}>;
type Unwrap = (args: readonly string[], input: string | undefined) => Wrapped[];

export const SHELL = /^(ba|z|da|k|a|fi)?sh$/;
const leading = (args: readonly string[], valued = "") => argumentsOf(args, valued, { inOrder: true });

/** `own` counts the operands that are the wrapper's. */
function prefix(valued = "", own = 0): Unwrap {
  return (args) => [{ words: leading(args, valued).operands.slice(own) }];
}

/** These take `NAME=value` before the program. */
function withVariables(valued: string, chdir: string): Unwrap {
  return (args) => {
    const { flags, operands } = leading(args, `${valued} ${chdir} chdir`);
    const start = operands.findIndex((word) => !/^\w+=|^-$/.test(word));
    return start < 0 ? [] : [{ words: operands.slice(start), folder: flags.get(chdir) ?? flags.get("chdir") }];
  };
}

/** A shell runs the line after `-c`, or else a file, or else its standard input. */
export function scriptSource(args: readonly string[]): { line?: string; file?: string } {
  const parsed = leading(args, "o O rcfile");
  const [first] = parsed.operands;
  if (hasFlag(parsed, "c")) return { line: first ?? "" };
  return hasFlag(parsed, "s") || first === "-" || first === "/dev/stdin" ? {} : { file: first };
}

const shell: Unwrap = (args, input) => {
  const { line, file } = scriptSource(args);
  const script = line ?? (file === undefined ? input : undefined);
  return script === undefined || hasFlag(leading(args, "o O"), "n") ? [] : [{ script }];
};

const xargs: Unwrap = (args) => {
  const { flags, operands } = leading(args, "I n P L d a E s max-args max-procs delimiter arg-file");
  const mark = flags.get("I") ?? (flags.has("i") ? "{}" : "");
  const words = mark ? operands.map((word) => word.replaceAll(mark, UNKNOWN)) : [...operands, UNKNOWN];
  return [{ words }];
};

const find: Unwrap = (args) => {
  const found: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (open && (word === ";" || word === "+")) open = undefined;
    else if (open) open.push(word.replaceAll("{}", UNKNOWN));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      found.push(open);
    }
  }
  return found.map((words) => ({ words, repeated: true }));
};

const ssh: Unwrap = (args, input) => {
  const words = leading(args, "b c D E e F i J L l m O o p R S W w").operands.slice(1);
  const script = words.length === 0 || SHELL.test(words[0] ?? "") ? (input ?? words.join(" ")) : words.join(" ");
  return [{ script, elsewhere: true }];
};

const container: Unwrap = (args) => {
  const start = args.slice(0, 6).indexOf("exec");
  if (start < 0) return [];
  const rest = args.slice(start + 1);
  const own = leading(rest, "e u w env user workdir env-file").operands.slice(1);
  return [{ words: rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : own, elsewhere: true }];
};

const WRAPPERS = new Map<string, Unwrap>(
  Object.entries({
    sudo: withVariables("u g h p C R T U user group", "D"),
    env: withVariables("u unset", "C"),
    doas: prefix("u C"),
    command: (args) => (hasFlag(leading(args), "v", "V") ? [] : [{ words: leading(args).operands }]),
    builtin: prefix(),
    exec: prefix("a"),
    nohup: prefix(),
    setsid: prefix(),
    busybox: prefix(),
    npx: prefix("p package"),
    time: prefix("f o"),
    nice: prefix("n"),
    stdbuf: prefix("i o e"),
    timeout: prefix("s k signal kill-after", 1),
    eval: (args) => [{ script: args.join(" ") }],
    su: (args) => [{ script: argumentsOf(args, "c s").flags.get("c") }],
    xargs,
    find,
    ssh,
    docker: container,
    "docker-compose": container,
    podman: container,
    kubectl: container,
  } satisfies Record<string, Unwrap>),
);

export function wrappedBy(program: string, args: readonly string[], input: string | undefined): Wrapped[] {
  return (SHELL.test(program) ? shell : WRAPPERS.get(program))?.(args, input) ?? [];
}
