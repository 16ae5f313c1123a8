import { formatNumber, pluralize } from "../../model/amounts.ts";
import { type Line, toBold, toDim, toSpan } from "../../model/line.ts";
import { isWithin, shortenPath } from "../../model/paths.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Explanation, FileExplanation, FolderExplanation, SessionReference } from "./explanation.ts";
import type { PathVerdict } from "./known-paths.ts";
import { abbreviateHomePaths, indentLines, limitLines, SIGNS } from "./styles.ts";
import type { SuggestedSetting } from "./suggest-setting.ts";

/** The headline for one file, and any further lines. */
const WORDING: Readonly<Record<PathVerdict, (file: FileExplanation) => readonly [string, ...string[]]>> = {
  listed: ({ agent_name }) => [`Listed, as a session of ${agent_name}.`],
  subagent: ({ agent_name, session }) => [
    `Listed, as a subagent of ${session?.parent_id ? `the ${agent_name} session ${session.parent_id}` : agent_name}.`,
    "It is shown under its parent. ah log --subagents lists it on its own.",
  ],
  hidden: ({ session }) => ["Hidden: only the browser leaves it out.", `To undo that: ah mark ${session?.id} --unhide`],
  kept: ({ path, session }) => [
    "Deleted or emptied, but the vault has a copy.",
    `To get it back: ah vault restore ${session?.id}${path === session?.path ? "" : " --to FOLDER"}`,
  ],
  side_file: () => ["A side file: it is read as part of this session."],
  duplicate: () => ["A second copy: its session is listed once, from another file."],
  empty: () => [
    "Not listed: it holds no conversation.",
    "It is empty, or has only slash commands and the agent's bookkeeping.",
  ],
  forgotten: ({ forgotten_id }) => [
    "Not listed: it was forgotten.",
    `To list it again: ah forget --undo ${forgotten_id}`,
  ],
  disabled: ({ agent, agent_name }) => [
    `Not listed: ${agent_name} is turned off.`,
    `To turn it on, remove disabled under [agents.${agent}] in ~/.ahrc.`,
  ],
  unreadable: ({ reason }) => ["Not listed: ah cannot read it.", `The cause: ${reason}.`],
  not_regular: () => [
    "Not listed: it is not a regular file.",
    "ah never opens a pipe, socket or device: that could block forever.",
  ],
  passed_over: ({ agent, agent_name }) => [
    `Not listed: it is in ${agent_name}'s folder, but its name or location does not match that agent's transcripts.`,
    `If it is one, add it to extra_patterns under [agents.${agent}] in ~/.ahrc.`,
  ],
  outside: ({ session, add }) => [
    "Not listed: it is outside every folder that ah searches.",
    ...(session ? ["Its session is listed from another file."] : []),
    ...(add || session
      ? []
      : ["No agent's format was recognised in it. If an agent wrote it, name the agent with --agent."]),
  ],
  missing: ({ session }) =>
    session
      ? ["There is no such file, but its session is listed from another."]
      : ["There is no such file or folder, and the vault has no copy of it."],
  unchecked: ({ reason }) => ["ah cannot read any session until this is fixed:", `${reason}`],
};

/** The words after a count of files, where they are not the verdict itself. */
const LABELS: Readonly<Record<string, string>> = {
  subagent: "listed as a subagent",
  kept: "kept only in the vault",
  side_file: "read as part of a session",
  duplicate: "a second copy",
  empty: "without a conversation",
  disabled: "turned off",
  not_regular: "not a regular file",
  passed_over: "skipped",
  unchecked: "not read",
};

const LISTED: readonly PathVerdict[] = ["listed", "subagent", "kept", "side_file"];
const getSign = ({ ok, verdict }: FileExplanation) =>
  !ok ? SIGNS.problem : LISTED.includes(verdict) ? SIGNS.fine : SIGNS.none;

function renderSession({ id, title, path, cwd }: SessionReference, asked: string, home: string): Line[] {
  const facts = {
    Title: shorten(title, 70),
    Id: id,
    Folder: cwd && shortenPath(cwd, home),
    File: path !== asked && shortenPath(path, home),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[toDim(label.padEnd(8)), toSpan(value)]] : []));
}

function renderSuggestion({ agent, key, value }: SuggestedSetting, home: string): Line[] {
  const lead = "To list it, add this to ~/.ahrc, under the same heading if that is there already:";
  const setting = [`[agents.${agent}]`, `${key} = [${JSON.stringify(shortenPath(value, home))}]`];
  return [[toSpan(lead)], [], ...setting.map((text) => [toSpan(`  ${text}`, { color: "cyan" })])];
}

function renderFile(file: FileExplanation, home: string): Line[] {
  const { path, session, reason, add } = file;
  const [headline, ...more] = WORDING[file.verdict](file);
  return [
    [getSign(file), toBold(headline)],
    ...indentLines([
      ...(session ? renderSession(session, path, home) : []),
      ...(session && reason ? [[file.ok ? SIGNS.warning : SIGNS.problem, toSpan(reason)]] : []),
      ...more.map((text) => [toSpan(abbreviateHomePaths(text, home))]),
      ...(add ? renderSuggestion(add, home) : []),
    ]),
  ];
}

function renderFolder({ path, ok, ran_here, contents }: FolderExplanation, home: string): Line[] {
  const counts = Object.keys(WORDING).flatMap((verdict) => {
    const count = contents.filter((file) => file.verdict === verdict).length;
    return count > 0 ? `${formatNumber(count)} ${LABELS[verdict] ?? verdict}` : [];
  });
  const notable = contents.filter(({ verdict, reason }) => reason !== null || !LISTED.includes(verdict));
  const renderEntry = (file: FileExplanation): Line => [
    file.ok && file.reason ? SIGNS.warning : getSign(file),
    toSpan(shortenPath(file.path, home, isWithin(file.path, path) ? path : null)),
    toDim(": "),
    toSpan(file.reason ?? LABELS[file.verdict] ?? file.verdict),
  ];
  const ran = [
    SIGNS.fine,
    toBold(`${pluralize(ran_here, "listed session")} ran in this folder.`),
    toDim(" ah log there shows them."),
  ];
  return [
    ...(ran_here > 0 ? [ran] : []),
    ...(contents.length > 0 ? [[ok ? SIGNS.fine : SIGNS.problem, toBold(`In it: ${counts.join(", ")}.`)]] : []),
    ...indentLines(limitLines(notable.toSorted((a, b) => Number(a.ok) - Number(b.ok)).map(renderEntry))),
  ];
}

export function renderExplanation(explanation: Explanation, home: string): Line[] {
  const lines = explanation.verdict === "holds" ? renderFolder(explanation, home) : renderFile(explanation, home);
  return [[toDim(shortenPath(explanation.path, home))], ...lines];
}
