import { type Changes, changesIn, type Edit, type Turn } from "../../../insights/changes.ts";
import { counted, grouped } from "../../../model/amounts.ts";
import type { Origin, Part } from "../../../view/tabs/content.ts";
import { cause, heading, listed, note, totalOf } from "./parts.ts";
import { type FamilyRecord, stepsOf } from "./record.ts";

const MOST_FILES = 2000;
const MOST_EDITS = 1500;
const LONGEST_DIFF = 20_000;
const ALL_DIFFS = 2_000_000;

const LEFT_OUT = { failed: "failed", unanswered: "without a result", rewound: "rewound", inherited: "inherited" };

type Caused = Readonly<{ edit: Edit; prompt: Turn["prompt"]; id: string; origin: Origin }>;

export function changesOf(record: FamilyRecord, inherited = false): Changes {
  const subagents = record.subagents.map(({ session }) => session.key);
  return changesIn(record.steps, { inherited, subagents, stepsOf: (key) => stepsOf(record, key) });
}

export function sizeOf({ added, removed }: Changes): string {
  return added + removed > 0 ? `+${grouped(added)} -${grouped(removed)}` : "";
}

/** Each file's edits, under the name that it has last. */
export function editsByFile({ turns }: Changes, key: string): Map<string, Caused[]> {
  const byFile = new Map<string, Caused[]>();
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
function shownEdits({ turns }: Changes): Set<Edit> {
  const shown = new Set<Edit>();
  let room = ALL_DIFFS;
  for (const edit of turns.flatMap(({ edits }) => edits).reverse()) {
    room -= Math.min(edit.diff.length, LONGEST_DIFF);
    if (room < 0 || shown.size === MOST_EDITS) break;
    shown.add(edit);
  }
  return shown;
}

function diffParts({ edit, id, origin }: Caused): Part[] {
  const { diff, kind, movedTo } = edit;
  if (diff.trim() === "") {
    return [note(id, movedTo ? "Moved" : kind === "delete" ? "Deleted" : "The agent recorded no diff", origin)];
  }
  if (diff.length <= LONGEST_DIFF) return [{ type: "diff", id, text: diff, origin }];
  const start = diff.slice(0, LONGEST_DIFF);
  const end = start.lastIndexOf("\n");
  const text = Buffer.from(end > 0 ? start.slice(0, end) : start).toString();
  return [{ type: "diff", id, text, origin }, note(`rest ${id}`, "… the rest is in the transcript (o)", origin)];
}

function editParts(all: readonly Caused[], shown: ReadonlySet<Edit>, key: string): Part[] {
  const kept = all.filter(({ edit }) => shown.has(edit));
  const [first] = all;
  const earlier = `… ${counted(all.length - kept.length, "earlier edit")}; ah diff prints all`;
  return [
    ...(first && kept.length < all.length ? [note(`earlier ${first.id}`, earlier, first.origin)] : []),
    ...kept.flatMap((each, index) => {
      const { prompt, id } = each;
      const isNew = prompt && prompt !== kept[index - 1]?.prompt;
      return [
        ...(isNew ? [cause(`before ${id}`, "you", prompt, { key, number: prompt.number })] : []),
        ...diffParts(each),
      ];
    }),
  ];
}

export function changeParts(record: FamilyRecord): Part[] {
  const changes = changesOf(record);
  const { key } = record.session;
  if (changes.files.length === 0) return [];
  const byFile = editsByFile(changes, key);
  const shown = shownEdits(changes);
  const files = changes.files.slice(0, MOST_FILES).map((file) => {
    const edits = byFile.get(file.path) ?? [];
    return { type: "file" as const, path: file.path, file: totalOf(file), edits, origin: edits[0]?.origin };
  });
  const more = changes.files.length - files.length;
  const leftOut = Object.entries(changes.leftOut).flatMap(([reason, count]) =>
    count > 0 ? `${grouped(count)} ${LEFT_OUT[reason as keyof typeof LEFT_OUT]}` : [],
  );
  return [
    heading(
      "total",
      `${counted(changes.files.length, "file")} changed`,
      listed(sizeOf(changes), leftOut.length > 0 && `edits left out: ${leftOut.join(", ")}`),
    ),
    ...files.map(
      ({ type, path, file, origin }): Part => ({
        type,
        as: "listed",
        id: `listed ${path}`,
        file,
        origin,
        leadsTo: `file ${path}`,
      }),
    ),
    ...(more > 0 ? [note("more", `… ${counted(more, "more file")}; ah diff prints all`)] : []),
    ...files.flatMap(({ type, path, file, origin, edits }): Part[] => [
      { type, as: "opening", id: `file ${path}`, file, origin },
      ...editParts(edits, shown, key),
    ]),
  ];
}
