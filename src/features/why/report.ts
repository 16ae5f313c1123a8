/** Renders the result of `ah why` for a terminal. */
import { counted } from "../../model/amounts.ts";
import { bold, dim, type Line, type Style, span } from "../../model/line.ts";
import { oneLine, shorten } from "../../model/safe-text.ts";
import { localTime } from "../../model/time-spec.ts";
import { quotePosix } from "../../system/launch.ts";
import type { Answer } from "./answer.ts";
import type { Finding } from "./findings.ts";

type Shown = Finding | Answer["mentions"][number];

const SIGNS: Readonly<Record<string, Style>> = { "+": { color: "green" }, "-": { color: "red" } };
const NAMED_FILES = 3;

const shellWord = (word: string) => (/^\w[\w.:-]*$/.test(word) ? word : quotePosix(word));

function claimOf({ evidence, made_commit, lines_written, files }: Shown, kind: Answer["kind"]): string {
  const others = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : "";
  const named = kind === "line" || kind === "file" ? "this file" : files.slice(0, NAMED_FILES).join(", ") + others;
  const also = made_commit ? " and made the commit" : "";
  return {
    wrote: kind === "line" ? `Wrote this line${also}` : `Wrote ${counted(lines_written, "line")} of ${named}${also}`,
    committed: files.length > 0 ? `Made the commit and edited ${named}` : "Made the commit",
    edited: `Edited ${named} in that period, but ${kind === "line" ? "is not shown to have written this line" : "too little of it matches"}`,
    time: "Time only: was active in this repository just before",
    mentioned: "Has these words",
  }[evidence];
}

function labelled(
  label: string,
  rows: readonly (string | null)[],
  styleOf?: (row: string) => Style | undefined,
): Line[] {
  return rows
    .filter((row) => row !== null)
    .map((row, i) => [
      dim(`    ${(i === 0 ? label : "").padEnd(9)}`),
      span(row.replaceAll("\t", "  "), styleOf?.(row)),
    ]);
}

function findingLines(finding: Shown, kind: Answer["kind"]): Line[] {
  const { evidence, agent, id, subagent_id, title, prompt, edit, command, position } = finding;
  const brief = (text: unknown) => [typeof text === "string" ? shorten(oneLine(text), 300) : null];
  const color =
    evidence === "wrote" || evidence === "committed" ? "green" : evidence === "edited" ? "yellow" : undefined;
  const through = subagent_id === null ? "" : ", through a subagent";
  return [
    [],
    [span(`  ${claimOf(finding, kind)}`, { bold: true, color }), dim(`  ${localTime(finding.acted_at)}${through}`)],
    ...labelled("Session", [`${agent}  ${title}`]),
    ...labelled("Prompt", brief(prompt)),
    ...labelled("Found", brief("snippet" in finding && finding.snippet !== prompt ? finding.snippet : null)),
    ...(edit ? labelled("Edit", edit.split("\n"), (row) => SIGNS[row[0] ?? ""]) : labelled("Ran", brief(command))),
    ...labelled("Read", [`ah show ${shellWord(subagent_id ?? id)}${position ? ` --at ${position}` : ""}`]),
    ...labelled("Resume", [finding.resume_cmd]),
  ];
}

function changeLines(
  { commit, commit_unknown, files, sessions, more_sessions }: Answer["changes"][number],
  answer: Answer,
): Line[] {
  const formerly = answer.file !== null && files[0] && files[0] !== answer.file ? `, as ${files[0]}` : "";
  const heading: Line = commit
    ? [
        span(commit.hash.slice(0, 8), { color: "yellow" }),
        bold(`  ${commit.subject}`),
        dim(`  ${commit.author}, ${localTime(commit.authored_at)}${formerly}`),
      ]
    : [
        span(commit_unknown ? "In a commit that this partial clone cannot name" : "Not committed yet", {
          color: "yellow",
        }),
      ];
  return [
    heading,
    ...(commit?.trailers ?? []).map((trailer) => [dim(`  ${shorten(oneLine(trailer), 200)}`)]),
    ...sessions.flatMap((finding) => findingLines(finding, answer.kind)),
    ...(sessions.length === 0 ? [[span("  No session was found for this change.")]] : []),
    ...(more_sessions > 0 ? [[], [dim(`  And ${more_sessions} more. --max-results 0 gives all.`)]] : []),
  ];
}

export function reportOf(answer: Answer): Line[] {
  const { kind, file, line, text, changes, mentions } = answer;
  const named = span(line === null ? `${file}` : `${file}:${line}`, { color: "cyan", bold: true });
  const blocks: Line[][] = [
    ...(file === null ? [] : [[text ? [named, span(`  ${shorten(oneLine(text), 200)}`)] : [named]]]),
    ...changes.map((change) => changeLines(change, answer)),
    ...(mentions.length > 0 ? [[[bold("In sessions")], ...mentions.flatMap((each) => findingLines(each, kind))]] : []),
  ];
  if (blocks.length === 0) return [[span(`No ${answer.repository ? "commit or " : ""}session here has these words.`)]];
  return blocks.flatMap((block, i) => (i === 0 ? block : [[], ...block]));
}
