/** Renders the result of `ah why` for a terminal. */
import { pluralize } from "../../model/amounts.ts";
import { type Line, type Style, toBold, toDim, toSpan } from "../../model/line.ts";
import { collapseWhitespace, shorten } from "../../model/safe-text.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { quotePosix } from "../../system/launch.ts";
import type { WhyFinding } from "./findings.ts";
import type { WhyResult } from "./trace.ts";

type Kind = WhyResult["kind"];
type ShownFinding = WhyFinding | WhyResult["mentions"][number];

const SIGNS: Readonly<Record<string, Style>> = { "+": { color: "green" }, "-": { color: "red" } };
const NAMED_FILES = 3;

const quoteIfNeeded = (word: string) => (/^\w[\w.:-]*$/.test(word) ? word : quotePosix(word));

function describeEvidence({ evidence, made_commit, lines_written, files }: ShownFinding, kind: Kind): string {
  const others = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : "";
  const named = kind !== "commit" && kind !== "words" ? "this file" : files.slice(0, NAMED_FILES).join(", ") + others;
  const also = made_commit ? " and made the commit" : "";
  return {
    wrote: kind === "line" ? `Wrote this line${also}` : `Wrote ${pluralize(lines_written, "line")} of ${named}${also}`,
    committed: files.length > 0 ? `Made the commit and edited ${named}` : "Made the commit",
    edited: `Edited ${named} in that period, but ${kind === "line" ? "is not shown to have written this line" : "too little of it matches"}`,
    time: "Time only: was active in this repository just before",
    mentioned: "Has these words",
  }[evidence];
}

function renderLabelled(label: string, rows: readonly (string | null)[], styles: typeof SIGNS = {}): Line[] {
  return rows
    .filter((row) => row !== null)
    .map((row, i) => [
      toDim(`    ${(i === 0 ? label : "").padEnd(9)}`),
      toSpan(row.replaceAll("\t", "  "), styles[row.charAt(0)]),
    ]);
}

function renderFinding(finding: ShownFinding, kind: Kind): Line[] {
  const { evidence, agent, id, subagent_id, title, prompt, edit, command, position } = finding;
  const toBrief = (text: unknown) => [typeof text === "string" ? shorten(collapseWhitespace(text), 300) : null];
  const color =
    evidence === "wrote" || evidence === "committed" ? "green" : evidence === "edited" ? "yellow" : undefined;
  const through = subagent_id === null ? "" : ", through a subagent";
  return [
    [],
    [
      toSpan(`  ${describeEvidence(finding, kind)}`, { bold: true, color }),
      toDim(`  ${formatLocalTime(finding.acted_at)}${through}`),
    ],
    ...renderLabelled("Session", [`${agent}  ${title}`]),
    ...renderLabelled("Prompt", toBrief(prompt)),
    ...renderLabelled("Found", toBrief("snippet" in finding && finding.snippet !== prompt ? finding.snippet : null)),
    ...(edit ? renderLabelled("Edit", edit.split("\n"), SIGNS) : renderLabelled("Ran", toBrief(command))),
    ...renderLabelled("Read", [`ah show ${quoteIfNeeded(subagent_id ?? id)}${position ? ` --at ${position}` : ""}`]),
    ...renderLabelled("Resume", [finding.resume_cmd]),
  ];
}

function renderChange(change: WhyResult["changes"][number], result: WhyResult): Line[] {
  const { commit, commit_unknown, files, sessions, more_sessions } = change;
  const noCommit = commit_unknown ? "In a commit that this partial clone cannot name" : "Not committed yet";
  const formerly = result.file !== null && files[0] && files[0] !== result.file ? `, as ${files[0]}` : "";
  const heading: Line = commit
    ? [
        toSpan(commit.hash.slice(0, 8), { color: "yellow" }),
        toBold(`  ${commit.subject}`),
        toDim(`  ${commit.author}, ${formatLocalTime(commit.authored_at)}${formerly}`),
      ]
    : [toSpan(noCommit, { color: "yellow" })];
  return [
    heading,
    ...(commit?.trailers ?? []).map((trailer) => [toDim(`  ${shorten(collapseWhitespace(trailer), 200)}`)]),
    ...sessions.flatMap((finding) => renderFinding(finding, result.kind)),
    ...(sessions.length === 0 ? [[toSpan("  No session was found for this change.")]] : []),
    ...(more_sessions > 0 ? [[], [toDim(`  And ${more_sessions} more. --max-results 0 gives all.`)]] : []),
  ];
}

export function renderWhyResult(result: WhyResult): Line[] {
  const { kind, file, line, last_line, text, changes, mentions } = result;
  const named = toSpan(`${file}${line ? `:${line}` : ""}${last_line ? `-${last_line}` : ""}`, {
    color: "cyan",
    bold: true,
  });
  const blocks: Line[][] = [
    ...(file === null ? [] : [[text ? [named, toSpan(`  ${shorten(collapseWhitespace(text), 200)}`)] : [named]]]),
    ...changes.map((change) => renderChange(change, result)),
    ...(mentions.length > 0
      ? [[[toBold("In sessions")], ...mentions.flatMap((each) => renderFinding(each, kind))]]
      : []),
  ];
  if (blocks.length === 0)
    return [[toSpan(`No ${result.repository ? "commit or " : ""}session here has these words.`)]];
  return blocks.flatMap((block, i) => (i === 0 ? block : [[], ...block]));
}
