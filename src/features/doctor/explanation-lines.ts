import { counted, grouped } from "../../model/amounts.ts";
import { bold, dim, type Line, span } from "../../model/line.ts";
import { isWithin, shortPath } from "../../model/paths.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Addition } from "./adding.ts";
import type { Explanation, FileExplanation, FolderExplanation, SessionNote } from "./explanation.ts";
import type { Verdict } from "./ledger.ts";
import { firstOf, fromHome, indented, SIGNS } from "./styles.ts";

/** The explanation for one file, and the label for a count of such files. */
type Wording = Readonly<{ say(file: FileExplanation): readonly [headline: string, ...more: string[]]; tally: string }>;

const WORDING: Readonly<Record<Verdict, Wording>> = {
  listed: { say: ({ agent_name }) => [`Listed, as a session of ${agent_name}.`], tally: "listed" },
  subagent: {
    say: ({ agent_name, session }) => [
      `Listed, as a subagent of ${session?.parent_id ? `the ${agent_name} session ${session.parent_id}` : agent_name}.`,
      "It is shown under its parent. ah log --subagents lists it on its own.",
    ],
    tally: "listed as a subagent",
  },
  hidden: {
    say: ({ session }) => ["Hidden: only the browser leaves it out.", `To undo that: ah mark ${session?.id} --unhide`],
    tally: "hidden",
  },
  kept: {
    say: ({ path, session }) => [
      "Deleted or emptied, but the vault has a copy.",
      `To get it back: ah vault restore ${session?.id}${path === session?.path ? "" : " --to FOLDER"}`,
    ],
    tally: "kept only in the vault",
  },
  side_file: { say: () => ["A side file: it is read as part of this session."], tally: "read as part of a session" },
  duplicate: { say: () => ["A second copy: its session is listed once, from another file."], tally: "a second copy" },
  empty: {
    say: () => [
      "Not listed: it holds no conversation.",
      "It is empty, or has only slash commands and the agent's bookkeeping.",
    ],
    tally: "without a conversation",
  },
  forgotten: {
    say: ({ forgotten_id }) => ["Not listed: it was forgotten.", `To list it again: ah forget --undo ${forgotten_id}`],
    tally: "forgotten",
  },
  disabled: {
    say: ({ agent, agent_name }) => [
      `Not listed: ${agent_name} is turned off.`,
      `To turn it on, remove disabled under [agents.${agent}] in ~/.ahrc.`,
    ],
    tally: "turned off",
  },
  unreadable: { say: ({ reason }) => ["Not listed: ah cannot read it.", `The cause: ${reason}.`], tally: "unreadable" },
  not_regular: {
    say: () => [
      "Not listed: it is not a regular file.",
      "ah never opens a pipe, socket or device: that could block forever.",
    ],
    tally: "not a regular file",
  },
  passed_over: {
    say: ({ agent, agent_name }) => [
      `Not listed: it is in ${agent_name}'s folder, but its name or location does not match that agent's transcripts.`,
      `If it is one, add it to extra_patterns under [agents.${agent}] in ~/.ahrc.`,
    ],
    tally: "skipped",
  },
  outside: {
    say: ({ session, add }) => [
      "Not listed: it is outside every folder that ah searches.",
      ...(session ? ["Its session is listed from another file."] : []),
      ...(add || session
        ? []
        : ["No agent's format was recognised in it. If an agent wrote it, name the agent with --agent."]),
    ],
    tally: "outside",
  },
  missing: {
    say: ({ session }) =>
      session
        ? ["There is no such file, but its session is listed from another."]
        : ["There is no such file or folder, and the vault has no copy of it."],
    tally: "missing",
  },
  unchecked: {
    say: ({ reason }) => ["ah cannot read any session until this is fixed:", `${reason}`],
    tally: "not read",
  },
};

const LISTED: readonly Verdict[] = ["listed", "subagent", "kept", "side_file"];
const signOf = ({ ok, verdict }: FileExplanation) =>
  !ok ? SIGNS.problem : LISTED.includes(verdict) ? SIGNS.fine : SIGNS.none;

function sessionLines({ id, title, path, cwd }: SessionNote, asked: string, home: string): Line[] {
  const facts = {
    Title: shorten(title, 70),
    Id: id,
    Folder: cwd && shortPath(cwd, home),
    File: path !== asked && shortPath(path, home),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[dim(label.padEnd(8)), span(value)]] : []));
}

function additionLines({ agent, key, value }: Addition, home: string): Line[] {
  const lead = "To list it, add this to ~/.ahrc, under the same heading if that is there already:";
  const setting = [`[agents.${agent}]`, `${key} = [${JSON.stringify(shortPath(value, home))}]`];
  return [[span(lead)], [], ...setting.map((text) => [span(`  ${text}`, { color: "cyan" })])];
}

function fileLines(file: FileExplanation, home: string): Line[] {
  const { path, session, reason, add } = file;
  const [headline, ...more] = WORDING[file.verdict].say(file);
  return [
    [signOf(file), bold(headline)],
    ...indented([
      ...(session ? sessionLines(session, path, home) : []),
      ...(session && reason ? [[file.ok ? SIGNS.warning : SIGNS.problem, span(reason)]] : []),
      ...more.map((text) => [span(fromHome(text, home))]),
      ...(add ? additionLines(add, home) : []),
    ]),
  ];
}

function folderLines({ path, ok, ran_here, contents }: FolderExplanation, home: string): Line[] {
  const tallies = Object.entries(WORDING).flatMap(([verdict, { tally }]) => {
    const count = contents.filter((file) => file.verdict === verdict).length;
    return count > 0 ? `${grouped(count)} ${tally}` : [];
  });
  const notable = contents.filter(({ verdict, reason }) => reason !== null || !LISTED.includes(verdict));
  const lineOf = (file: FileExplanation): Line => [
    file.ok && file.reason ? SIGNS.warning : signOf(file),
    span(shortPath(file.path, home, isWithin(file.path, path) ? path : null)),
    dim(": "),
    span(file.reason ?? WORDING[file.verdict].tally),
  ];
  const ran = [
    SIGNS.fine,
    bold(`${counted(ran_here, "listed session")} ran in this folder.`),
    dim(" ah log there shows them."),
  ];
  return [
    ...(ran_here > 0 ? [ran] : []),
    ...(contents.length > 0 ? [[ok ? SIGNS.fine : SIGNS.problem, bold(`In it: ${tallies.join(", ")}.`)]] : []),
    ...indented(firstOf(notable.toSorted((a, b) => Number(a.ok) - Number(b.ok)).map(lineOf), "--json lists them")),
  ];
}

export function explanationLines(explanation: Explanation, home: string): Line[] {
  const lines = explanation.verdict === "holds" ? folderLines(explanation, home) : fileLines(explanation, home);
  return [[dim(shortPath(explanation.path, home))], ...lines];
}
