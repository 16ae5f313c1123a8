/** The help page, made from the tables that it describes. */

import type { Keymap } from "../../config/default-keys.ts";
import { fit, type Line, toSpan } from "../../model/line.ts";
import { measureText } from "../../model/width.ts";
import { FILTERS } from "../../search/query.ts";
import { GLOBAL_KEYS } from "../keys/global-keys.ts";
import { LIST_KEYS } from "../keys/list-keys.ts";
import { READER_KEYS } from "../keys/reader-keys.ts";
import { OWN_TAB_KEYS } from "../keys/tab-keys.ts";
import { CHECKED, FOLD_SIGNS, MARKS } from "../list/marks.ts";
import { wrap } from "../transcript/wrap.ts";
import { type Binding, formatActionKeys, formatKeys } from "../widgets/bindings.ts";
import { EDITOR_KEYS } from "../widgets/editor.ts";
import { ACCENT, BOLD } from "../widgets/theme.ts";
import { MENU_ACTIONS } from "./actions.ts";

type Section = Readonly<{ title: string; entries: readonly (readonly [term: string, meaning: string])[] }>;

const UNBOUND = "(no key)";
const TERM_CELLS = 26;
const COLUMN_CELLS = 58;

const SEARCH: Section = {
  title: "Search",
  entries: [
    ["login expires", "any words that you remember"],
    ["last week", "sessions from that time first"],
    ['"connection refused"', "this exact phrase"],
    ["!redis", "without this word or filter"],
    ["jwt | oauth", "either word"],
    ["'word", "this word, as typed"],
    ['~"pasted text"', "this text first, then similar text"],
    [String.raw`re:timeout\s+\d+`, "a regular expression"],
    ...Object.entries(FILTERS).map(([key, value]) => [`${key}:`, value] as const),
  ],
};

function buildKeySection(keys: Keymap, title: string, table: readonly Omit<Binding<never>, "run">[]): Section {
  // The spaces inside a pair of keys do not break, so that a line ends only between pairs.
  const listKeys = (binding: (typeof table)[number]) =>
    formatKeys(binding, keys).map((pair) => pair.replaceAll(" ", "\u00a0"));
  return { title, entries: table.map((binding) => [listKeys(binding).join(", ") || UNBOUND, binding.help]) };
}

export function listHelpSections(reading: boolean, keys: Keymap = {}): Section[] {
  const list = buildKeySection(keys, "List", [...LIST_KEYS, ...GLOBAL_KEYS]);
  const reader = buildKeySection(keys, "Reader", READER_KEYS);
  const tabs = buildKeySection(keys, "The other tabs", OWN_TAB_KEYS);
  const actions: Section = {
    title: "Actions",
    entries: MENU_ACTIONS.map(({ name, label }) => [formatActionKeys(name, keys).join(", ") || UNBOUND, label]),
  };
  const signs = [
    CHECKED,
    ...MARKS,
    { sign: `${FOLD_SIGNS.folded} ${FOLD_SIGNS.open}`, meaning: "a thread, folded or unfolded" },
  ];
  const marks: Section = { title: "Marks", entries: signs.map(({ sign, meaning }) => [sign, meaning]) };
  const rest = [buildKeySection(keys, "Editing the query", EDITOR_KEYS), marks];
  return reading ? [reader, tabs, actions, list, SEARCH, ...rest] : [list, SEARCH, actions, reader, tabs, ...rest];
}

function renderSection({ title, entries }: Section, width: number): Line[] {
  const termCells = Math.min(TERM_CELLS, width >> 1, Math.max(...entries.map(([term]) => measureText(term))));
  const lines = entries.flatMap(([term, meaning]) => {
    const left = wrap([toSpan(term, ACCENT)], termCells);
    const right = wrap([toSpan(meaning)], width - termCells - 4);
    return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
      toSpan("  "),
      ...fit(left[row] ?? [], termCells + 2),
      ...(right[row] ?? []),
    ]);
  });
  return [[toSpan(title, BOLD)], ...lines, []];
}

export function renderHelp(keys: Keymap, reading: boolean, width: number): Line[] {
  const count = Math.max(1, Math.min(3, Math.floor(width / COLUMN_CELLS)));
  const cells = Math.floor(width / count);
  const columns = Array.from({ length: count }, (): Line[] => []);
  for (const section of listHelpSections(reading, keys)) {
    const shortest = columns.reduce((best, column) => (column.length < best.length ? column : best));
    shortest.push(...renderSection(section, cells - 1));
  }
  const height = Math.max(...columns.map((column) => column.length)) - 1;
  return Array.from({ length: height }, (_, row) => columns.flatMap((column) => fit(column[row] ?? [], cells)));
}
