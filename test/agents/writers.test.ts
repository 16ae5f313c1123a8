import { randomUUID } from "node:crypto";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { deliverSession } from "../../src/features/resume/deliver.ts";
import { COPY_PROMPT, formatCopyReply } from "../../src/insights/copy-marker.ts";
import { importIntoCopilot, importIntoOpencode } from "../support/agent-imports.js";
import { makeHome } from "../support/home.ts";
import { readRoot, readSource } from "../support/recording.ts";
import { NOW, toConversation } from "../support/writing.ts";

const writers = await Promise.all(AGENTS.map(async (agent) => ({ agent, writer: await agent.writer?.() })));
const TARGETS = writers.flatMap(
  ({ agent, writer }) => writer?.tested.map((version) => ({ agent, writer, version })) ?? [],
);

/** Text to which some reader gives a meaning in its agent's own sessions. */
const MARKUP = [
  ...["/help", "?", "!ls", "@file", "# AGENTS.md instructions for /p", "\n", "\n\n", "```", '"', "\\", "\t", "😀"],
  ...["<system-reminder>x</system-reminder>", "<command-name>/clear</command-name>", "<environment_context>"],
  ...["<proposed_plan>\nplan\n</proposed_plan>", "<oai-mem-citation>x</oai-mem-citation>", "<session_context>"],
  ...["[Request interrupted by user]", "API Error: 500", "No response requested.", "[external_agent_tool_call: Bash]"],
  ...["This session is being continued from a previous conversation", "--- Content from referenced files ---"],
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...MARKUP), fc.string({ unit: "grapheme" })), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join("").trim())
  .filter((joined) => joined !== "");

/** Does the agent's part, and reads the result. An agent that starts on a file copies its records unchanged. */
async function readBack(agent, route, { root, cwd, host }, home) {
  const contents = [...route.contents].join("");
  if (route.type === "start") {
    const path = home.write(join(randomUUID(), route.name), contents);
    return readSource(agent, { key: path, path, fingerprint: "", size: contents.length, modifiedAt: NOW });
  }
  if (route.type === "file") await deliverSession({ ...route, contents }, { program: "", cwd, env: {} }, host);
  else if (agent.id === "copilot") importIntoCopilot(root, contents, route.command("FILE").args);
  else importIntoOpencode(join(root, "opencode.db"), contents, cwd);
  return readRoot(agent, root, host)[0];
}

test.each(TARGETS)(
  "$agent.id $version reads back every message, and the origin",
  async ({ agent, writer, version }) => {
    const home = makeHome();
    const closing = [COPY_PROMPT, formatCopyReply({ from: ["other:1"], title: "A <b> title", folders: ["/work/old"] })];
    const property = fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 6 }), async (turns) => {
      const conversation = toConversation([...turns.flat(), ...closing]);
      const to = {
        root: home.folder(randomUUID()),
        cwd: "/work/new",
        id: randomUUID(),
        now: NOW,
        version,
        host: home.host,
      };
      const { entries, links, folders, skipped } = await readBack(agent, writer.write(conversation, to), to, home);
      expect(entries.map(({ type, text, inherited }) => [type, text, inherited])).toEqual(
        conversation.messages.map(({ role, text }) => [role === "user" ? "prompt" : "reply", text, true]),
      );
      expect(links).toContainEqual({ kind: "copy", value: "other:1" });
      expect([folders.has("/work/old"), skipped]).toEqual([true, 0]);
    });
    await fc.assert(property, { seed: 20, numRuns: 40 });
  },
);
