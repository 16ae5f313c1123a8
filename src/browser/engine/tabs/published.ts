/** The summary's list of pull requests and commits. */
import { pluralize } from "../../../model/amounts.ts";
import type { LinkKind } from "../../../model/link.ts";
import type { History } from "../../../search/history.ts";
import { isSameCommit } from "../../../search/published.ts";
import { TEXT_KINDS_BY_NAME } from "../../../search/scope.ts";
import { Transcript } from "../../../search/transcript.ts";
import { listLinks } from "../../../store/links.ts";
import type { TabPart } from "../../../view/tabs/content.ts";
import { findPublished } from "../thread-links.ts";
import { createFactPart, createNotePart, toBriefLine } from "./parts.ts";
import type { TreeSteps } from "./record.ts";

const MOST_COMMITS = 20;

export function buildPublishedParts(tree: TreeSteps, history: History): TabPart[] {
  const members = [tree, ...tree.subagents].map(({ session }) => session);
  const { commits, pullRequests } = findPublished(history, members);
  const locate = (kind: LinkKind, wanted: readonly string[]) =>
    (wanted.length > 0 ? members : []).flatMap((session) =>
      listLinks(history.index, session, kind).map(([, entry, value]) => {
        const number = Transcript.get(history, session).getStepNumber(entry);
        return { session, entry, value, origin: { key: session.key, number } };
      }),
    );
  const [opened, made] = [locate("pull-request", pullRequests), locate("commit", commits)];
  const requestParts = pullRequests.map((address) =>
    createFactPart("PR", address, { id: address, origin: opened.find(({ value }) => value === address)?.origin }),
  );
  const commitParts = commits.slice(-MOST_COMMITS).map((hash) => {
    const link = made.find(({ value }) => isSameCommit(value, hash));
    const kinds = TEXT_KINDS_BY_NAME["tool-output"];
    const result = link && history.texts.readEntries(link.session.row, link.entry, link.entry + 1, kinds)[0]?.entry;
    // Git announces a commit as `[branch hash] subject`.
    const announced = result?.type === "result" ? result.text.split(` ${link?.value}] `, 2)[1] : undefined;
    const subject = toBriefLine(announced?.split("\n", 1)[0] ?? "");
    const more = { id: hash, origin: link?.origin };
    return subject ? createFactPart(hash.slice(0, 7), subject, more) : createFactPart("commit", hash.slice(0, 7), more);
  });
  const left = commits.length - commitParts.length;
  const earlier = left > 0 ? [createNotePart("commits", `… ${pluralize(left, "earlier commit")}`)] : [];
  return [...requestParts, ...earlier, ...commitParts];
}
