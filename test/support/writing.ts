import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isTurnPrompt } from "../../src/model/event.ts";
import { readRoot } from "./recording.ts";

export const NOW = Date.parse("2026-06-01T12:00:00Z");

/** Runs the writer of an agent that takes one new file, in a `makeHome()`, and reads each new session back. */
export async function openWriter(agent, home) {
  const writer = await agent.writer();
  const [root] = agent.roots(home.host);
  const getDestination = (more) => ({
    ...{ root, cwd: "/work/new", id: randomUUID(), now: NOW, version: "1.2.3", host: home.host },
    ...more,
  });
  function save({ path, contents, args }) {
    const text = [...contents].join("");
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    const rows = text.trimEnd().split("\n");
    const read = readRoot(agent, root).find(({ source }) => source.path === path);
    return { ...read, path, args, rows: rows.map((row) => JSON.parse(row)), text };
  }
  return {
    write: (conversation, more = {}) => save(writer.write(conversation, getDestination(more))),
    /** Forks at the end of the turn with this prompt. */
    fork(id, promptText, more = {}) {
      const { known, source, entries } = readRoot(agent, root).find((each) => each.known.id === id);
      const prompts = entries.filter(isTurnPrompt);
      const index = prompts.findIndex(({ text }) => text === promptText);
      const session = {
        agent: agent.id,
        id,
        root,
        path: source.path,
        title: known.title ?? "Untitled",
        resumable: true,
      };
      const turn = { number: index + 1, prompt: prompts[index], next: prompts[index + 1] };
      return save(writer.forkAt(session, turn, getDestination(more)));
    },
  };
}

export const toConversation = (texts, title = "A title") => ({
  title,
  messages: texts.map((text, i) => ({ role: i % 2 ? "assistant" : "user", text, at: NOW - texts.length + i })),
});

/** The entries that are not rewound, each as its text, its command or its kind. */
export const listKept = ({ entries }) =>
  entries.filter(({ rewound }) => !rewound).map((entry) => entry.command ?? entry.text ?? entry.notice);
