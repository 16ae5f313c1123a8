/** Decides whether a tool call made a certain commit. */

import { findAnnouncedCommits } from "../../insights/links.ts";
import { parseGitCommand, parseInvocations } from "../../insights/shell/invocations.ts";
import type { CallStep } from "../../model/step.ts";
import type { Commit } from "../../system/git-output.ts";

/** Git truncates times to whole seconds. */
export const CLOCK_SLACK = 1000;

const COMMITTING = ["commit", "merge", "pull", "cherry-pick", "revert"];

export function mayCommit(line: string): boolean {
  if (!COMMITTING.some((word) => line.includes(word))) return false;
  return parseInvocations(line).some((invocation) => COMMITTING.includes(parseGitCommand(invocation)?.program ?? ""));
}

/**
 * Whether git printed the commit's hash, or the call ran at the commit's time and contains its subject. The second test
 * covers quiet commits, and those that were rebased or amended later.
 */
export function didMakeCommit({ command = "", at, result }: CallStep, commit: Commit): boolean {
  if (!result || !mayCommit(command)) return false;
  const announced = findAnnouncedCommits(result.text);
  if (announced.some((hash) => commit.hash.startsWith(hash))) return true;
  if (at === null || commit.subject === "" || (result.failed && announced.length === 0)) return false;
  const isDuringCall = (time: number) => time >= at - CLOCK_SLACK && time <= (result.at ?? at) + CLOCK_SLACK;
  const named = command.includes(commit.subject) || result.text.includes(`] ${commit.subject}`);
  // For a merge without conflicts, git words the subject itself, and prints neither that nor the hash.
  const branch = /^Merge [a-z -]+ '([^']+)'/.exec(commit.subject)?.[1];
  const merged =
    branch !== undefined && /^Merge made by /m.test(result.text) && (command + result.text).includes(branch);
  return (named || merged) && [commit.authoredAt, commit.committedAt].some(isDuringCall);
}
