import { declare } from "../../command/declaration.ts";
import { EXPORT_OPTIONS } from "./options.ts";

export const exportCommand = declare(
  {
    name: "export",
    summary: "Write a session as one HTML page or Markdown file, to share",
    shortSummary: "a page to share",
    details: [
      "The page loads nothing. Secrets are masked and the home folder becomes ~. Masking can miss a secret, so read the file before you send it.",
      "Without --out, the file is AGENT-ID.html in the current folder. A turn is a prompt and all that follows it, counted from 1.",
    ],
    examples: [
      ["ah export 3f2a --out session.html", "a page with folding tool calls and diffs"],
      ["ah export 3f2a --turns 1 --no-tools --out notes.md", "the first turn's messages, as Markdown"],
    ],
    options: EXPORT_OPTIONS,
    fields: {
      agent: "The session's agent",
      id: "The session's id",
      path: "The file that was written",
      format: "html or markdown",
      first_turn: "The first turn in the file",
      last_turn: "The last turn in the file",
      turns: "How many turns the session has",
    },
    formats: ["json"],
    actsOnSession: () => true,
  },
  async (values, run) => (await import("./run.ts")).runExport(values, run),
);
