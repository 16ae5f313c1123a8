/** How a command behaves under `-i`: what a row shows, how it is previewed and what picking it does. */
import type { Options } from "./options.ts";

export type PickerSpec = Readonly<{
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

export const PICKER_FIELDS = {
  interactive_display: { type: "list", value: "FIELDS", help: "Show these fields in the list" },
} as const satisfies Options;

export const SESSION_PICKER = {
  noun: "session",
  shows: ["agent", "project", "modified_at", "title"],
  showsOption: "interactive_display",
  previews: "transcript",
  options: PICKER_FIELDS,
} as const;

export const PRINTS_PATH = { verb: "print path", yields: { prints: "path" }, refuses: ["json", "table", "csv"] };
