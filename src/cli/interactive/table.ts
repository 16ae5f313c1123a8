/** For each command that has `-i`: what a row shows, what it previews and what picking it leads to. */
import type { Command } from "../../command/declare.ts";
import type { Options } from "../../command/options.ts";

export type Picker = Readonly<{
  /** What a row is, and what Enter does with it. */
  noun: string;
  verb: string;
  /** The command that gives the rows, if not the command itself. */
  listedBy?: string;
  /** The fields of a row, and the option that names others. */
  shows: readonly string[];
  showsOption?: "interactive_display" | "fields";
  previews: "transcript" | "context" | "sessions" | "file";
  /** The field to print, or the command to run on the row's session. */
  yields: Readonly<{ prints: string } | { runs: string }>;
  /** Options that make no sense with `-i`. */
  refuses: readonly string[];
  options?: Options;
}>;

const DISPLAY = {
  interactive_display: { type: "list", value: "FIELDS", help: "Show these fields in the list" },
} as const satisfies Options;

const SESSIONS = {
  noun: "session",
  shows: ["agent", "project", "modified_at", "title"],
  showsOption: "interactive_display",
  previews: "transcript",
  options: DISPLAY,
} as const;

const LISTED = { verb: "print path", yields: { prints: "path" }, refuses: ["json", "table", "csv"] } as const;

export const PICKERS: Readonly<Record<string, Picker>> = {
  log: { ...SESSIONS, ...LISTED },
  find: { ...SESSIONS, ...LISTED, shows: [...SESSIONS.shows, "snippet"] },
  show: { ...SESSIONS, listedBy: "log", verb: "show", yields: { runs: "show" }, refuses: ["at", "context"] },
  resume: {
    ...SESSIONS,
    listedBy: "log",
    showsOption: "fields",
    verb: "resume",
    yields: { runs: "resume" },
    refuses: [],
    options: {
      fields: { ...DISPLAY.interactive_display, short: "o" },
      ltsv: { type: "flag", help: "Show each field in the list as label:value" },
    },
  },
  search: {
    noun: "passage",
    verb: "show",
    shows: ["agent", "project", "modified_at", "kind", "snippet"],
    previews: "context",
    yields: { runs: "show" },
    refuses: ["json", "tsv", "csv"],
  },
  project: {
    ...LISTED,
    noun: "project",
    verb: "print folder",
    shows: ["cwd", "project", "session_count", "last_modified_at"],
    showsOption: "fields",
    previews: "sessions",
    yields: { prints: "cwd" },
  },
  memory: {
    ...LISTED,
    noun: "file",
    shows: ["agent", "project", "type", "name", "modified_at", "description"],
    showsOption: "fields",
    previews: "file",
  },
};

/** Starts the command line by which an outside selector asks for a preview. */
export const PREVIEW_FLAG = "--preview-row";

export function pickingOptions({ name }: Pick<Command, "name">): Options {
  const picker = PICKERS[name];
  if (!picker) return {};
  const { noun, yields, options } = picker;
  const outcome = "prints" in yields ? `print its ${yields.prints}` : `${yields.runs} it`;
  return {
    interactive: { type: "flag", short: "i", help: `Pick a ${noun} from a list, and ${outcome}` },
    selector: { type: "text", short: "s", value: "CMD", help: "Pick with this program, such as fzf (AH_SELECTOR)" },
    no_preview: { type: "flag", help: "Show no preview" },
    ...options,
  };
}
