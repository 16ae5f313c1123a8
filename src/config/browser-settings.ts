/** The `[browser]` table. Each line of `readBrowserSettings` gives a key its name, type and default. */

export type OptionReader = Readonly<{
  readFlag(key: string, otherwise: boolean): boolean;
  /** The first choice is the default. */
  readChoice<const T extends string>(key: string, choices: readonly [T, ...T[]]): T;
  /** Some of the choices, in the user's order. Null if the key is not set. */
  readChoices<const T extends string>(key: string, choices: readonly T[]): readonly T[] | null;
}>;

export const SORTS = ["best", "newest", "cost", "length"] as const;
const COLUMN_NAMES = ["project", "branch", "agent", "model", "cost", "prompts", "age"] as const;
export type ColumnName = (typeof COLUMN_NAMES)[number];

export function readBrowserSettings(table: OptionReader) {
  return {
    scope: table.readChoice("scope", ["project", "everywhere"]),
    sort: table.readChoice("sort", SORTS),
    group: table.readChoice("group", ["none", "project"]),
    threads: table.readFlag("threads", true),
    columns: table.readChoices("columns", COLUMN_NAMES),
    exact: table.readFlag("exact", false),
    preview: table.readFlag("preview", true),
    mouse: table.readFlag("mouse", true),
    tools: table.readChoice("tool_calls", ["line", "full", "hidden"]),
    thinking: table.readFlag("thinking", false),
    notify: table.readChoice("notify", ["off", "bell", "desktop", "osc9", "osc777", "osc99"]),
  };
}

export type BrowserSettings = Readonly<ReturnType<typeof readBrowserSettings>>;

export const DEFAULT_BROWSER_SETTINGS: BrowserSettings = readBrowserSettings({
  readFlag: (_, otherwise) => otherwise,
  readChoice: (_, [first]) => first,
  readChoices: () => null,
});
