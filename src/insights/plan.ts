/** The plan that a session wrote, and the files that it names. */
import type { Time } from "../model/event.ts";
import type { Step } from "../model/step.ts";
import { isPlanFile, listCallChanges } from "./changes.ts";
import { parseCheckboxes } from "./checklist.ts";
import { FileReplay } from "./replay.ts";

export type PlanDraft = Readonly<{
  number: number;
  at: Time;
  /** Markdown. */
  text: string;
  /** `proposed`: no answer is recorded. `replaced`: a later plan took its place. */
  outcome: "accepted" | "proposed" | "rejected" | "replaced" | "rewound";
}>;

export type Plans = Readonly<{
  /** The last plan that was neither rejected nor rewound. */
  final: PlanDraft | null;
  dropped: readonly PlanDraft[];
}>;

function toPlanDraft(step: Step): PlanDraft | undefined {
  if ((step.type === "reply" || step.type === "unknown") && step.proposal)
    return { number: step.number, at: step.at, text: step.text, outcome: step.rewound ? "rewound" : "proposed" };
  // Among an agent's own documents, a report of the work is no plan.
  if (step.type !== "call" || /^(?!.*plan).*\.md$/i.test(step.subject ?? "")) return undefined;
  const text = step.plan?.text?.trim();
  if (!text || parseCheckboxes(text)) return undefined;
  const answer = step.result ? (step.result.failed ? "rejected" : "accepted") : "proposed";
  return { number: step.number, at: step.at, text, outcome: step.rewound ? "rewound" : answer };
}

/** The plan file as this call left it. */
function readPlanFileDraft(step: Step, replay: FileReplay): PlanDraft | undefined {
  if (step.type !== "call" || step.rewound || step.result?.failed) return undefined;
  const change = listCallChanges(step).find(({ path }) => isPlanFile(path));
  const text = change && replay.getContent(replay.applyChange(change).path)?.trim();
  return text ? { number: step.number, at: step.at, text, outcome: "proposed" } : undefined;
}

/** Whether `collectPlans` or `buildChecklist` has any use for a step. */
export function concernsPlan(step: Step): boolean {
  if (step.type !== "call") return toPlanDraft(step) !== undefined;
  return step.plan !== undefined || listCallChanges(step).some(({ path }) => isPlanFile(path));
}

/** `carried` holds the entries whose plans another session carried out. The agent records those plans as refused. */
export function collectPlans(steps: Iterable<Step>, carried: Pick<ReadonlySet<number>, "has"> = new Set()): Plans {
  const drafts: PlanDraft[] = [];
  const replay = new FileReplay();
  /** The plan file counts as a draft only until the plan is submitted. */
  let inFile: PlanDraft | undefined;
  for (const step of steps) {
    const draft = toPlanDraft(step);
    if (draft) drafts.push(carried.has(draft.number) ? { ...draft, outcome: "accepted" } : draft);
    inFile = draft ? undefined : (readPlanFileDraft(step, replay) ?? inFile);
  }
  if (inFile) drafts.push(inFile);
  const isInEffect = ({ outcome }: PlanDraft) => outcome === "accepted" || outcome === "proposed";
  const final = drafts.findLast(isInEffect) ?? null;
  const others = drafts.filter(({ text }) => text !== final?.text);
  return { final, dropped: others.map((draft) => (isInEffect(draft) ? { ...draft, outcome: "replaced" } : draft)) };
}

/** Without a folder, only these endings tell `cart.ts` from `cart.total`. */
const ENDING =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|[ch]pp|cs|php|sh|sql|html?|s?css|vue|svelte|mdx?|rst|txt|jsonc?|ya?ml|toml|ini|cfg|xml|csv|lock|proto|tf|lua|exs?|dart|scala|zig|gradle|ipynb)$/;
const BARE_NAME = /^(?:Makefile|Dockerfile|Gemfile|\.env(?:\.\w+)?|\.\w+(?:ignore|rc))$/;
const PRODUCT = /^(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js$/;

function looksLikeFile(word: string): boolean {
  const name = word.split("/").at(-1) ?? "";
  if (PRODUCT.test(word)) return false;
  return (
    BARE_NAME.test(name) || (/^[^.]|^\..+\./.test(name) && (name === word ? ENDING : /\.[a-z]\w{0,7}$/).test(name))
  );
}

const toForwardSlashes = (path: string) => path.replaceAll("\\", "/");
const isNamed = (path: string, name: string) => `/${toForwardSlashes(path)}`.endsWith(`/${name}`);

/** The files that a text names, once each. A word that is the end of a path in `known` is one whatever it looks like. */
export function findMentionedFiles(text: string, known: readonly string[] = []): string[] {
  const knownNames = new Set(known.map((path) => toForwardSlashes(path).split("/").at(-1)));
  const withoutUrls = toForwardSlashes(text.replaceAll("file://", "").replace(/:\/\/\S+/g, " "));
  const words = withoutUrls.match(/(?:\b[A-Za-z]:(?=\/))?[\p{L}\p{N}_.~@/-]+/gu) ?? [];
  const names = words
    .filter((word) => word.length < 300)
    .map((word) => word.replace(/\.+$/, "").replace(/^(?:@|\.\/)/, ""))
    .filter((word) => looksLikeFile(word) || (/[./A-Z]/.test(word) && knownNames.has(word.split("/").at(-1))));
  const distinct = [...new Set(names)];
  return distinct.filter((name) => !distinct.some((other) => other !== name && isNamed(other, name)));
}

/** `path` is that of the changed file, or else as the plan spells it. */
export type PlannedFile = Readonly<{ path: string; planned: boolean; changed: boolean }>;

/** The files that `text` names, then the other paths of `changed`. */
export function comparePlannedFiles(text: string, changed: readonly string[]): PlannedFile[] {
  const files = new Map<string, PlannedFile>();
  for (const name of findMentionedFiles(text, changed)) {
    const paths = changed.filter((path) => isNamed(path, name));
    for (const path of paths.length > 0 ? paths : [name])
      files.set(path, { path, planned: true, changed: paths.length > 0 });
  }
  for (const path of changed) if (!files.has(path)) files.set(path, { path, planned: false, changed: true });
  return [...files.values()];
}
