import { declare } from "../../command/declaration.ts";
import { TABLE_FORMATS } from "../../command/shared-options.ts";
import { FILE_FIELDS, FILE_OPTIONS } from "./options.ts";

export const file = declare(
  {
    name: "file",
    summary: "List the versions of a file that sessions wrote or read, or print one",
    shortSummary: "a file's versions",
    details: [
      "They come from the history of every folder, not from git, and the file need not exist any more. A version that cannot be rebuilt byte for byte is listed as such, and printed only with --inexact.",
    ],
    examples: [
      ["ah file src/cart.ts", "its versions, newest last"],
      ["ah file src/cart.ts@3 --diff", "what the third changed"],
      ["ah file src/cart.ts@3 --out old.ts", "save the third"],
    ],
    options: FILE_OPTIONS,
    fields: FILE_FIELDS,
    formats: TABLE_FORMATS,
  },
  async (values, run) => (await import("./run-file.ts")).runFile(values, run),
);
