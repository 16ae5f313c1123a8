/** Resolves the target of `ah why`, and finds the sessions behind it. */

import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { CommandContext } from "../../command/command-context.ts";
import { expandRecordedPath } from "../../config/host.ts";
import { findPathBelow, identifyFolder } from "../../config/same-folder.ts";
import { createScopeFilter, type Scope } from "../../history/scope.ts";
import { MASK } from "../../insights/secrets.ts";
import { asList } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { resolvePosition } from "../../search/position.ts";
import { Repository } from "../../system/git.ts";
import type { Commit } from "../../system/git-output.ts";
import { isFolder } from "../../system/is-folder.ts";
import { find } from "../sessions/find.ts";
import { Checkouts } from "./checkouts.ts";
import { findClues } from "./evidence.ts";
import { buildWhyFindings } from "./findings.ts";
import { type ChangeOrigin, createCommitOrigin, readWorkingFile } from "./origins.ts";

type WhyRequest = Readonly<{ words: readonly string[]; maxCommits: number; maxSessions: number; scope: Scope }>;

type WhyTarget = Readonly<{
  kind: "line" | "file" | "commit" | "words";
  file?: string;
  line?: number;
  text?: string;
  repository?: Repository;
  origins: readonly ChangeOrigin[];
}>;

const LIKE_COMMIT = /^(?:[0-9a-f]{7,64}|HEAD|@)(?:$|[~^@])/;

/** One argument with spaces in it is a topic, and not a phrase. */
const splitWords = (words: readonly string[]) =>
  words.length === 1 ? (words[0]?.match(/(?:"[^"]*"|\S)+/g) ?? []) : words;

/** `FILE`, `FILE:LINE`, or as compilers and grep print it, `FILE:LINE:COLUMN` and `FILE:LINE:`. */
function parseFileTarget(typed: string, { context: { host } }: History): { path: string; line?: number } {
  const [, name, line] = /^(.+?):(\d+)(?::\d*)?$/.exec(typed) ?? [];
  const path = expandRecordedPath(typed, host);
  return name === undefined || existsSync(path)
    ? { path }
    : { path: expandRecordedPath(name, host), line: Number(line) };
}

function findExistingFolder(path: string): string {
  return isFolder(path) ? path : findExistingFolder(dirname(path));
}

/** A multi-line secret cannot be recognized from one of its lines, so the whole file is checked. */
function maskLine(history: History, whole: string, line: string): string {
  const text = history.mask(line.trim());
  return history.mask(whole).includes(text) ? text : MASK;
}

async function resolveFileTarget(typed: string, history: History, maxCommits: number): Promise<WhyTarget | undefined> {
  const { path, line } = parseFileTarget(typed, history);
  const exists = existsSync(path);
  if (exists && !statSync(path).isFile()) {
    if (/^[\w-]+$/.test(typed)) return undefined;
    throw new UserError(`${typed} is not a file. Name a file, a commit or some words.`);
  }
  const { real } = identifyFolder(path);
  if (real === null) {
    if (line === undefined) return undefined;
    throw new UserError(`${path} is a path on another operating system. Give the file's path on this machine.`);
  }
  const repository = await Repository.open(findExistingFolder(real), history.context.host);
  const missing = new UserError(`There is no file ${path}.`);
  if (typeof repository === "string") {
    if (exists) throw new UserError(`${repository} ah why needs git to trace a file. Try: ah log -a --file FILE`);
    if (line !== undefined) throw missing;
    return undefined;
  }
  const name = findPathBelow(real, repository.top);
  if (name === undefined) throw missing;
  const file = await readWorkingFile(repository, name);
  if (line === undefined) {
    const origins = await file.origins(maxCommits);
    return origins.length > 0 ? { kind: "file", file: name, repository, origins } : undefined;
  }
  if (file.text === null) throw missing;
  const origins = [await file.findLineOrigin(line)];
  const text = maskLine(history, file.text, file.lines[line - 1] ?? "");
  return { kind: "line", file: name, line, text, repository, origins };
}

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
  const { kind, file, line, text, repository, origins } = await resolveTarget(request, history, run);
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
  const place = { file: file ?? null, line: line ?? null, text: text ?? null, repository: repository?.top ?? null };
  return { kind, ...place, changes, mentions };
}

export type WhyResult = Awaited<ReturnType<typeof traceTarget>>;
