/** Finds the links that an entry shows, whichever agent wrote it. */
import type { Entry, ToolCall } from "../model/event.ts";
import { hashText } from "../model/hash.ts";
import type { Link } from "../model/link.ts";
import { collapseWhitespace } from "../model/safe-text.ts";
import { parseHandoffPrompt } from "./handoff-prompt.ts";

/** Parsing every command would slow indexing. The call's result must confirm a match, so these can be loose. */
const COMMITS = /\bgit\b[^\n]{0,300}?\s(commit|cherry-pick|revert|merge|rebase|ci|cm)\b/;
const OPENS_REQUEST = /\b(gh pr|glab mr|tea pr) create\b|\bhub pull-request\b/;
const REQUEST_TOOL = /create_?(pull|merge)_?request$/i;

const ANNOUNCED_COMMIT = /^\[[^\]\n]{1,300} ([0-9a-f]{4,64})\] /gm;
const REQUEST_ADDRESS = /https:\/\/[\w./-]{1,300}?\/(?:pull|pulls|merge_requests)\/\d+\b/g;

/** The person may edit a plan before accepting it, so only its opening words are compared. */
const PLAN_OPENING = 80;

/** The hashes in git's lines of the form `[branch hash] subject`. */
export const findAnnouncedCommits = (output: string) =>
  Array.from(output.matchAll(ANNOUNCED_COMMIT), ([, hash = ""]) => hash);

/** Reads git's line `[branch hash] subject`. A detached head has no branch. */
export function findAnnouncement(output: string, hash: string): { branch: string | null; subject: string } {
  const [before = "", subject = ""] =
    output
      .split("\n")
      .find((line) => line.includes(` ${hash}] `))
      ?.split(` ${hash}] `) ?? [];
  return { branch: /^\[(\S+)(?: \(root-commit\))?$/.exec(before)?.[1] ?? null, subject: subject.trim() };
}

/** How a call may have made a commit or a pull request, which its result then names. */
export type Publishing = "commit" | "request-command" | "request-tool";

export function detectPublishing({ name, command }: ToolCall): Publishing | undefined {
  if (command === undefined) return REQUEST_TOOL.test(name) ? "request-tool" : undefined;
  return OPENS_REQUEST.test(command) ? "request-command" : COMMITS.test(command) ? "commit" : undefined;
}

/** A commit counts even if a later part of its command line failed. */
export function findPublished(output: string, way: Publishing): Link[] {
  const addresses = way === "commit" ? [] : (output.match(REQUEST_ADDRESS) ?? []);
  // A tool's answer quotes the description, which can name other requests. A command prints the new one last.
  const address = way === "request-tool" ? addresses[0] : addresses.at(-1);
  return [
    ...findAnnouncedCommits(output).map((value): Link => ({ kind: "commit", value })),
    ...(address ? [{ kind: "pull-request" as const, value: address }] : []),
  ];
}

function checksumPlan(plan: string): string {
  const head = plan.slice(0, 2000).trimStart();
  // A carried plan follows a line that introduces it.
  const opening = head.replace(/^[^#\n]*:\s*\n/, "").split(/\n\s*\n/, 1)[0] ?? "";
  return hashText(collapseWhitespace(opening).slice(0, PLAN_OPENING)).toString(36);
}

export function findLinks(entry: Entry): Link[] {
  if (entry.type === "prompt") {
    const handoff = parseHandoffPrompt(entry.text);
    if (handoff) return [{ kind: "handoff", value: handoff.folder }];
    return entry.role === "carried" ? [{ kind: "plan-carried", value: checksumPlan(entry.text) }] : [];
  }
  const plan = entry.type === "call" ? entry.plan?.text : entry.type === "reply" && entry.proposal && entry.text;
  return plan ? [{ kind: "plan-proposed", value: checksumPlan(plan) }] : [];
}
