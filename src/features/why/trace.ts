/** Resolves the target of `ah why`, and finds the sessions behind it. */

import type { CommandContext } from "../../command/command-context.ts";
import { createScopeFilter, type Scope } from "../../history/scope.ts";
import { asList } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { resolvePosition } from "../../search/position.ts";
import { Repository } from "../../system/git.ts";
import type { Commit } from "../../system/git-output.ts";
import { find } from "../sessions/find.ts";
import { Checkouts } from "./checkouts.ts";
import { findClues } from "./evidence.ts";
import { resolveFileTarget, type WhyTarget } from "./file-target.ts";
import { buildWhyFindings } from "./findings.ts";
import { type ChangeOrigin, createCommitOrigin } from "./origins.ts";

type WhyRequest = Readonly<{ words: readonly string[]; maxCommits: number; maxSessions: number; scope: Scope }>;

const LIKE_COMMIT = /^(?:[0-9a-f]{7,64}|HEAD|@)(?:$|[~^@])/;

/** One argument with spaces in it is a topic, and not a phrase. */
const splitWords = (words: readonly string[]) =>
  words.length === 1 ? (words[0]?.match(/(?:"[^"]*"|\S)+/g) ?? []) : words;

async function resolveTarget(request: WhyRequest, history: History, run: CommandContext): Promise<WhyTarget> {
  const { words, maxCommits } = request;
  const { host } = history.context;
  const single = words.length === 1 ? words[0] : undefined;
  const file = single === undefined ? undefined : await resolveFileTarget(single, history, maxCommits);
  if (file) return file;
  const repository = await Repository.open(host.cwd, host);
  if (typeof repository === "string") {
    if (LIKE_COMMIT.test(single ?? "")) throw new UserError(`${repository} ah why needs git to trace a commit.`);
    run.note(`${repository} Looking only at what sessions here said.`);
    return { kind: "words", origins: [] };
  }
  const commit = single === undefined ? null : await repository.findCommit(single);
  if (commit) return { kind: "commit", repository, origins: [await createCommitOrigin(repository, commit)] };
  if (single !== undefined && /^\S*[/.]\S*$|^[0-9a-f]{7,64}$|^HEAD/.test(single))
    run.note(`'${single}' is not a file or commit in this repository, so it is searched for as a word.`);
  const head = await repository.findCommit("HEAD");
  const origins: ChangeOrigin[] = [];
  const mask = history.masked ? (text: string) => history.mask(text) : undefined;
  for (const each of head ? await repository.searchCommits(head, splitWords(words), maxCommits, mask) : [])
    origins.push(await createCommitOrigin(repository, each));
  return { kind: "words", repository, origins };
}

/** The sessions of this project that have all the words, best first. */
async function findMentions({ words, scope, maxSessions }: WhyRequest, history: History, run: CommandContext) {
  const values = {
    ...scope,
    words: splitWords(words),
    here: scope.here || !(scope.all || scope.dir !== undefined),
    max_results: maxSessions,
  };
  const found = await find.run(values, { ...run, history: async () => history });
  const mentions = [];
  for await (const { path, hit_path, position, snippet, missing } of found.type === "rows" ? found.rows : []) {
    const session = history.catalog.sessions.find((each) => each.path === (hit_path ?? path));
    if (!session || asList(missing).length > 0) continue;
    const entry = typeof position === "string" ? resolvePosition(history.texts, session, position).stored.number : 0;
    for (const finding of buildWhyFindings(history, [{ grade: "mentioned", session, entry }]))
      mentions.push({ ...finding, command: null, position: position ?? null, snippet: snippet ?? null });
  }
  return mentions;
}

function toCommitRow(history: History, { hash, subject, trailers, author, authoredAt, committedAt }: Commit) {
  const times = { authored_at: new Date(authoredAt), committed_at: new Date(committedAt) };
  const mask = (text: string) => history.mask(text);
  return { hash, subject: mask(subject), author, ...times, trailers: trailers.map(mask) };
}

export async function traceTarget(request: WhyRequest, run: CommandContext) {
  const history = await run.history();
  const scope = { ...request.scope, all: request.scope.all || !request.scope.here };
  const passes = createScopeFilter(scope, history, run.now);
  // A subagent whose parent is gone counts as evidence too.
  const passesAlone = createScopeFilter({ ...scope, subagents: true }, history, run.now);
  const isInScope = (top: Session) => (top.subagent ? passesAlone : passes)(top);
  const { kind, file, line, lastLine, text, repository, origins } = await resolveTarget(request, history, run);
  const checkouts = new Checkouts(history, (await repository?.listWorktrees()) ?? []);
  const changes = [];
  let filtered = false;
  for (const origin of origins) {
    const clues = await findClues(history, checkouts, origin);
    const wanted = clues.filter(({ session }) => isInScope(history.catalog.getTree(session).session));
    const found = buildWhyFindings(history, wanted);
    filtered ||= found.length === 0 && clues.length > 0;
    const sessions = found.slice(0, request.maxSessions || undefined);
    const commit = origin.commit && toCommitRow(history, origin.commit);
    changes.push({
      commit,
      commit_unknown: origin.isCommitUnknown === true,
      files: origin.files.map(({ path }) => path),
      sessions,
      more_sessions: found.length - sessions.length,
    });
  }
  if (repository?.lacksObjects)
    run.note(
      "This partial clone lacks some old versions, so the answer may be incomplete. ah fetches nothing; git log -p FILE does.",
    );
  if (filtered) run.note("The filters leave out sessions that were found.");
  const mentions = kind === "words" ? await findMentions(request, history, run) : [];
  const place = {
    file: file ?? null,
    line: line ?? null,
    last_line: lastLine ?? null,
    text: text ?? null,
    repository: repository?.top ?? null,
  };
  return { kind, ...place, changes, mentions };
}

export type WhyResult = Awaited<ReturnType<typeof traceTarget>>;
