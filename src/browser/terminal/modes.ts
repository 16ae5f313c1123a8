type TerminalMode = Readonly<{ on: string; off: string }>;

const set = (mode: number): TerminalMode => ({ on: `\x1b[?${mode}h`, off: `\x1b[?${mode}l` });
const reset = (mode: number): TerminalMode => ({ on: `\x1b[?${mode}l`, off: `\x1b[?${mode}h` });

const ALTERNATE_SCREEN = set(1049);
const NO_WRAPPING = reset(7);
const HIDDEN_CURSOR = reset(25);
const BRACKETED_PASTE = set(2004);

export const BASE_MODES = [ALTERNATE_SCREEN, NO_WRAPPING, HIDDEN_CURSOR, BRACKETED_PASTE];
/** Clicks and the wheel, reported in the SGR form. */
export const MOUSE_MODES = [set(1000), set(1006)];

export function turnOn(modes: readonly TerminalMode[]): string {
  return modes.map((mode) => mode.on).join("");
}

/** Modes are turned off in reverse order, because some terminals keep separate modes for each screen. */
export function turnOff(modes: readonly TerminalMode[]): string {
  return modes.reduce((bytes, mode) => mode.off + bytes, "");
}
