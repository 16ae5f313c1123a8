/** The tools that find and list. */

import type { Row } from "../command/result.ts";
import { listAgents } from "../features/doctor/list-agents.ts";
import { memory } from "../features/memory/memory.ts";
import { agent } from "../features/sessions/agent.ts";
import { find, USUAL_MAX_RESULTS } from "../features/sessions/find.ts";
import { log } from "../features/sessions/log.ts";
import { project } from "../features/sessions/project.ts";
import { search, USUAL_MAX_MATCHES } from "../features/sessions/search.ts";
import type { Draft } from "./answer.ts";
import { MOST_CHARS, sizeOf, takeRows, USUAL_CHARS } from "./bounds.ts";
import type { Call } from "./call.ts";
import {
  count,
  FILTERS,
  type Limit,
  listed,
  MAX_CHARS,
  mapDraft,
  ORDER,
  oneMore,
  PLACE_AND_TIME,
  roomIn,
  type Spec,
  scopeOf,
} from "./spec.ts";

const SESSIONS: Limit = ["max_results", 50];
const HITS: Limit = ["max_matches", USUAL_MAX_MATCHES];
const RANKED: Limit = ["max_results", USUAL_MAX_RESULTS / 2];

const fieldsOf = ({ fields = {} }: Spec["command"]) => ({
  fields: { type: "list", help: `Of ${Object.keys(fields).filter((name) => name !== "remote")}` } as const,
});

/** From the first body that does not fit, bodies are null. */
function dropBodies(rows: readonly Row[], room: number): Row[] {
  let left = room;
  return rows.map((row) => {
    if (typeof row.body !== "string") return row;
    left -= row.body.length;
    return left < 0 ? { ...row, body: null } : row;
  });
}

function fitFiles(rows: readonly Row[], room: number): Row[] {
  const bare = dropBodies(rows, 0);
  const left = room - sizeOf(bare);
  return left < 0 ? takeRows(bare, room) : dropBodies(rows, left);
}

/** Bodies are left out before any file is. `max_chars` counts only the bodies. */
async function memoryFiles(call: Call): Promise<Draft> {
  const result = await call.rows();
  const rows: Row[] = [];
  for await (const row of result.rows) rows.push(row);
  const room = roomIn(call, USUAL_CHARS);
  const { items } = await call.take({ ...result, rows: dropBodies(rows, room) }, rows.length, 2 * MOST_CHARS);
  const isSized = call.count("max_chars") !== undefined;
  const cutTo = (room: number) => {
    const shown = isSized ? takeRows(items, 2 * MOST_CHARS) : fitFiles(items, room);
    const dropped = shown.filter(({ body }, at) => body === null && typeof rows[at]?.body === "string").length;
    const cut =
      shown.length < rows.length
        ? `Showing ${shown.length} of ${rows.length}. Narrow the filters, or give max_chars.`
        : dropped > 0 &&
          `The last ${dropped} have no body. Read those files, raise max_chars, or narrow with query or type.`;
    return { head: { scope: scopeOf(call), truncated: false }, list: ["memory", shown] as const, cut };
  };
  return { room, cutTo };
}

export const LISTING_TOOLS: readonly Spec[] = [
  {
    command: find,
    description:
      "Start here to recall earlier work of any coding agent. Ranks sessions of every folder by words, each with its best passage. To read on, give show its hit_path and position.",
    takes: ["exact", "loose", "fields", "snippet_length", ...FILTERS],
    own: {
      words: {
        type: "words",
        help: 'Any that you remember. Strict: "a phrase", !not, a | b, edited:FILE, cmd:TEXT, branch:NAME',
      },
      max_results: count(RANKED[1]),
    },
    required: ["words"],
    async answer(call) {
      const { words, all, dir, here } = call.values;
      const narrowed = all === false && dir === undefined && !here;
      // The command takes one word with spaces in it for a phrase, as a shell would have meant it.
      const apart = Array.isArray(words) ? (words.join(" ").match(/(?:"[^"]*"|\S)+/g) ?? []) : [];
      const max_results = call.count("max_results") ?? RANKED[1];
      const rows = await call.rows({ words: apart, max_results, ...(narrowed ? { dir: "." } : {}) });
      const total = rows.total ?? 0;
      const draft = await listed(call, "sessions", rows, { scope: scopeOf(call, !narrowed), total }, RANKED);
      const more = max_results > 0 && total > max_results;
      return mapDraft(draft, (answer) => ({
        ...answer,
        cut: answer.cut || (more && `Showing the best ${max_results} of ${total} or more. Raise max_results.`),
      }));
    },
  },
  {
    command: log,
    description: "List sessions, newest first, in the server's folder unless all or dir is given.",
    takes: ["query", "prompt_only", "raw_search", "sort", "transcript_limit", "title_limit", ...FILTERS],
    own: { ...fieldsOf(log), ...ORDER, max_results: count(SESSIONS[1]) },
    async answer(call) {
      const rows = await call.rows();
      return listed(call, "sessions", rows, { scope: scopeOf(call), total: rows.total ?? 0 }, SESSIONS);
    },
  },
  {
    command: search,
    description:
      "Every passage that matches a regular expression, tool calls and output included, in the server's folder unless all or dir is given. To read on, give show its path and position.",
    takes: ["pattern", "kind", "prompt_only", "max_matches", "snippet_length", ...FILTERS],
    required: ["pattern"],
    answer: async (call) =>
      listed(call, "hits", await call.rows({ max_matches: oneMore(call, HITS) }), { scope: scopeOf(call) }, HITS),
  },
  {
    command: project,
    description: "List the folders that have sessions: all of them, unless dir is given.",
    takes: ["sort", ...FILTERS],
    own: { ...fieldsOf(project), ...ORDER, ...MAX_CHARS },
    answer: async (call) => listed(call, "projects", await call.rows(), { scope: scopeOf(call, true) }),
  },
  {
    command: memory,
    description: "List the agents' instruction, rule and memory files. The field body gives their text.",
    takes: ["type", "query", "sort", ...PLACE_AND_TIME],
    own: { ...fieldsOf(memory), ...ORDER, ...MAX_CHARS },
    ignores: () => ["limit"],
    answer: memoryFiles,
  },
  {
    command: agent,
    description: "Count each agent's sessions.",
    takes: FILTERS,
    answer: async (call) => listed(call, "agents", await call.rows(), { scope: scopeOf(call) }),
  },
  {
    command: listAgents,
    description: "List the agents that can be read, and what is supported for each.",
    takes: [],
    answer: async (call) => listed(call, "agents", { ...(await call.rows()), named: ["disabled"] }, {}),
  },
];
