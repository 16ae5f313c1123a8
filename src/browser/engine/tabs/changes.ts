import { collectChanges, type Edit, type EditTurn, type SessionChanges } from "../../../insights/changes.ts";
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import type { StepRef, TabPart } from "../../../view/tabs/content.ts";
import { createCausePart, createHeadingPart, createNotePart, joinDetails, toFileTotal } from "./parts.ts";
import { getSubagentSteps, type TreeSteps } from "./record.ts";

const MOST_FILES = 2000;
const MOST_EDITS = 1500;
const LONGEST_DIFF = 20_000;
const ALL_DIFFS = 2_000_000;

const LEFT_OUT = { failed: "failed", unanswered: "without a result", rewound: "rewound", inherited: "inherited" };

type PromptedEdit = Readonly<{ edit: Edit; prompt: EditTurn["prompt"]; id: string; origin: StepRef }>;

export function collectTreeChanges(record: TreeSteps, inherited = false): SessionChanges {
  const subagents = record.subagents.map(({ session }) => session.key);
  return collectChanges(record.steps, { inherited, subagents, readSteps: (key) => getSubagentSteps(record, key) });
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
  if (diff.trim() === "") {
    return [
      createNotePart(id, movedTo ? "Moved" : kind === "delete" ? "Deleted" : "The agent recorded no diff", origin),
    ];
  }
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
      const isNew = prompt && prompt !== kept[index - 1]?.prompt;
      return [
        ...(isNew ? [createCausePart(`before ${id}`, "you", prompt, { key, number: prompt.number })] : []),
        ...buildDiffParts(each),
      ];
    }),
  ];
}

export function buildChangeParts(record: TreeSteps): TabPart[] {
  const changes = collectTreeChanges(record);
  const { key } = record.session;
  if (changes.files.length === 0) return [];
  const byFile = groupEditsByFile(changes, key);
  const shown = selectShownEdits(changes);
  const files = changes.files.slice(0, MOST_FILES).map((file) => {
    const edits = byFile.get(file.path) ?? [];
    return { type: "file" as const, path: file.path, file: toFileTotal(file), edits, origin: edits[0]?.origin };
  });
  const more = changes.files.length - files.length;
  const leftOut = Object.entries(changes.leftOut).flatMap(([reason, count]) =>
    count > 0 ? `${formatNumber(count)} ${LEFT_OUT[reason as keyof typeof LEFT_OUT]}` : [],
  );
  return [
    createHeadingPart(
      "total",
      `${pluralize(changes.files.length, "file")} changed`,
      joinDetails(formatChangeSize(changes), leftOut.length > 0 && `edits left out: ${leftOut.join(", ")}`),
    ),
    ...files.map(
      ({ type, path, file, origin }): TabPart => ({
        type,
        as: "listed",
        id: `listed ${path}`,
        file,
        origin,
        leadsTo: `file ${path}`,
      }),
    ),
    ...(more > 0 ? [createNotePart("more", `… ${pluralize(more, "more file")}; ah diff prints all`)] : []),
    ...files.flatMap(({ type, path, file, origin, edits }): TabPart[] => [
      { type, as: "opening", id: `file ${path}`, file, origin },
      ...buildEditParts(edits, shown, key),
    ]),
  ];
}
