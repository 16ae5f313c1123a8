import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_KEYS } from "../../src/config/default-keys.ts";
import { listScreens } from "../../src/config/parse-keys.ts";
import { parseSettings } from "../../src/config/parse-settings.ts";
import { THEME } from "../../src/model/theme.ts";
import { DIALOG_KEYS } from "../../src/view/keys/dialog-keys.ts";
import { GLOBAL_KEYS } from "../../src/view/keys/global-keys.ts";
import { LIST_KEYS } from "../../src/view/keys/list-keys.ts";
import { READER_KEYS } from "../../src/view/keys/reader-keys.ts";
import { TAB_KEYS } from "../../src/view/keys/tab-keys.ts";
import { handlePickerInput } from "../../src/view/picker/keys.ts";
import { openPicker } from "../../src/view/picker/state.ts";
import { TRIAGE_KEYS } from "../../src/view/triage/keys.ts";
import { EDITOR_KEYS } from "../../src/view/widgets/editor.ts";
import { PROJECT } from "../support/home.ts";
import { makeRow, openView, parseInputs } from "../support/view.ts";

const host = { env: {}, home: "/home/me", cwd: "/home/me/app", platform: "linux" };

async function openWith(text, options = {}) {
  const view = openView({ context: { host, settings: await parseSettings(text, ".ahrc", host) }, ...options });
  view.list(["a", "b", "c"].map((key) => makeRow(key)));
  return view;
}

const getHints = (view) => view.screen().split("\n").at(-1);

describe("[keys]", () => {
  test("new keys take the place of the old ones in the list, the search box and the reader", async () => {
    const view = await openWith('[keys]\nlist.down = "F2"\nsearch.cut_to_start = "Alt-U"\nreader.changes = "X"');
    view.type("<down><f2>");
    expect(view.selected()).toBe("b");
    view.type("<tab>2");
    expect(view.state.reader.tab).toBeNull();
    view.type("X");
    expect(view.state.reader.tab).toBe("changes");
    expect(view.screen()).toContain("X Changes");
    view.type("<tab>ab<ctrl+u>c");
    expect(view.state.editor.text).toBe("abc");
    view.type("<alt+u>");
    expect(view.state.editor.text).toBe("");
  });

  test("hints, messages, help and the panel show the keys in force", async () => {
    const keys = 'list.accept = "F5"\nlist.actions = "F6"\nlist.help = []\nactions.pin = ["P", "F2"]\nactions.new = []';
    const view = await openWith(`[keys]\n${keys}`, { columns: 110, rows: 250 });
    expect(getHints(view)).toMatch(/F5 resume.*F6 actions/);
    expect(getHints(view)).not.toContain("help");
    expect(view.screen()).toContain("F5 runs claude");
    view.type("<f6>");
    expect(view.screen()).toMatch(/P +pin \/ unpin +F2/);
    view.type("?");
    expect(view.screen()).toMatch(/F6 P, F2 +pin/);
    expect(view.screen()).toMatch(/\(no key\) +new session/);
  });

  test("a direct key runs an action in the list and the reader, and its letter still types", async () => {
    const view = await openWith('[keys]\nactions.copy_id = "Alt-I"\nactions.mouse = "F2"');
    view.type("<f2>");
    expect(view.state).toMatchObject({ mouse: false, dialog: null });
    view.type("<tab><f2>");
    expect(view.state).toMatchObject({ mouse: true, dialog: null });
    view.type("<tab>i");
    expect(view.state.editor.text).toBe("i");
    view.type("<alt+i>");
    const listCopies = () => view.effects.flatMap(({ task }) => (task?.type === "copy" ? task.text : []));
    expect(listCopies()).toEqual([]);
    view.list([makeRow("c")]);
    expect(listCopies()).toEqual(["c"]);
  });

  test("a dialog's printable keys type into its text box", async () => {
    const view = await openWith('[keys]\ndialog.close = ["Q", "F4"]');
    view.type("<ctrl+x>aQ");
    expect(view.state.dialog.editor.text).toBe("Q");
    expect(getHints(view)).toContain("F4 back");
    view.type("<f4>");
    expect(view.state.dialog).toBeNull();
  });

  test("a picker follows the list's keys", async () => {
    const { keys } = await parseSettings('[keys]\nlist.down = "F2"\nlist.accept = "F3"', ".ahrc", host);
    const items = ["a", "b", "c"].map((text) => [[{ text }]]);
    const picker = openPicker({ noun: "file", verb: "show", items, note: "" }, { columns: 80, rows: 24 }, keys);
    const moved = parseInputs("<down><enter><f2>").reduce(handlePickerInput, picker);
    expect([moved.index, moved.effect]).toEqual([1, undefined]);
    expect(handlePickerInput(moved, { type: "key", name: "f3" }).effect).toBe("pick");
  });
});

test("[browser] sets what the browser starts with", async () => {
  const flags = "exact = true\npreview = false\nmouse = false\nthinking = true";
  const view = await openWith(`[browser]\nscope = "everywhere"\nsort = "Newest"\ntool_calls = "full"\n${flags}`);
  expect(view.state).toMatchObject({ preview: false, mouse: false, thinking: true, tools: "full" });
  expect(view.state.request).toMatchObject({ scope: "everywhere", sort: "newest", exact: true });
});

describe("the defaults", () => {
  const listNames = (table) => table.flatMap(({ name, back }) => (back ? [name, back] : [name]));

  test("every action is in a key table, and every binding has an action's name", () => {
    const tables = [
      GLOBAL_KEYS,
      LIST_KEYS,
      EDITOR_KEYS,
      READER_KEYS,
      TAB_KEYS,
      TRIAGE_KEYS,
      Object.values(DIALOG_KEYS),
    ];
    expect([...new Set(listNames(tables.flat(2)))].sort()).toEqual(Object.keys(DEFAULT_KEYS).sort());
  });

  test("only the keys that take turns have two meanings on a screen", () => {
    const uses = Object.entries(DEFAULT_KEYS).flatMap(([name, keys]) =>
      keys.flatMap((key) => listScreens(name, key).map((screen) => `${key} in the ${screen}`)),
    );
    expect(uses.filter((use, index) => uses.indexOf(use) < index)).toEqual(["ctrl+d in the list", "tab in the prompt"]);
  });

  test("the theme keeps to the terminal's colours that show on light and dark", () => {
    for (const [name, { role, color = "red", background }] of Object.entries(THEME)) {
      expect({ role, background }).toEqual({ role: name });
      expect(["red", "green", "yellow", "blue", "magenta", "cyan"]).toContain(color);
    }
  });
});

describe("the code of the view", () => {
  const lines = ["src/view", "src/browser", "src/cli/interactive", "components"].flatMap((folder) =>
    readdirSync(join(PROJECT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.tsx?$/.test(name) && !/^terminal\b|bindings\.ts$/.test(name))
      .flatMap((name) =>
        readFileSync(join(PROJECT, folder, name), "utf8")
          .replace(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, "")
          .split("\n")
          .map((text) => `${folder}/${name}: ${text}`),
      ),
  );

  test.each([
    { name: "colour", pattern: /["'](bright-)?(black|red|green|yellow|blue|magenta|cyan|white|gray)["']/ },
    {
      name: "key label",
      pattern:
        /["`][^"`]*(\b(Enter|Esc|F\d+|Ctrl-\w|Alt-\w|Shift-\w+)\b|\^[A-Z]\b|\b[Pp]ress [^$\s]\s|\([^$\s] [a-z]+s\))/,
    },
    { name: "key", pattern: /"((ctrl|alt|shift)\+\w+|enter|backspace)"|name(:| ===) "escape"/ },
  ])("has no literal $name, which settings could not change", ({ pattern }) => {
    expect(lines.filter((line) => pattern.test(line))).toEqual([]);
  });
});
