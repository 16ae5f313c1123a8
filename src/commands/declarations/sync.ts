import { declare } from "../command.ts";

export const SYNC_OPTIONS = {
  full: { type: "flag", help: "Read every session again, changed or not" },
  watch: { type: "flag", help: "Go on, and take in each change as it is written" },
} as const;

export const sync = declare(
  {
    name: "sync",
    summary: "Bring the index up to date now, and list what could not be read",
    details: ["Every command does this by itself, so it is never required."],
    options: SYNC_OPTIONS,
    formats: [],
  },
  async () => (await import("../sync.ts")).runSync,
);
