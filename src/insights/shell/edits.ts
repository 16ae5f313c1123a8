/** The files that a shell line changes, as far as the line itself names them. */
import { getBaseName } from "../../model/paths.ts";
import { type Invocation, parseGitCommand, parseInvocations, type ShellContext } from "./invocations.ts";
import { hasFlag, parseShellArguments, resolveShellPath } from "./words.ts";

type ShellChange = "write" | "append" | "edit" | "delete";

export type ShellEdit = Readonly<{
  /** Absolute wherever the folder is known. A glob stays as it was written. */
  path: string;
  change: ShellChange;
  /** The program, or `>` or `>>`. */
  via: string;
  /** It can have happened though the line failed: the failure may be that of a later command. */
  despiteFailure: boolean;
}>;

type WordChange = readonly [word: string, change: ShellChange];
/** `earlier-folder` is a folder that the line itself shows to be there before the command runs. */
type FindKind = (path: string) => "file" | "folder" | "earlier-folder" | undefined;
/** `findKind` takes a word of the command. */
type EditParser = (args: readonly string[], findKind: FindKind) => WordChange[];

const toWordChanges = (words: readonly string[], change: ShellChange) =>
  words.map((word): WordChange => [word, change]);

function createOperandParser(change: ShellChange, valued = ""): EditParser {
  return (args) => toWordChanges(parseShellArguments(args, valued).operands, change);
}

/** The first operand is the script, unless an option gives it. */
function createInPlaceParser(scripts: string, valued: string): EditParser {
  return (args) => {
    // What follows -i is a suffix for backups, and on macOS a word of its own.
    const isSuffix = (word: string, i: number) => args[i - 1] === "-i" && /^(\.\w+)?$/.test(word);
    const words = args
      .filter((word, i) => !isSuffix(word, i))
      .map((word) => word.replace(/^(-[a-zE0]*?i)[.~].*/, "$1"));
    const parsed = parseShellArguments(words, `${scripts} ${valued}`);
    if (!hasFlag(parsed, "i", "in-place")) return [];
    return toWordChanges(parsed.operands.slice(hasFlag(parsed, ...scripts.split(" ")) ? 0 : 1), "edit");
  };
}

const hasExtension = (word: string) => /[^./]\.\w+$/.test(word);

/** Whether the one source of `cp` or `mv` goes into the target, as opposed to becoming it. */
function goesInto(source: string, target: string, mayBeFolder: boolean, findKind: FindKind): boolean {
  if (/(^|\/)\.{0,2}$/.test(target) || /[*?]/.test(source)) return true;
  const kind = findKind(target);
  // Where a folder was copied or moved, the target is a folder afterwards either way.
  if (mayBeFolder && !hasExtension(source))
    return kind === "earlier-folder" || findKind(`${target}/${getBaseName(source)}`) !== undefined;
  if (kind) return kind !== "file";
  // A file keeps its extension, unless it is a template or a backup of the target, or becomes a program.
  const name = getBaseName(target);
  return (
    hasExtension(source) &&
    !/\.|file$/i.test(name) &&
    !getBaseName(source).startsWith(`${name}.`) &&
    !/(^|\/)bin\//.test(target)
  );
}

function createTransferParser(moves: boolean): EditParser {
  return (args, findKind) => {
    const parsed = parseShellArguments(args, "t S target-directory suffix");
    const folder = parsed.flags.get("t") ?? parsed.flags.get("target-directory");
    const sources = folder === undefined ? parsed.operands.slice(0, -1) : parsed.operands;
    const target = folder ?? parsed.operands.at(-1) ?? "";
    const mayBeFolder = moves || hasFlag(parsed, "r", "R", "a", "recursive", "archive");
    const intoFolder =
      folder !== undefined ||
      sources.length > 1 ||
      (!hasFlag(parsed, "T", "no-target-directory") && goesInto(sources[0] ?? "", target, mayBeFolder, findKind));
    const made = sources.map((source) => (intoFolder ? `${target}/${getBaseName(source)}` : target));
    return [...toWordChanges(moves ? sources : [], "delete"), ...toWordChanges(made, "write")];
  };
}

const EDIT_PARSERS = new Map<string, EditParser>(
  Object.entries({
    tee: (args) => {
      const parsed = parseShellArguments(args);
      return toWordChanges(parsed.operands, hasFlag(parsed, "a", "append") ? "append" : "write");
    },
    sed: createInPlaceParser("e f expression file", "l"),
    gsed: createInPlaceParser("e f expression file", "l"),
    perl: createInPlaceParser("e E", "I M m"),
    mv: createTransferParser(true),
    cp: createTransferParser(false),
    rm: createOperandParser("delete"),
    unlink: createOperandParser("delete"),
    touch: createOperandParser("write", "d r t date reference"),
    truncate: createOperandParser("edit", "s r size reference"),
  } satisfies Record<string, EditParser>),
);

/** A line that contains none of these changes no file, and need not be parsed. */
export const EDIT_HINTS: readonly string[] = [">", ...EDIT_PARSERS.keys()];

/** A `>` that ends a line, or a quoted e-mail address as in a commit's trailer, is no redirection. */
const TO_FILE = />(?!&[\d-](?:[\s;|&)]|$)|\s*\/dev\/null|\n|(?<=@[\w.-]{1,64}>)["'](?:\s|$))/;
const NAMES_EDITOR = new RegExp(
  `\\b(${[...EDIT_PARSERS.keys()].filter((name) => !name.endsWith("sed")).join("|")})\\b`,
);

/** A stricter test than the hints, which avoids parsing the many lines with only `2>&1` or `sed -n`. */
function mayEdit(line: string): boolean {
  return TO_FILE.test(line) || NAMES_EDITOR.test(line) || (/sed\b/.test(line) && /-[a-zA-Z]{0,8}i/.test(line));
}

function listInvocationEdits(invocation: Invocation, isLast: boolean, findKind: FindKind): ShellEdit[] {
  if (invocation.elsewhere) return [];
  const edit = (path: string | null, change: ShellChange, via: string, despiteFailure: boolean) =>
    path === null || /^\/(dev|proc)\/|\\nul$/i.test(path) ? [] : [{ path, change, via, despiteFailure }];
  const redirected = invocation.outputs.flatMap(({ word, appends }) => {
    const [change, via] = appends ? (["append", ">>"] as const) : (["write", ">"] as const);
    return edit(resolveShellPath(word, invocation.folder), change, via, !isLast || invocation.reach === "always");
  });
  const git = parseGitCommand(invocation);
  const { program, args, folder } = git ?? invocation;
  const idle = git && hasFlag(parseShellArguments(args), "cached", "n", "dry-run");
  const findWordKind = (word: string) => {
    const path = resolveShellPath(word, folder);
    return path === null ? undefined : findKind(path);
  };
  const named = idle ? [] : (EDIT_PARSERS.get(program)?.(args, findWordKind) ?? []);
  const via = git ? `git ${program}` : program;
  return [
    ...redirected,
    ...named.flatMap(([word, change]) => edit(resolveShellPath(word, folder), change, via, !isLast)),
  ];
}

/** The folders that a command runs in or makes. */
function listFolders({ program, args, folder }: Invocation): (string | null)[] {
  const made = program === "mkdir" ? parseShellArguments(args, "m").operands : [];
  return [folder, ...made.map((word) => resolveShellPath(word, folder))];
}

/** In the order of the line. A path that depends on a variable or a substitution is left out, never guessed. */
export function findShellEdits(line: string, setting: ShellContext = {}): ShellEdit[] {
  if (!mayEdit(line)) return [];
  const invocations = parseInvocations(line, setting);
  const folders = new Set([setting.home, "/tmp", setting.folder]);
  const findKind: FindKind = (path) => (folders.has(path) ? "earlier-folder" : setting.findKind?.(path));
  return invocations.flatMap((invocation, i) => {
    for (const folder of listFolders(invocation)) folders.add(folder);
    return listInvocationEdits(invocation, i === invocations.length - 1, findKind);
  });
}
