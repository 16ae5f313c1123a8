/** The files that a shell line changes, as far as the line itself names them. */
import { lastName } from "../../model/paths.ts";
import { gitCommand, type Invocation, invocationsOf, type Setting } from "./invocations.ts";
import { argumentsOf, hasFlag, pathOf } from "./words.ts";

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

type Named = readonly [word: string, change: ShellChange];
/** `earlier-folder` is a folder that the line itself shows to be there before the command runs. */
type FindKind = (path: string) => "file" | "folder" | "earlier-folder" | undefined;
/** `findKind` takes a word of the command. */
type Editor = (args: readonly string[], findKind: FindKind) => Named[];

const all = (words: readonly string[], change: ShellChange) => words.map((word): Named => [word, change]);

function operands(change: ShellChange, valued = ""): Editor {
  return (args) => all(argumentsOf(args, valued).operands, change);
}

/** The first operand is the script, unless an option gives it. */
function inPlace(scripts: string, valued: string): Editor {
  return (args) => {
    // What follows -i is a suffix for backups, and on macOS a word of its own.
    const isSuffix = (word: string, i: number) => args[i - 1] === "-i" && /^(\.\w+)?$/.test(word);
    const words = args
      .filter((word, i) => !isSuffix(word, i))
      .map((word) => word.replace(/^(-[a-zE0]*?i)[.~].*/, "$1"));
    const parsed = argumentsOf(words, `${scripts} ${valued}`);
    if (!hasFlag(parsed, "i", "in-place")) return [];
    return all(parsed.operands.slice(hasFlag(parsed, ...scripts.split(" ")) ? 0 : 1), "edit");
  };
}

const hasExtension = (word: string) => /[^./]\.\w+$/.test(word);

/** Whether the one source of `cp` or `mv` goes into the target, as opposed to becoming it. */
function goesInto(source: string, target: string, mayBeFolder: boolean, findKind: FindKind): boolean {
  if (/(^|\/)\.{0,2}$/.test(target) || /[*?]/.test(source)) return true;
  const kind = findKind(target);
  // Where a folder was copied or moved, the target is a folder afterwards either way.
  if (mayBeFolder && !hasExtension(source))
    return kind === "earlier-folder" || findKind(`${target}/${lastName(source)}`) !== undefined;
  if (kind) return kind !== "file";
  // A file keeps its extension, unless it is a template or a backup of the target, or becomes a program.
  const name = lastName(target);
  return (
    hasExtension(source) &&
    !/\.|file$/i.test(name) &&
    !lastName(source).startsWith(`${name}.`) &&
    !/(^|\/)bin\//.test(target)
  );
}

function transfer(moves: boolean): Editor {
  return (args, findKind) => {
    const parsed = argumentsOf(args, "t S target-directory suffix");
    const folder = parsed.flags.get("t") ?? parsed.flags.get("target-directory");
    const sources = folder === undefined ? parsed.operands.slice(0, -1) : parsed.operands;
    const target = folder ?? parsed.operands.at(-1) ?? "";
    const mayBeFolder = moves || hasFlag(parsed, "r", "R", "a", "recursive", "archive");
    const intoFolder =
      folder !== undefined ||
      sources.length > 1 ||
      (!hasFlag(parsed, "T", "no-target-directory") && goesInto(sources[0] ?? "", target, mayBeFolder, findKind));
    const made = sources.map((source) => (intoFolder ? `${target}/${lastName(source)}` : target));
    return [...all(moves ? sources : [], "delete"), ...all(made, "write")];
  };
}

const EDITORS = new Map<string, Editor>(
  Object.entries({
    tee: (args) => all(argumentsOf(args).operands, hasFlag(argumentsOf(args), "a", "append") ? "append" : "write"),
    sed: inPlace("e f expression file", "l"),
    gsed: inPlace("e f expression file", "l"),
    perl: inPlace("e E", "I M m"),
    mv: transfer(true),
    cp: transfer(false),
    rm: operands("delete"),
    unlink: operands("delete"),
    touch: operands("write", "d r t date reference"),
    truncate: operands("edit", "s r size reference"),
  } satisfies Record<string, Editor>),
);

/** A line that contains none of these changes no file, and need not be parsed. */
export const EDIT_HINTS: readonly string[] = [">", ...EDITORS.keys()];

const TO_FILE = />(?!&[\d-]\s|&\d$|\s*\/dev\/null)/;
const NAMES_EDITOR = new RegExp(`\\b(${[...EDITORS.keys()].filter((name) => !name.endsWith("sed")).join("|")})\\b`);

/** A stricter test than the hints, which avoids parsing the many lines with only `2>&1` or `sed -n`. */
function mayEdit(line: string): boolean {
  return TO_FILE.test(line) || NAMES_EDITOR.test(line) || (/sed\b/.test(line) && /-[a-zA-Z]{0,8}i/.test(line));
}

function editsBy(invocation: Invocation, isLast: boolean, findKind: FindKind): ShellEdit[] {
  if (invocation.elsewhere) return [];
  const edit = (path: string | null, change: ShellChange, via: string, despiteFailure: boolean) =>
    path === null || /^\/(dev|proc)\/|\\nul$/i.test(path) ? [] : [{ path, change, via, despiteFailure }];
  const redirected = invocation.outputs.flatMap(({ word, appends }) => {
    const [change, via] = appends ? (["append", ">>"] as const) : (["write", ">"] as const);
    return edit(pathOf(word, invocation.folder), change, via, !isLast || invocation.reach === "always");
  });
  const git = gitCommand(invocation);
  const { program, args, folder } = git ?? invocation;
  const idle = git && hasFlag(argumentsOf(args), "cached", "n", "dry-run");
  const findWordKind = (word: string) => {
    const path = pathOf(word, folder);
    return path === null ? undefined : findKind(path);
  };
  const named = idle ? [] : (EDITORS.get(program)?.(args, findWordKind) ?? []);
  const via = git ? `git ${program}` : program;
  return [...redirected, ...named.flatMap(([word, change]) => edit(pathOf(word, folder), change, via, !isLast))];
}

/** The folders that a command runs in or makes. */
function listFolders({ program, args, folder }: Invocation): (string | null)[] {
  return [folder, ...(program === "mkdir" ? argumentsOf(args, "m").operands.map((word) => pathOf(word, folder)) : [])];
}

/** In the order of the line. A path that depends on a variable or a substitution is left out, never guessed. */
export function shellEdits(line: string, setting: Setting = {}): ShellEdit[] {
  if (!mayEdit(line)) return [];
  const invocations = invocationsOf(line, setting);
  const folders = new Set([setting.home, "/tmp", setting.folder]);
  const findKind: FindKind = (path) => (folders.has(path) ? "earlier-folder" : setting.findKind?.(path));
  return invocations.flatMap((invocation, i) => {
    for (const folder of listFolders(invocation)) folders.add(folder);
    return editsBy(invocation, i === invocations.length - 1, findKind);
  });
}
