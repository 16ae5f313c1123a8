// Measures the built `ah` on a synthetic history. Exits 1 if a target is missed.
import { availableParallelism, constants, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { FOR_REAL, FOR_TINY, MEASURES } from "./measures.js";
import { formatReport } from "./report.js";
import { openWorkspace } from "./workspace.js";

const NAMES = Object.keys(MEASURES);
const USAGE = `Usage: npm run bench -- [MEASURE...] [--sessions N] [--tiny] [--history DIR] [--real DIR] [--only REGEX] [--runs N]

  MEASURE        ${NAMES.join(", ")} (default: all)
  --sessions N   the size of the history (default: 2000, about 500 MB; targets are set for 2000 and 20000)
  --tiny         one folder of one-turn sessions instead (default: 100000; measures: ${FOR_TINY.join(", ")})
  --history DIR  write the history here and keep it, or reuse the one that is here (default: a temporary folder)
  --real DIR     measure this home folder, a copy of real sessions (measures: ${FOR_REAL.join(", ")})
  --only REGEX   in a measure with many rows, only those that match
  --runs N       how often to repeat each timing (default: 9; a third of that for a full index)

It needs Linux, git and ripgrep.`;

function parseWholeNumber(name, text, least) {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`--${name} takes a whole number from ${least} up.`);
  return Number(text);
}

function readOptions() {
  const text = { type: "string" };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      sessions: text,
      history: text,
      real: text,
      only: text,
      runs: text,
      tiny: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const unknown = positionals.find((name) => !NAMES.includes(name));
  if (unknown) throw new Error(`No measure is called "${unknown}". Choose from: ${NAMES.join(", ")}.`);
  const usual = values.tiny ? FOR_TINY : values.real ? FOR_REAL : NAMES;
  return {
    ...values,
    names: positionals.length > 0 ? positionals : usual,
    sessions: parseWholeNumber("sessions", values.sessions, 2),
    runs: parseWholeNumber("runs", values.runs, 1) ?? 9,
  };
}

/** A measure that breaks is a miss, and the others still run. */
async function runMeasure(name, workspace) {
  console.error(`Measuring ${name}`);
  try {
    return await MEASURES[name](workspace);
  } catch (error) {
    console.error(error.message);
    return [{ what: name, result: "could not be measured", baseline: "", target: "", met: false }];
  }
}

async function runBenchmark(options) {
  const [load] = loadavg();
  const workspace = openWorkspace(options);
  const rows = [];
  for (const name of options.names) rows.push(...(await runMeasure(name, workspace)));
  const { sessions = "Real", bytes } = workspace.truth;
  const machine = `Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}, load ${load.toFixed(1)} at the start`;
  console.log(`\n${sessions} sessions, ${Math.round(bytes / 1e6)} MB. ${machine}.\n\n${formatReport(rows)}`);
  return rows.some((row) => row.met === false) ? 1 : 0;
}

// A signal would otherwise skip the removal of the temporary folder.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(128 + constants.signals[signal]));

try {
  const options = readOptions();
  if (options.help) console.log(USAGE);
  else process.exitCode = await runBenchmark(options);
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 2;
}
