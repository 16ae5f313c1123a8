/** Reads the commits and pull requests of a period, with their subjects and titles, from the calls that made them. */

import { findAnnouncement } from "../../insights/links.ts";
import type { LinkKind } from "../../model/link.ts";
import type { Session } from "../../model/session.ts";
import type { Period } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { isSameCommit } from "../../search/published.ts";
import { Transcript } from "../../search/transcript.ts";
import { listLinks } from "../../store/links.ts";

export type PublishedWork = Readonly<{
  /** `subject` is empty if the agent recorded only the hash. */
  commits: readonly Readonly<{ hash: string; subject: string; branch: string | null }>[];
  pullRequests: readonly Readonly<{ url: string; title: string | null }>[];
}>;

/** A title that the shell computes is not known. */
const TITLE_OPTION = /\screate\s(?:.*?\s)?(?:--title|-t)[ =](?:"((?:[^"\\$`]|\\.)+)"|'([^']+)')/s;
const FIXUP = /^(?:fixup|squash|amend)! /;

function findRequestTitle(history: History, session: Session, entry: number): string | null {
  const transcript = Transcript.get(history, session);
  const number = transcript.getStepNumber(entry);
  const [step] = transcript.readSteps(number, number + 1);
  const [, double, single] = TITLE_OPTION.exec((step?.type === "call" && step.command) || "") ?? [];
  return double?.replace(/\\(["\\$`])/g, "$1") ?? single ?? null;
}

/** It includes those of subagents, each once. */
export function readPublishedWork(history: History, sessions: readonly Session[], period: Period): PublishedWork {
  const members = [...new Set(sessions.flatMap((session) => history.catalog.getSubtree(session).members))];
  const readLinks = (kind: LinkKind) =>
    members
      .flatMap((member) =>
        listLinks(history.index, member, kind).map(([row, number, value]) => {
          const entry = history.texts.readEntry(row, number)?.entry;
          const output = entry?.type === "result" ? entry.text : "";
          return { member, number, value, output, at: entry?.at ?? member.modifiedAt };
        }),
      )
      .filter(({ at }) => at >= period.start && at < period.end)
      .sort((a, b) => a.at - b.at);
  const all = readLinks("commit").map(({ value, output }) => ({ hash: value, ...findAnnouncement(output, value) }));
  const commits = all.filter(({ hash, subject }) =>
    subject ? !FIXUP.test(subject) : !all.some((other) => other.subject && isSameCommit(other.hash, hash)),
  );
  const titles = new Map<string, string | null>();
  for (const { member, number, value } of readLinks("pull-request"))
    titles.set(value, titles.get(value) ?? findRequestTitle(history, member, number));
  return {
    // Amending or rebasing a commit changes its hash and keeps its subject.
    commits: [...new Map(commits.map((commit) => [commit.subject || commit.hash.slice(0, 7), commit])).values()],
    pullRequests: Array.from(titles, ([url, title]) => ({ url: history.mask(url), title })),
  };
}
