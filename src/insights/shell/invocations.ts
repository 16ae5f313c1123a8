/** The programs that a shell line starts, in order, each with its arguments and folder. Nothing is run. */
import { type Command, forEachChild, parse, type Redirection, type Statement, type SyntaxNode } from "unbash";
import { lastName } from "../../model/paths.ts";
import { argumentsOf, assign, expand, pathOf, UNKNOWN, type Variables } from "./words.ts";
import { wrappedBy } from "./wrappers.ts";

/** Whether the command runs: always, whenever the line succeeds, or only under some condition. */
type Reach = "always" | "on-success" | "maybe";

export type Invocation = Readonly<{
  /** The program's base name. It is empty for a redirection without a command. */
  program: string;
  args: readonly string[];
  /** The command as it was written. */
  text: string;
  /** Null after a `cd` to a place that cannot be known. */
  folder: string | null;
  elsewhere: boolean;
  reach: Reach;
  /** The line's exit status is this command's, or depends on it through `&&`. */
  checked: boolean;
  outputs: readonly Readonly<{ word: string; appends: boolean }>[];
  /** Its standard input, where the line spells it out. */
  input: string | undefined;
  /** What is piped into it. */
  piped: Invocation | undefined;
  /** The commands whose output is put into its words. */
  substituted: readonly Invocation[];
}>;

/** Where a line was run. */
export type Setting = Readonly<{
  folder?: string | null;
  home?: string;
  /** What a path is known to be, from outside the line. */
  findKind?(path: string): "file" | "folder" | undefined;
}>;

/** What `cd` and assignments change. A subshell has a copy. */
type Shell = { folder: string | null; stack: (string | null)[]; variables: Variables; mayExit: boolean };
type Place = Pick<Invocation, "reach" | "checked" | "elsewhere" | "piped"> &
  Readonly<{ source: string; shell: Shell; depth: number }>;

const MAX_DEPTH = 16;
const MAX_VARIABLES = 200;
const MAX_SUBSTITUTED = 16;
const WRITES = [">", ">|", ">>", "&>", "&>>", ">&"];

function subshell(place: Place): Place {
  const { shell } = place;
  return { ...place, shell: { ...shell, stack: [], variables: new Map(shell.variables) } };
}

const perhaps = (place: Place): Place => ({ ...place, reach: "maybe", checked: false });

function afterSuccess(place: Place): Place {
  return place.checked && place.reach !== "maybe" ? { ...place, reach: "on-success" } : perhaps(place);
}

function setVariable({ variables }: Shell, name: string, values: readonly string[]): void {
  if (variables.size < MAX_VARIABLES || variables.has(name)) assign(variables, name, values);
}

function outputsOf(redirects: readonly Redirection[], { variables }: Shell): Invocation["outputs"] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== "Redirect" || !redirect.target || !WRITES.includes(redirect.operator)) return [];
    if (redirect.operator === ">&" && /^\d*-?$/.test(redirect.target.value)) return [];
    return expand(redirect.target, variables).map((word) => ({ word, appends: redirect.operator.endsWith(">>") }));
  });
}

function inputOf(redirects: readonly Redirection[], { piped, shell }: Place): string | undefined {
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") return redirect.body.text;
    if (redirect.type === "HereString" && redirect.target) return expand(redirect.target, shell.variables).join("\n");
  }
  if (piped?.program === "echo") return argumentsOf(piped.args, "", { inOrder: true }).operands.join(" ");
  if (piped?.program === "printf") return piped.args.join("\n").replaceAll("\\n", "\n");
  return piped?.program === "cat" ? piped.input : undefined;
}

function applyBuiltin({ program, args }: Invocation, shell: Shell): void {
  if (program === "exit" || (program === "set" && args.some((arg) => /^-\w*e|^errexit$/.test(arg))))
    shell.mayExit = true;
  if (program === "read") for (const name of args) shell.variables.delete(name);
  if (program === "pushd") shell.stack.push(shell.folder);
  if (program !== "cd" && program !== "pushd" && program !== "popd") return;
  const [target = shell.variables.get("HOME")?.[0] ?? UNKNOWN] = argumentsOf(args).operands;
  const named = target === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? UNKNOWN) : target;
  shell.variables.set("OLDPWD", [shell.folder || UNKNOWN]);
  shell.folder = program === "popd" ? (shell.stack.pop() ?? null) : pathOf(named, shell.folder);
  shell.variables.set("PWD", [shell.folder || UNKNOWN]);
}

class Walk {
  readonly found: Invocation[] = [];

  /** How much more text may be parsed. Variables can make a line run itself many times over. */
  #room: number;

  constructor(length: number) {
    this.#room = (MAX_DEPTH + 1) * length;
  }

  script(source: string, place: Omit<Place, "source">): void {
    this.#room -= source.length;
    if (this.#room >= 0) this.#node(parse(source), { ...place, source });
  }

  #list(statements: readonly Statement[], place: Place): void {
    for (const [i, { command, background }] of statements.entries()) {
      const checked = place.checked && !background && (i === statements.length - 1 || place.shell.mayExit);
      const reach = place.shell.mayExit && place.reach === "always" ? "on-success" : place.reach;
      this.#node(command, { ...(background ? subshell(place) : place), checked, reach });
    }
  }

  #node(node: SyntaxNode, place: Place): void {
    const children = (inner: Place) => forEachChild(node, (child) => this.#node(child, inner));
    switch (node.type) {
      case "Script":
        this.#list(node.commands, { ...place, source: node.source ?? place.source });
        break;
      case "CompoundList":
        this.#list(node.commands, place);
        break;
      case "AndOr": {
        const chain = node.operators.includes("||") ? { ...place, checked: false } : place;
        for (const [i, part] of node.commands.entries()) this.#node(part, i === 0 ? chain : afterSuccess(chain));
        break;
      }
      case "Pipeline":
        for (const [i, part] of node.commands.entries()) {
          const piped = i === 0 ? place.piped : this.found.at(-1);
          this.#node(part, { ...subshell(place), piped, checked: place.checked && i === node.commands.length - 1 });
        }
        break;
      case "Command":
        this.#command(node, place);
        break;
      case "Redirected":
        this.#start([], node, node.redirects, [], place);
        children(place);
        break;
      case "For": {
        const values = node.wordlist?.flatMap((word) => expand(word, place.shell.variables));
        for (const word of node.wordlist ?? []) this.#node(word, place);
        setVariable(place.shell, node.name.value, values ?? [UNKNOWN]);
        this.#node(node.body, values?.some((value) => !value.includes(UNKNOWN)) ? place : perhaps(place));
        break;
      }
      case "If":
      case "While":
        forEachChild(node, (child) =>
          this.#node(child, child === node.clause ? { ...place, checked: false } : perhaps(place)),
        );
        break;
      case "Case":
      case "Select":
      case "ArithmeticFor":
        children(perhaps(place));
        break;
      case "Function":
        children(perhaps(subshell(place)));
        break;
      case "Subshell":
        children(subshell(place));
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        if (place.depth < MAX_DEPTH)
          children({ ...subshell(place), checked: false, piped: undefined, depth: place.depth + 1 });
        break;
      default:
        children(place);
    }
  }

  #command(node: Command, place: Place): void {
    const { shell } = place;
    const before = this.found.length;
    forEachChild(node, (child) => this.#node(child, place));
    const words = [node.name ?? [], node.args].flat().flatMap((word) => {
      return word.type === "Word" ? expand(word, shell.variables) : word.text;
    });
    for (const part of node.name ? node.args : node.prefix) {
      if (part.type !== "Assignment") continue;
      const { name, value, append } = part;
      setVariable(shell, name, value.type === "Word" && !append ? expand(value, shell.variables) : [UNKNOWN]);
    }
    this.#start(words, node, node.redirects, this.found.slice(before, before + MAX_SUBSTITUTED), place);
  }

  #start(
    words: readonly string[],
    { pos, end }: SyntaxNode,
    redirects: readonly Redirection[],
    substituted: readonly Invocation[],
    place: Place,
  ): void {
    const outputs = outputsOf(redirects, place.shell);
    this.#invoke(
      words,
      { text: place.source.slice(pos, end), input: inputOf(redirects, place), outputs, substituted },
      place,
    );
  }

  #invoke(
    [name = "", ...args]: readonly string[],
    written: Pick<Invocation, "text" | "input" | "outputs" | "substituted">,
    place: Place,
  ): void {
    const { shell, reach, checked, elsewhere, piped } = place;
    const program = lastName(name).replace(/\.exe$/i, "");
    const invocation = { program, args, folder: shell.folder, elsewhere, reach, checked, piped, ...written };
    this.found.push(invocation);
    applyBuiltin(invocation, shell);
    if (place.depth >= MAX_DEPTH) return;
    for (const wrapped of wrappedBy(program, args, written.input)) {
      const inner = { ...subshell(wrapped.repeated ? perhaps(place) : place), depth: place.depth + 1 };
      if (wrapped.folder !== undefined) inner.shell.folder = pathOf(wrapped.folder, shell.folder);
      if (wrapped.elsewhere) [inner.elsewhere, inner.shell.folder] = [true, ""];
      if (wrapped.words) this.#invoke(wrapped.words, { ...written, outputs: [] }, inner);
      else if (wrapped.script)
        this.script(
          wrapped.script.replaceAll(UNKNOWN, () => "$1"),
          inner,
        );
    }
  }
}

/** Lists a wrapper such as `sudo`, and then the command that it runs. A malformed line is parsed as far as possible. */
export function invocationsOf(line: string, { folder, home }: Setting = {}): Invocation[] {
  const variables: Variables = new Map([
    ["HOME", [home ?? UNKNOWN]],
    ["PWD", [folder || UNKNOWN]],
  ]);
  const shell = { folder: folder ?? "", stack: [], variables, mayExit: false };
  const walk = new Walk(line.length);
  const place = { shell, reach: "always", checked: true, elsewhere: false, piped: undefined, depth: 0 } as const;
  walk.script(line.replaceAll("\r\n", "\n"), place);
  return walk.found;
}

/** `git`'s own options are taken off, so that `program` is its subcommand. */
export function gitCommand(invocation: Invocation): Invocation | undefined {
  if (invocation.program !== "git") return undefined;
  const { flags, operands } = argumentsOf(invocation.args, "C c git-dir work-tree", { inOrder: true });
  const [program = "", ...args] = operands;
  const entered = flags.get("C");
  return { ...invocation, program, args, folder: entered ? pathOf(entered, invocation.folder) : invocation.folder };
}
