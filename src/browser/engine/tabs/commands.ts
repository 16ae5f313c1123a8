import { formatNumber, pluralize } from "../../../model/amounts.ts";
import { getOutcome, isTurnPrompt } from "../../../model/event.ts";
import { sanitizeText, shorten } from "../../../model/safe-text.ts";
import type { Step } from "../../../model/step.ts";
import type { TabPart } from "../../../view/tabs/content.ts";
import { createCausePart, createHeadingPart, createNotePart, joinDetails } from "./parts.ts";
import { copyClipped, type SessionSteps, type TreeSteps } from "./record.ts";

const MOST_COMMANDS = 3000;
const END_OF_FAILURE = { lines: 3, each: 300 };
const LONGEST_COMMAND = 20_000;

type CommandStep = Readonly<{ key: string; step: Extract<Step, { type: "call" }>; cause: TabPart | undefined }>;

/** A subagent's commands are listed where it was started, or last if that is not known. */
function listCommandSteps(tree: TreeSteps): CommandStep[] {
  const waiting = new Map(tree.subagents.map((reading) => [reading.session.key, reading]));
  const runs: CommandStep[] = [];
  const visit = ({ session, steps }: SessionSteps, isSubagent: boolean) => {
    const { key, title, createdAt } = session;
    waiting.delete(key);
    let last = isSubagent
      ? createCausePart(key, "agent", { text: title, at: createdAt }, { key, number: 0 })
      : undefined;
    for (const step of steps) {
      if (isTurnPrompt(step) && !isSubagent) last = createCausePart(key, "you", step, { key, number: step.number });
      if (step.type !== "call" || step.inherited) continue;
      if (step.command?.trim()) runs.push({ key, step, cause: last });
      const child = step.child && waiting.get(step.child.key);
      if (child) visit(child, true);
    }
  };
  visit(tree, false);
  for (const reading of waiting.values()) visit(reading, true);
  return runs;
}

function toCommandPart({ key, step }: CommandStep): TabPart {
  const { command = "", result, number } = step;
  const lines = sanitizeText(result?.text ?? "").split("\n");
  const informative = lines.filter((line) => line.trim() !== "" && line !== `Exit code ${result?.exitCode}`);
  const text = informative
    .slice(-END_OF_FAILURE.lines)
    .map((line) => shorten(line, END_OF_FAILURE.each))
    .join("\n");
  const short = { ...step, command: copyClipped(command, LONGEST_COMMAND), changes: undefined };
  const sent = { ...short, result: result && { ...result, text, changes: undefined } };
  return { type: "call", id: `${number} ${key}`, step: sent, origin: { key, number } };
}

export function buildCommandParts(tree: TreeSteps): TabPart[] {
  const runs = listCommandSteps(tree);
  if (runs.length === 0) return [];
  const failed = runs.filter(({ step }) => getOutcome(step.result) === "failed").length;
  const rewound = runs.filter(({ step }) => step.rewound).length;
  const remarks = joinDetails(
    failed > 0 && `${formatNumber(failed)} failed`,
    rewound > 0 && `${formatNumber(rewound)} in rewound turns`,
  );
  const shown = runs.slice(-MOST_COMMANDS);
  const earlier = runs.length - shown.length;
  return [
    createHeadingPart("total", pluralize(runs.length, "command"), remarks),
    ...(earlier > 0
      ? [createNotePart("earlier", `… ${pluralize(earlier, "earlier command")}, in the transcript`)]
      : []),
    ...shown.flatMap((run, index) => {
      const part = toCommandPart(run);
      const isNew = run.cause && run.cause !== shown[index - 1]?.cause;
      return run.cause && isNew ? [{ ...run.cause, id: `before ${part.id}` }, part] : [part];
    }),
  ];
}
