import type { Input } from "../../view/input.ts";

/** The bits of xterm's modifier parameter, after subtracting 1. */
const SHIFT = 1;
export const ALT = 2;
const CTRL = 4;
const META = 8;

type KeyNames = Readonly<Record<string, string>>;

const BY_CHARACTER: KeyNames = { "\r": "enter", "\t": "tab", "\x1b": "escape", "\x7f": "backspace" };
const WITH_CTRL: KeyNames = { "\0": "space", "\x1c": "\\", "\x1d": "]", "\x1e": "^", "\x1f": "_" };
const BY_LETTER: KeyNames = {
  ...{ A: "up", B: "down", C: "right", D: "left", H: "home", F: "end" },
  ...{ P: "f1", Q: "f2", R: "f3", S: "f4" },
};
const BY_NUMBER: KeyNames = {
  ...{ 1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end" },
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, at) => [code, `f${at + 1}`])),
};

function createKeyInput(name: string | undefined, held: number): Input | undefined {
  if (name === undefined) return undefined;
  const prefix = (held & CTRL ? "ctrl+" : "") + (held & (ALT | META) ? "alt+" : "") + (held & SHIFT ? "shift+" : "");
  return { type: "key", name: prefix + name };
}

/** Decodes one code point. `held` has the modifiers that were reported separately. */
export function decodeCharacter(character: string, held = 0): Input | undefined {
  const code = character.charCodeAt(0);
  if (character in BY_CHARACTER) return createKeyInput(BY_CHARACTER[character], held);
  if (code >= 1 && code <= 26) return createKeyInput(String.fromCharCode(code + 0x60), held | CTRL);
  if (/\p{Cc}/u.test(character)) return createKeyInput(WITH_CTRL[character], held | CTRL);
  if (held <= SHIFT) return { type: "text", text: character };
  if (character === " ") return createKeyInput("space", held);
  const lower = character.toLowerCase();
  return createKeyInput(lower, lower === character ? held : held | SHIFT);
}

function decodeMouse(parameters: string): Input | undefined {
  const [button = -1, column = 0, row = 0] = parameters.split(";").map(Number);
  const MODIFIERS = 4 | 8 | 16;
  const actions: Record<number, "click" | "wheel-up" | "wheel-down"> = { 0: "click", 64: "wheel-up", 65: "wheel-down" };
  const action = actions[button & ~MODIFIERS];
  return action && column > 0 && row > 0 ? { type: "mouse", action, x: column - 1, y: row - 1 } : undefined;
}

function decodeCodePoint(code: string | undefined, held: number): Input | undefined {
  // Above this range the kitty protocol numbers keys that type nothing.
  return Number(code) < 0xd800 ? decodeCharacter(String.fromCharCode(Number(code)), held) : undefined;
}

/** Decodes `ESC [ parameters final`. Returns undefined for unknown keys and for the terminal's own reports. */
export function decodeCsiSequence(parameters: string, final: string, alsoHeld = 0): Input | undefined {
  if (final === "M" && /^<\d+;\d+;\d+$/.test(parameters)) return decodeMouse(parameters.slice(1));
  if (!/^[\d;]*$/.test(parameters)) return undefined;
  const [first = "", modifiers, third] = parameters.split(";");
  const held = ((Math.max(1, Number(modifiers ?? 1)) - 1) & 15) | alsoHeld;
  // An earlier program may have left one of these two extended key protocols on.
  if (final === "u") return decodeCodePoint(first, held);
  if (final === "~" && first === "27") return decodeCodePoint(third, held);
  if (final === "~") return createKeyInput(BY_NUMBER[first], held);
  if (first !== "" && first !== "1") return undefined;
  if (final === "Z") return createKeyInput("tab", held | SHIFT);
  // rxvt reports Shift with an arrow as a lowercase letter.
  if (/[a-d]/.test(final)) return createKeyInput(BY_LETTER[final.toUpperCase()], held | SHIFT);
  return createKeyInput(BY_LETTER[final], held);
}

/** Decodes `ESC O parameters final`: keys in application mode, and rxvt's Ctrl with an arrow. */
export function decodeSs3Sequence(parameters: string, final: string, alsoHeld = 0): Input | undefined {
  if (final === "M") return createKeyInput("enter", alsoHeld);
  if (/[a-d]/.test(final)) return createKeyInput(BY_LETTER[final.toUpperCase()], alsoHeld | CTRL);
  const modifiers = parameters.split(";").at(-1);
  return final in BY_LETTER ? decodeCsiSequence(`1;${modifiers}`, final, alsoHeld) : undefined;
}

/** Decodes the letter of `ESC [ [ letter`. */
export function decodeConsoleKey(letter: string): Input | undefined {
  return /^[A-E]$/.test(letter) ? createKeyInput(`f${letter.charCodeAt(0) - 0x40}`, 0) : undefined;
}
