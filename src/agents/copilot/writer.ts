/** Writes the file that `copilot sessions import` takes. */
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import type { StartOptions } from "../agent.ts";
import type { Writer } from "../writer.ts";

/** The import refuses a name that is empty, has over 100 characters or holds a double quote. */
function toNameArguments(title: string): string[] {
  const name = shorten(sanitizeLine(title).replaceAll('"', "'"), 100).trim();
  return name ? [`--name=${name}`] : [];
}

function readId(output: string): string {
  const id = /"sessionId":\s*"(\w[\w-]*)"/.exec(output)?.[1];
  if (!id) throw new Error(`Copilot did not import the session. It said: ${output.trim()}`);
  return id;
}

export const createCopilotWriter = (toArguments: (options: StartOptions) => string[]): Writer => ({
  tested: ["1.0.102"],
  write({ title, messages }, { id, cwd, now, prompt }) {
    const header = { type: "session", version: 1, externalId: `ah:${id}`, createdAt: new Date(now), cwd };
    const rows = messages.map(({ role, text, at }, index) => {
      return { type: "message", id: `${index + 1}`, timestamp: new Date(at), role, content: [{ type: "text", text }] };
    });
    return {
      type: "import",
      name: "session.jsonl",
      contents: [header, ...rows].map((row) => `${JSON.stringify(row)}\n`),
      command: (file) => ({ args: ["sessions", "import", "--output", "json", ...toNameArguments(title), file] }),
      readId,
      args: (sessionId) => ["--resume", sessionId, ...toArguments({ prompt })],
    };
  },
});
