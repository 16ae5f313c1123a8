/** A line of text under readline's keys. The caret is an offset, and moves by whole characters. */
import { safeText } from "../../model/safe-text.ts";
import { graphemes } from "../../model/width.ts";
import type { Input } from "../input.ts";
import { type Binding, type Direction, lookUp } from "./bindings.ts";

export type Editor = Readonly<{ text: string; caret: number; killed: string }>;

const WORD = /[\p{L}\p{N}]/u;
const NOT_SPACE = /\S/;

function typable(text: string): string {
  return safeText(text).replace(/[\t\n]/g, " ");
}

export function editorOf(text: string, killed = ""): Editor {
  const line = typable(text);
  return { text: line, caret: line.length, killed };
}

export function insert(editor: Editor, typed: string): Editor {
  const start = editor.text.slice(0, editor.caret) + typable(typed);
  return { ...editor, text: start + editor.text.slice(editor.caret), caret: start.length };
}

/** The characters on one side of the caret, nearest first. */
function beside({ text, caret }: Editor, direction: Direction): string[] {
  return direction > 0 ? graphemes(text.slice(caret)) : graphemes(text.slice(0, caret)).reverse();
}

function pastCharacter(editor: Editor, direction: Direction): number {
  return editor.caret + direction * (beside(editor, direction)[0]?.length ?? 0);
}

function pastWord(editor: Editor, direction: Direction, letter: RegExp): number {
  let caret = editor.caret;
  let inWord = false;
  for (const character of beside(editor, direction)) {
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

function killTo(editor: Editor, offset: number): Editor {
  const killed = editor.text.substring(offset, editor.caret);
  return killed === "" ? editor : { ...removeTo(editor, offset), killed };
}

export const EDITOR_KEYS: readonly Binding<Editor>[] = [
  {
    keys: ["right", "ctrl+f"],
    back: ["left", "ctrl+b"],
    help: "move by a character",
    run: (editor, direction) => ({ ...editor, caret: pastCharacter(editor, direction) }),
  },
  {
    keys: ["alt+f", "ctrl+right", "alt+right"],
    back: ["alt+b", "ctrl+left", "alt+left"],
    help: "move by a word",
    run: (editor, direction) => ({ ...editor, caret: pastWord(editor, direction, WORD) }),
  },
  {
    keys: ["end", "ctrl+e"],
    back: ["home", "ctrl+a"],
    help: "go to the end / start",
    run: (editor, direction) => ({ ...editor, caret: direction > 0 ? editor.text.length : 0 }),
  },
  {
    keys: ["delete", "ctrl+d"],
    back: ["backspace", "ctrl+h"],
    help: "delete the next / previous character",
    run: (editor, direction) => removeTo(editor, pastCharacter(editor, direction)),
  },
  {
    keys: ["alt+d"],
    back: ["alt+backspace"],
    help: "cut the next / previous word",
    run: (editor, direction) => killTo(editor, pastWord(editor, direction, WORD)),
  },
  { keys: ["ctrl+w"], help: "cut back to a space", run: (editor) => killTo(editor, pastWord(editor, -1, NOT_SPACE)) },
  { keys: ["ctrl+u"], help: "cut back to the start", run: (editor) => killTo(editor, 0) },
  { keys: ["ctrl+y"], help: "paste what was cut", run: (editor) => insert(editor, editor.killed) },
];

/** Returns the same editor if the input means nothing to it. */
export function edit(editor: Editor, input: Input): Editor {
  if (input.type === "text") return insert(editor, input.text);
  if (input.type === "paste") return insert(editor, input.text.trim());
  const found = lookUp(EDITOR_KEYS, input);
  return found ? found.binding.run(editor, found.direction) : editor;
}
