// Times each command with its default limits, on inputs from `chooseInputs`.
import { join } from "node:path";
import { chooseInputs } from "../inputs.js";
import { measurePeakMemory } from "../processes.js";
import { reportMemory, reportRatio, reportSizes } from "../report.js";
import { interleave } from "../timing.js";
import { AH } from "../workspace.js";

/** A row is the command's words, with capitals for the inputs, and the name of its limit in `targets.js`. */
const COMMANDS = [
  ["find RARE"],
  ["find error"],
  ["log -a -q error"],
  ["log -a -p -q RARE"],
  ["log -a --where edited:*.ts"],
  ["log -a -S cost_usd"],
  ["search -a error"],
  ["project -a"],
  ["agent -a"],
  ["memory -a"],
  ["digest -a --since WEEK"],
  ["digest -a --since YEAR", "unlimited"],
  ["context -d FOLDER"],
  ["context -d FOLDER --full"],
  ["status -a"],
  ["status --limits"],
  ["resume --reopen --print"],
  ["calls -a"],
  ["calls -a -q RARE"],
  ["edits -a"],
  ["edits -a FILE"],
  ["file FILE"],
  ["why -d REPOSITORY LINE"],
  ["stats -a --by session"],
  ["stats -a --by window"],
  ["report -a --out OUT"],
  ["wrapped --year YEAR --out OUT", "survey"],
  ["lesson -a"],
  ["lesson mine"],
  ["review -a", "survey"],
  ["impact -a --cutover YEAR"],
  ["vault"],
  ["forget --list"],
  ["sync"],
  ["doctor", "survey"],
  ["list-agents"],
  ["setup --dry-run"],
  ["init zsh"],
  ["completion zsh"],
  ["man"],
  ["--help"],
];

/** `scans` times these against ripgrep. */
const SCANS = [["log -a --raw-search -q RARE"], ["search -a [0-9]{3}-[a-z]{5}:"]];

/** Commands on one session. Those with no named limit print all of it, so their time grows with it. */
const SESSION_COMMANDS = [
  ["context -d CWD --since TIME --until TIME", "largeSession"],
  ["digest ID", "largeSession"],
  ["plan ID", "largeSession"],
  ["handoff ID --to codex --print --cwd SCRATCH", "largeSession"],
  ["compare ID OTHER", "largeSession"],
  ["status ID"],
  ["resume ID --print"],
  ["resume ID --in pi --print --cwd SCRATCH"],
  ["show ID --tail 10"],
  ["show ID"],
  ["show ID --with tools"],
  ["diff ID"],
  ["export ID --out -"],
  ["review ID"],
  ["calls --session ID"],
  ["mark ID --unpin"],
  ["vault inspect ID"],
];

const fillIn = (command, values) => command.split(" ").map((word) => values[word] ?? word);

/** Each row of a table with its words, and the name of its limit. */
function listCommandLines(workspace, table) {
  const { rare, folder, file, repository, year, week } = chooseInputs(workspace);
  const values = {
    RARE: rare,
    WEEK: week,
    FOLDER: folder,
    FILE: file,
    REPOSITORY: repository,
    LINE: join(repository, "index.ts:1"),
    OUT: join(workspace.scratch, "page.html"),
  };
  return workspace.select(table).map(([command, limit = "command"]) => {
    const words = fillIn(command, { ...values, YEAR: command.startsWith("wrapped") ? year : `${year}-07-01` });
    return { command, words, limit };
  });
}

export async function measureCommandMemory(workspace) {
  const { ah, env, home, targets } = workspace;
  const rows = [];
  for (const { command, words } of listCommandLines(workspace, [...COMMANDS, ...SCANS])) {
    ah(words);
    const peak = await measurePeakMemory([AH, ...words], { cwd: home, env });
    rows.push(reportMemory(`ah ${command}, peak RSS`, peak, "", targets.commandMemory));
  }
  return rows;
}

export async function measureEveryCommand(workspace) {
  const { ah, node, runs, targets } = workspace;
  const rows = [];
  for (const { command, words, limit } of listCommandLines(workspace, COMMANDS)) {
    ah(words);
    const { ours, bare } = await interleave(runs, { ours: () => ah(words).ms, bare: () => node(["-e", "0"]).ms });
    rows.push(reportRatio(`ah ${command}`, ours, { name: "node -e 0", times: bare }, targets[limit]));
  }
  return rows;
}

export async function measureSessionCommands(workspace) {
  const { ah, runs, scratch, targets } = workspace;
  const { small, large, second } = chooseInputs(workspace);
  const rows = [];
  for (const [command, limit] of workspace.select(SESSION_COMMANDS)) {
    const createTrial = ({ id, cwd, modified_at }, other) => {
      const words = fillIn(command, { ID: id, OTHER: other.id, CWD: cwd, TIME: modified_at, SCRATCH: scratch });
      ah(words);
      return () => ah(words).ms;
    };
    const times = await interleave(runs, { small: createTrial(small, small), large: createTrial(large, second) });
    rows.push(reportSizes(`ah ${command}`, times, { small, large }, targets[limit]));
  }
  return rows;
}
