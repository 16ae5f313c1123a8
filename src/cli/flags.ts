/** The options that belong to the command line itself: how a result is shown, not what it is. */

import type { Declaration, OutputFormat } from "../command/declaration.ts";
import type { Option, Options } from "../command/options.ts";
import { MATCHING, REDACTION, SCOPE } from "../command/shared-options.ts";
import { REMOTE } from "../history/remote-names.ts";

const FORMATS: Readonly<Record<OutputFormat, Option>> = {
  table: { type: "flag", help: "A table with a heading" },
  tsv: { type: "flag", help: "Tab-separated values (the default in a pipe)" },
  ltsv: { type: "flag", help: "Tab-separated label:value pairs" },
  csv: { type: "flag", help: "Comma-separated values with a heading, for spreadsheets" },
  json: { type: "flag", help: "One JSON object on each line" },
  md: { type: "flag", help: "Markdown" },
  pretty: { type: "flag", help: "Plain text, in colour on a terminal (the default)" },
};

export const COMMON = {
  color: { type: "flag", help: "Use colour even in a pipe" },
  no_color: { type: "flag", help: "Use no colour" },
  no_pager: { type: "flag", help: "Use no pager" },
  debug: { type: "flag", help: "Print what was scanned, and how long it took, on standard error" },
  help: { type: "flag", short: "h", help: "Show help" },
  version: { type: "flag", short: "V", help: "Show the version" },
} as const satisfies Options;

/** The options of `ah` without a command. */
export const BROWSER = {
  words: { type: "words", place: "argument", value: "WORDS", help: "What to look for" },
  demo: { type: "flag", help: "Browse a made-up history" },
  print: { type: "flag", help: "Browse even in a pipe, and have Enter print the command and run nothing" },
  ...REDACTION,
  ...REMOTE,
} as const satisfies Options;

const PICKING = {
  interactive: { type: "flag", short: "i", help: "Pick a row from a list" },
  selector: { type: "text", short: "s", value: "CMD", help: "Pick with this program, such as fzf (AH_SELECTOR)" },
  no_preview: { type: "flag", help: "Show no preview" },
} as const satisfies Options;

/** Starts the command line by which an outside selector asks for a preview. */
export const PREVIEW_FLAG = "--preview-row";

export function getPickerOptions({ picker }: Declaration): Options {
  if (!picker) return {};
  const { noun, yields, options } = picker;
  const outcome = "prints" in yields ? `print its ${yields.prints}` : `${yields.runs} it`;
  const help = `Pick a ${noun} from a list, and ${outcome}`;
  return { ...PICKING, interactive: { ...PICKING.interactive, help }, ...options };
}

/** Scripts and aliases pass these to any command, so a command that does not use them still accepts them. */
export const GLOBAL: Options = { ...SCOPE, ...MATCHING, ...REMOTE, ...PICKING };

/** How a command's result is shown. */
export function getDisplayOptions({ formats, displayOptions: own }: Declaration): Options {
  return { ...Object.fromEntries(formats.map((format) => [format, FORMATS[format]])), ...own };
}

/** The server's output is the protocol, which takes no colour. */
export function getCommonOptions({ name }: Declaration): Options {
  const { color: _, ...plain } = COMMON;
  return name === "mcp" ? plain : COMMON;
}

export function getAllOptions(command: Declaration | null): Options {
  if (!command) return { ...BROWSER, ...COMMON };
  const shown = { ...getDisplayOptions(command), ...getPickerOptions(command), ...getCommonOptions(command) };
  return { ...command.options, ...shown };
}
