/** Drives the reducer and the components by hand, with no terminal and no engine. */
import { stripVTControlCharacters } from "node:util";
import { createElement } from "react";
import { Browser } from "../../components/browser.tsx";
import { InkRenderer } from "../../src/browser/terminal/ink-renderer.ts";
import { NO_SETTINGS } from "../../src/config/settings.ts";
import { reduce } from "../../src/view/reduce.ts";
import { createInitialState, getCurrentRow } from "../../src/view/state.ts";

const NOW = Date.parse("2026-03-01T12:00:00Z");

export const makeRow = (key, { session = {}, ...more } = {}) => ({
  session: {
    ...{ key, id: key, title: `Title ${key}`, agent: "claude", root: "/home/me/.claude", cwd: "/home/me/app" },
    ...{ createdAt: NOW, modifiedAt: NOW, resumable: true, ending: "finished", promptCount: 1, ...session },
  },
  ...{ group: "here", project: "app", inCurrentProject: true, live: null, folderGone: false, currentBranch: null },
  ...{
    folder: "/home/me/app",
    state: "done",
    forks: 0,
    titleRanges: [],
    hit: null,
    missing: [],
    byMeaning: false,
    ...more,
  },
});

export const STATUS = {
  ...{ project: "app", sessions: 3, scanned: true, indexing: null, notice: null },
  ...{ announcement: null, warnings: [], places: [], problems: [], values: { agent: ["claude", "codex"] } },
};

/** A name in angle brackets is a key; all else is typed. */
export const parseInputs = (keys) =>
  [...keys.matchAll(/<([\w+]+)>|./gu)].map(([text, name]) => (name ? { type: "key", name } : { type: "text", text }));

let frame = "";
const ink = new InkRenderer(
  (drawn) => {
    frame = drawn;
  },
  (error) => {
    frame = `crashed: ${error.stack}`;
  },
);

export function openView({ columns = 120, rows = 32, status = STATUS, ...more } = {}) {
  const host = { env: {}, home: "/home/me", cwd: "/home/me/app", platform: "linux" };
  const browserEnv = { context: { host, settings: NO_SETTINGS }, demo: false, tmux: false, pager: true };
  const view = {
    state: createInitialState({ ...browserEnv, ...more }, "", { columns, rows }, NOW),
    effects: [],
    happen(msg) {
      const { state, effects } = reduce(view.state, msg);
      view.state = state;
      view.effects.push(...effects);
    },
    type: (keys) => view.happen({ type: "inputs", inputs: parseInputs(keys) }),
    hear: (message) => view.happen({ type: "engine", message }),
    /** Answers the latest list request. */
    list(found, more = {}) {
      const { request } = view.state;
      const counts = { here: found.length, elsewhere: 0, folded: 0, hidden: 0, searched: 3 };
      const rest = {
        settled: true,
        done: true,
        ranked: request.query.trim() !== "",
        understood: [],
        suggestions: [],
        fault: null,
      };
      view.hear({
        type: "listing",
        listing: { request, rows: found, counts, ...rest, ...more },
      });
    },
    /** Answers the latest page request out of a transcript of replies. */
    page(texts, more = {}) {
      const { request } = view.state.transcript;
      if (!request) return;
      const all = texts.map((text, number) => ({ type: "reply", at: NOW, text, number }));
      const focus = typeof request.around === "number" ? request.around : null;
      const middle = focus ?? all.length - 1;
      const earlier = Math.max(0, middle - 60);
      const steps = all.slice(earlier, middle + 61);
      const overview = { prompts: [{ number: 0, text: texts[0] }], failures: [], edits: [], editedFiles: [] };
      const { session } = getCurrentRow(view.state);
      const about = { links: [], published: { commits: [], pullRequests: [] }, analysis: null, ...more };
      const later = all.length - earlier - steps.length;
      view.hear({
        type: "page",
        page: { request, session, parent: null, steps, earlier, later, focus, needles: [], overview, ...about },
      });
    },
    /** Answers the latest request for a tab. */
    tab(parts) {
      const { request } = view.state.tabs;
      if (request) view.hear({ type: "tab", content: { request, parts } });
    },
    selected: () => getCurrentRow(view.state)?.session.key,
    launched: () => view.effects.flatMap(({ task }) => (task?.type === "launch" ? task.attempt.row.session.key : [])),
    screen() {
      ink.render(createElement(Browser, { state: view.state }), view.state.size.columns);
      return stripVTControlCharacters(frame);
    },
  };
  view.hear({ type: "status", status });
  return view;
}
