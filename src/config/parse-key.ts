import { findNearestName } from "../model/nearest.ts";
import { formatKey } from "./key-spelling.ts";

/** A terminal sends these with any modifiers. */
const SPECIAL_KEYS = [
  ...["up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete"],
  ...Array.from({ length: 12 }, (_, index) => `f${index + 1}`),
];
const NAMED_KEYS = [...SPECIAL_KEYS, "enter", "tab", "escape", "backspace", "space"];

const ALIASES = new Map(
  Object.entries({
    ...{ return: "enter", ret: "enter", cr: "enter", esc: "escape", spc: "space", " ": "space" },
    ...{ bs: "backspace", bksp: "backspace", bspace: "backspace", del: "delete", ins: "insert" },
    ...{ pgup: "pageup", pgdn: "pagedown", pgdown: "pagedown", "↑": "up", "↓": "down", "←": "left", "→": "right" },
  }),
);

/** A terminal sends the same bytes for each pair. */
const SAME_WITH_CTRL = new Map(Object.entries({ i: "tab", m: "enter", "[": "escape", "?": "backspace" }));
const CTRL_ALIASES = new Map(Object.entries({ "@": "space", "/": "_" }));

const MODIFIERS = {
  ctrl: /^(?:(?:control|ctrl|ctl|c)[-+ ]|\^|⌃)(?=.)/i,
  alt: /^(?:(?:alt|meta|option|opt|a|m)[-+ ]|⌥)(?=.)/i,
  shift: /^(?:(?:shift|s)[-+ ]|⇧)(?=.)/i,
};

function splitModifiers(text: string, held: readonly string[] = []): { base: string; held: readonly string[] } {
  const found = Object.entries(MODIFIERS).find(([, pattern]) => pattern.test(text));
  return found ? splitModifiers(text.replace(found[1], ""), [...held, found[0]]) : { base: text, held };
}

function joinKey(held: readonly string[], base: string): string {
  return [...Object.keys(MODIFIERS).filter((modifier) => held.includes(modifier)), base].join("+");
}

function isSentByTerminals(held: readonly string[], base: string): boolean {
  if (SPECIAL_KEYS.includes(base)) return true;
  if (held.includes("ctrl")) return !held.includes("shift") && /^([a-z\\\]^_]|space)$/.test(base);
  if (held.includes("shift")) return base === "tab" || (base !== base.toUpperCase() && !NAMED_KEYS.includes(base));
  return base !== "escape" || held.length === 0;
}

/** Reads `Ctrl-T`, `ctrl+t`, `^T`, `C-t` or `<C-t>`. A letter's case counts only where it has no modifier. */
export function parseKey(text: string): { key: string } | { problem: string } {
  const { base: typed, held } = splitModifiers((text.trim() || text).replace(/^<(.+)>$/, "$1"));
  const isCharacter = /^\P{C}$/u.test(typed);
  const word = isCharacter ? typed.toLowerCase() : typed.toLowerCase().replace(/[-_ ]/g, "");
  const base = ALIASES.get(word) ?? word;
  if (!isCharacter && !NAMED_KEYS.includes(base)) return { problem: `which is not a key.${suggestKey(typed, held)}` };
  if (held.length === 0) return { key: NAMED_KEYS.includes(base) ? base : typed };
  const same = held.includes("ctrl") && !held.includes("shift") && SAME_WITH_CTRL.get(base);
  if (same) return { key: joinKey(held.includes("alt") ? ["alt"] : [], same) };
  const sent = (held.includes("ctrl") && CTRL_ALIASES.get(base)) || base;
  if (!isSentByTerminals(held, sent)) return { problem: "which terminals do not send as a key of its own." };
  const isCapital = !NAMED_KEYS.includes(sent) && held.every((modifier) => modifier === "shift");
  return { key: isCapital ? sent.toUpperCase() : joinKey(held, sent) };
}

function suggestKey(typed: string, held: readonly string[]): string {
  const [, first = "", rest = ""] = /^(\w+)[-+ ](.+)$/.exec(typed) ?? [];
  const modifier = first && findNearestName(first, Object.keys(MODIFIERS));
  const name = modifier ? rest : typed.length > 2 ? findNearestName(typed, NAMED_KEYS) : undefined;
  const parsed = name === undefined ? null : parseKey(joinKey(modifier ? [...held, modifier] : held, name));
  if (parsed && "key" in parsed) return ` Did you mean ${formatKey(parsed.key)}?`;
  return ' Write one as in "Ctrl-T", "Alt-X", "F2" or "PgDn".';
}
