/** A line of text under readline's keys. The caret is an offset, and moves by whole characters. */
import type { Keymap } from "../../config/default-keys.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { splitGraphemes } from "../../model/width.ts";
import type { Input } from "../input.ts";
import { type Binding, type Direction, findBinding } from "./bindings.ts";

export type Editor = Readonly<{ text: string; caret: number; killed: string }>;

const WORD = /[\p{L}\p{N}]/u;
const NOT_SPACE = /\S/;

export function toSingleLine(text: string): string {
  return sanitizeText(text).replace(/[\t\n]/g, " ");
}

export function createEditor(text: string, killed = ""): Editor {
  const line = toSingleLine(text);
  return { text: line, caret: line.length, killed };
}

export function insertText(editor: Editor, typed: string): Editor {
  const start = editor.text.slice(0, editor.caret) + toSingleLine(typed);
  return { ...editor, text: start + editor.text.slice(editor.caret), caret: start.length };
}

/** The characters on one side of the caret, nearest first. */
function listCharactersBeside({ text, caret }: Editor, direction: Direction): string[] {
  return direction > 0 ? splitGraphemes(text.slice(caret)) : splitGraphemes(text.slice(0, caret)).reverse();
}

function skipCharacter(editor: Editor, direction: Direction): number {
  return editor.caret + direction * (listCharactersBeside(editor, direction)[0]?.length ?? 0);
}

function skipWord(editor: Editor, direction: Direction, letter: RegExp): number {
  let caret = editor.caret;
  let inWord = false;
  for (const character of listCharactersBeside(editor, direction)) {
    if (letter.test(character)) inWord = true;
    else if (inWord) break;
    caret += direction * character.length;
  }
  return caret;
}

function removeTo(editor: Editor, offset: number): Editor {
  const caret = Math.min(offset, editor.caret);
  return { ...editor, text: editor.text.slice(0, caret) + editor.text.slice(Math.max(offset, editor.caret)), caret };
}

export function deleteCharacter(editor: Editor, direction: Direction): Editor {
  return removeTo(editor, skipCharacter(editor, direction));
}

function killTo(editor: Editor, offset: number): Editor {
  const killed = editor.text.substring(offset, editor.caret);
  return killed === "" ? editor : { ...removeTo(editor, offset), killed };
}

export const EDITOR_KEYS: readonly Binding<Editor>[] = [
  {
    name: "search.right",
    back: "search.left",
    help: "move by a character",
    run: (editor, direction) => ({ ...editor, caret: skipCharacter(editor, direction) }),
  },
  {
    name: "search.word_right",
    back: "search.word_left",
    help: "move by a word",
    run: (editor, direction) => ({ ...editor, caret: skipWord(editor, direction, WORD) }),
  },
  {
    name: "search.end",
    back: "search.start",
    help: "go to the end / start",
    run: (editor, direction) => ({ ...editor, caret: direction > 0 ? editor.text.length : 0 }),
  },
  {
    name: "search.delete",
    back: "search.delete_back",
    help: "delete the next / previous character",
    run: deleteCharacter,
  },
  {
    name: "search.cut_word",
    back: "search.cut_word_back",
    help: "cut the next / previous word",
    run: (editor, direction) => killTo(editor, skipWord(editor, direction, WORD)),
  },
  {
    name: "search.cut_to_space",
    help: "cut back to a space",
    run: (editor) => killTo(editor, skipWord(editor, -1, NOT_SPACE)),
  },
  { name: "search.cut_to_start", help: "cut back to the start", run: (editor) => killTo(editor, 0) },
  { name: "search.paste", help: "paste what was cut", run: (editor) => insertText(editor, editor.killed) },
];

/** Returns the same editor if the input means nothing to it. */
export function applyEditorInput(editor: Editor, input: Input, keys: Keymap): Editor {
  if (input.type === "text") return insertText(editor, input.text);
  if (input.type === "paste") return insertText(editor, input.text.trim());
  const found = findBinding(EDITOR_KEYS, input, keys);
  return found ? found.binding.run(editor, found.direction) : editor;
}
