import {
  type ChangedFile,
  collectChanges,
  type Edit,
  type EditTurn,
  type SessionChanges,
} from "../../../insights/changes.ts";
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import type { FileTotal, StepRef, TabPart } from "../../../view/tabs/content.ts";
import { createCausePart, createHeadingPart, createNotePart, joinDetails } from "./parts.ts";
import type { TreeSteps } from "./record.ts";

const MOST_FILES = 2000;
const MOST_EDITS = 1500;
const LONGEST_DIFF = 20_000;
const ALL_DIFFS = 2_000_000;

const LEFT_OUT = { failed: "failed", unanswered: "without a result", rewound: "rewound", inherited: "inherited" };

type PromptedEdit = Readonly<{ edit: Edit; prompt: EditTurn["prompt"]; id: string; origin: StepRef }>;

export function collectTreeChanges(tree: TreeSteps, inherited = false): SessionChanges {
  const subagents = tree.subagents.map(({ session }) => session.key);
  const readSteps = (key: string) => tree.subagents.find(({ session }) => session.key === key)?.steps ?? [];
  return collectChanges(tree.steps, { inherited, subagents, readSteps });
}

export function formatChangeSize({ added, removed }: SessionChanges): string {
  return added + removed > 0 ? `+${formatNumber(added)} -${formatNumber(removed)}` : "";
}

/** Each file's edits, under the name that it has last. */
export function groupEditsByFile({ turns }: SessionChanges, key: string): Map<string, PromptedEdit[]> {
  const byFile = new Map<string, PromptedEdit[]>();
  for (const { prompt, edits } of turns) {
    for (const edit of edits) {
      const origin = { key: edit.subagent ?? key, number: edit.number };
      const all = byFile.get(edit.path) ?? [];
      all.push({ edit, prompt, origin, id: `${origin.number} ${origin.key} ${edit.path} ${all.length}` });
      byFile.delete(edit.path);
      byFile.set(edit.movedTo ?? edit.path, all);
    }
  }
  return byFile;
}

/** Selects the newest edits that fit. */
function selectShownEdits({ turns }: SessionChanges): Set<Edit> {
  const shown = new Set<Edit>();
  let room = ALL_DIFFS;
  for (const edit of turns.flatMap(({ edits }) => edits).reverse()) {
    room -= Math.min(edit.diff.length, LONGEST_DIFF);
    if (room < 0 || shown.size === MOST_EDITS) break;
    shown.add(edit);
  }
  return shown;
}

function buildDiffParts({ edit, id, origin }: PromptedEdit): TabPart[] {
  const { diff, kind, movedTo } = edit;
  const reason = movedTo ? "Moved" : kind === "delete" ? "Deleted" : "The agent recorded no diff";
  if (diff.trim() === "") return [createNotePart(id, reason, origin)];
  if (diff.length <= LONGEST_DIFF) return [{ type: "diff", id, text: diff, origin }];
  const start = diff.slice(0, LONGEST_DIFF);
  const end = start.lastIndexOf("\n");
  const text = Buffer.from(end > 0 ? start.slice(0, end) : start).toString();
  return [
    { type: "diff", id, text, origin },
    createNotePart(`rest ${id}`, "… the rest is in the transcript (o)", origin),
  ];
}

function buildEditParts(all: readonly PromptedEdit[], shown: ReadonlySet<Edit>, key: string): TabPart[] {
  const kept = all.filter(({ edit }) => shown.has(edit));
  const [first] = all;
  const earlier = `… ${pluralize(all.length - kept.length, "earlier edit")}; ah diff prints all`;
  return [
    ...(first && kept.length < all.length ? [createNotePart(`earlier ${first.id}`, earlier, first.origin)] : []),
    ...kept.flatMap((each, index) => {
      const { prompt, id } = each;
      if (!prompt || prompt === kept[index - 1]?.prompt) return buildDiffParts(each);
      return [createCausePart(`before ${id}`, "you", prompt, { key, number: prompt.number }), ...buildDiffParts(each)];
    }),
  ];
}

function toFileTotal({ path, movedFrom, kind, added, removed }: ChangedFile): FileTotal {
  return { path: movedFrom ?? path, movedTo: movedFrom && path, kind, added, removed };
}

export function buildChangeParts(tree: TreeSteps): TabPart[] {
  const changes = collectTreeChanges(tree);
  const { key } = tree.session;
  if (changes.files.length === 0) return [];
  const byFile = groupEditsByFile(changes, key);
  const shown = selectShownEdits(changes);
  const files = changes.files.slice(0, MOST_FILES).map((file) => {
    const edits = byFile.get(file.path) ?? [];
    const part = { type: "file" as const, file: toFileTotal(file), origin: edits[0]?.origin };
    const opening: TabPart = { ...part, as: "opening", id: `file ${file.path}` };
    const listed: TabPart = { ...part, as: "listed", id: `listed ${file.path}`, leadsTo: opening.id };
    return { listed, details: [opening, ...buildEditParts(edits, shown, key)] };
  });
  const more = changes.files.length - files.length;
  const leftOut = Object.entries(changes.leftOut).flatMap(([reason, count]) =>
    count > 0 ? `${formatNumber(count)} ${LEFT_OUT[reason as keyof typeof LEFT_OUT]}` : [],
  );
  const note = joinDetails(formatChangeSize(changes), leftOut.length > 0 && `edits left out: ${leftOut.join(", ")}`);
  return [
    createHeadingPart("total", `${pluralize(changes.files.length, "file")} changed`, note),
    ...files.map(({ listed }) => listed),
    ...(more > 0 ? [createNotePart("more", `… ${pluralize(more, "more file")}; ah diff prints all`)] : []),
    ...files.flatMap(({ details }) => details),
  ];
}
