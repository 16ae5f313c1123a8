/** The programs that a shell line starts, in order, each with its arguments and folder. Nothing is run. */
import { type Command, forEachChild, parse, type Redirection, type Statement, type SyntaxNode } from "unbash";
import { getBaseName } from "../../model/paths.ts";
import {
  assignVariable,
  expandWord,
  parseShellArguments,
  resolveShellPath,
  UNKNOWN_VALUE,
  type Variables,
} from "./words.ts";
import { unwrapCommand } from "./wrappers.ts";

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
export type ShellContext = Readonly<{
  folder?: string | null;
  home?: string;
  /** What a path is known to be, from outside the line. */
  findKind?(path: string): "file" | "folder" | undefined;
}>;

/** What `cd` and assignments change. A subshell has a copy. */
type ShellState = { folder: string | null; stack: (string | null)[]; variables: Variables; mayExit: boolean };
type WalkContext = Pick<Invocation, "reach" | "checked" | "elsewhere" | "piped"> &
  Readonly<{ source: string; shell: ShellState; depth: number }>;

const MAX_DEPTH = 16;
const MAX_VARIABLES = 200;
const MAX_SUBSTITUTED = 16;
const WRITES = [">", ">|", ">>", "&>", "&>>", ">&"];

function enterSubshell(place: WalkContext): WalkContext {
  const { shell } = place;
  return { ...place, shell: { ...shell, stack: [], variables: new Map(shell.variables) } };
}

const markConditional = (place: WalkContext): WalkContext => ({ ...place, reach: "maybe", checked: false });

function markOnSuccess(place: WalkContext): WalkContext {
  return place.checked && place.reach !== "maybe" ? { ...place, reach: "on-success" } : markConditional(place);
}

function setVariable({ variables }: ShellState, name: string, values: readonly string[]): void {
  if (variables.size < MAX_VARIABLES || variables.has(name)) assignVariable(variables, name, values);
}

function listOutputs(redirects: readonly Redirection[], { variables }: ShellState): Invocation["outputs"] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== "Redirect" || !redirect.target || !WRITES.includes(redirect.operator)) return [];
    if (redirect.operator === ">&" && /^\d*-?$/.test(redirect.target.value)) return [];
    return expandWord(redirect.target, variables).map((word) => ({ word, appends: redirect.operator.endsWith(">>") }));
  });
}

function findInput(redirects: readonly Redirection[], { piped, shell }: WalkContext): string | undefined {
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") return redirect.body.text;
    if (redirect.type === "HereString" && redirect.target)
      return expandWord(redirect.target, shell.variables).join("\n");
  }
  if (piped?.program === "echo") return parseShellArguments(piped.args, "", { inOrder: true }).operands.join(" ");
  if (piped?.program === "printf") return piped.args.join("\n").replaceAll("\\n", "\n");
  return piped?.program === "cat" ? piped.input : undefined;
}

function applyBuiltin({ program, args }: Invocation, shell: ShellState): void {
  if (program === "exit" || (program === "set" && args.some((arg) => /^-\w*e|^errexit$/.test(arg))))
    shell.mayExit = true;
  if (program === "read") for (const name of args) shell.variables.delete(name);
  if (program === "pushd") shell.stack.push(shell.folder);
  if (program !== "cd" && program !== "pushd" && program !== "popd") return;
  const [target = shell.variables.get("HOME")?.[0] ?? UNKNOWN_VALUE] = parseShellArguments(args).operands;
  const named = target === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? UNKNOWN_VALUE) : target;
  shell.variables.set("OLDPWD", [shell.folder || UNKNOWN_VALUE]);
  shell.folder = program === "popd" ? (shell.stack.pop() ?? null) : resolveShellPath(named, shell.folder);
  shell.variables.set("PWD", [shell.folder || UNKNOWN_VALUE]);
}

class ScriptWalker {
  readonly found: Invocation[] = [];

  /** How much more text may be parsed. Variables can make a line run itself many times over. */
  #room: number;

  constructor(length: number) {
    this.#room = (MAX_DEPTH + 1) * length;
  }

  walkScript(source: string, place: Omit<WalkContext, "source">): void {
    this.#room -= source.length;
    if (this.#room >= 0) this.#walkNode(parse(source), { ...place, source });
  }

  #walkList(statements: readonly Statement[], place: WalkContext): void {
    for (const [i, { command, background }] of statements.entries()) {
      const checked = place.checked && !background && (i === statements.length - 1 || place.shell.mayExit);
      const reach = place.shell.mayExit && place.reach === "always" ? "on-success" : place.reach;
      this.#walkNode(command, { ...(background ? enterSubshell(place) : place), checked, reach });
    }
  }

  #walkNode(node: SyntaxNode, place: WalkContext): void {
    const walkChildren = (inner: WalkContext) => forEachChild(node, (child) => this.#walkNode(child, inner));
    switch (node.type) {
      case "Script":
        this.#walkList(node.commands, { ...place, source: node.source ?? place.source });
        break;
      case "CompoundList":
        this.#walkList(node.commands, place);
        break;
      case "AndOr": {
        const chain = node.operators.includes("||") ? { ...place, checked: false } : place;
        for (const [i, part] of node.commands.entries()) this.#walkNode(part, i === 0 ? chain : markOnSuccess(chain));
        break;
      }
      case "Pipeline":
        for (const [i, part] of node.commands.entries()) {
          const piped = i === 0 ? place.piped : this.found.at(-1);
          const checked = place.checked && i === node.commands.length - 1;
          this.#walkNode(part, { ...enterSubshell(place), piped, checked });
        }
        break;
      case "Command":
        this.#walkCommand(node, place);
        break;
      case "Redirected":
        this.#start([], node, node.redirects, [], place);
        walkChildren(place);
        break;
      case "For": {
        const values = node.wordlist?.flatMap((word) => expandWord(word, place.shell.variables));
        for (const word of node.wordlist ?? []) this.#walkNode(word, place);
        setVariable(place.shell, node.name.value, values ?? [UNKNOWN_VALUE]);
        const surelyRuns = values?.some((value) => !value.includes(UNKNOWN_VALUE));
        this.#walkNode(node.body, surelyRuns ? place : markConditional(place));
        break;
      }
      case "If":
      case "While":
        forEachChild(node, (child) =>
          this.#walkNode(child, child === node.clause ? { ...place, checked: false } : markConditional(place)),
        );
        break;
      case "Case":
      case "Select":
      case "ArithmeticFor":
        walkChildren(markConditional(place));
        break;
      case "Function":
        walkChildren(markConditional(enterSubshell(place)));
        break;
      case "Subshell":
        walkChildren(enterSubshell(place));
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        if (place.depth < MAX_DEPTH)
          walkChildren({ ...enterSubshell(place), checked: false, piped: undefined, depth: place.depth + 1 });
        break;
      default:
        walkChildren(place);
    }
  }

  #walkCommand(node: Command, place: WalkContext): void {
    const { shell } = place;
    const before = this.found.length;
    forEachChild(node, (child) => this.#walkNode(child, place));
    const words = [node.name ?? [], node.args].flat().flatMap((word) => {
      return word.type === "Word" ? expandWord(word, shell.variables) : word.text;
    });
    for (const part of node.name ? node.args : node.prefix) {
      if (part.type !== "Assignment") continue;
      const { name, value, append } = part;
      setVariable(shell, name, value.type === "Word" && !append ? expandWord(value, shell.variables) : [UNKNOWN_VALUE]);
    }
    this.#start(words, node, node.redirects, this.found.slice(before, before + MAX_SUBSTITUTED), place);
  }

  #start(
    words: readonly string[],
    { pos, end }: SyntaxNode,
    redirects: readonly Redirection[],
    substituted: readonly Invocation[],
    place: WalkContext,
  ): void {
    const outputs = listOutputs(redirects, place.shell);
    const text = place.source.slice(pos, end);
    this.#invoke(words, { text, input: findInput(redirects, place), outputs, substituted }, place);
  }

  #invoke(
    [name = "", ...args]: readonly string[],
    written: Pick<Invocation, "text" | "input" | "outputs" | "substituted">,
    place: WalkContext,
  ): void {
    const { shell, reach, checked, elsewhere, piped } = place;
    const program = getBaseName(name).replace(/\.exe$/i, "");
    const invocation = { program, args, folder: shell.folder, elsewhere, reach, checked, piped, ...written };
    this.found.push(invocation);
    applyBuiltin(invocation, shell);
    if (place.depth >= MAX_DEPTH) return;
    for (const wrapped of unwrapCommand(program, args, written.input)) {
      const inner = { ...enterSubshell(wrapped.repeated ? markConditional(place) : place), depth: place.depth + 1 };
      if (wrapped.folder !== undefined) inner.shell.folder = resolveShellPath(wrapped.folder, shell.folder);
      if (wrapped.elsewhere) [inner.elsewhere, inner.shell.folder] = [true, ""];
      const script = wrapped.script?.replaceAll(UNKNOWN_VALUE, () => "$1");
      if (wrapped.words) this.#invoke(wrapped.words, { ...written, outputs: [] }, inner);
      else if (script) this.walkScript(script, inner);
    }
  }
}

/** Lists a wrapper such as `sudo`, and then the command that it runs. A malformed line is parsed as far as possible. */
export function parseInvocations(line: string, { folder, home }: ShellContext = {}): Invocation[] {
  const variables: Variables = new Map([
    ["HOME", [home ?? UNKNOWN_VALUE]],
    ["PWD", [folder || UNKNOWN_VALUE]],
  ]);
  const shell = { folder: folder ?? "", stack: [], variables, mayExit: false };
  const walk = new ScriptWalker(line.length);
  const place = { shell, reach: "always", checked: true, elsewhere: false, piped: undefined, depth: 0 } as const;
  walk.walkScript(line.replaceAll("\r\n", "\n"), place);
  return walk.found;
}

/** `git`'s own options are taken off, so that `program` is its subcommand. */
export function parseGitCommand(invocation: Invocation): Invocation | undefined {
  if (invocation.program !== "git") return undefined;
  const { flags, operands } = parseShellArguments(invocation.args, "C c git-dir work-tree", { inOrder: true });
  const [program = "", ...args] = operands;
  const entered = flags.get("C");
  const folder = entered ? resolveShellPath(entered, invocation.folder) : invocation.folder;
  return { ...invocation, program, args, folder };
}
