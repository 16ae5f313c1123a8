/** The plan that a session wrote, and the files that it names. */
import type { Time } from "../model/event.ts";
import type { Step } from "../model/step.ts";
import { changesOfCall, isPlanFile } from "./changes.ts";
import { boxedSteps } from "./checklist.ts";
import { Replay } from "./replay.ts";

export type Draft = Readonly<{
  number: number;
  at: Time;
  /** Markdown. */
  text: string;
  /** `proposed`: no answer is recorded. `replaced`: a later plan took its place. */
  outcome: "accepted" | "proposed" | "rejected" | "replaced" | "rewound";
}>;

export type Plans = Readonly<{
  /** The last plan that was neither rejected nor rewound. */
  final: Draft | null;
  dropped: readonly Draft[];
}>;

function draftOf(step: Step): Draft | undefined {
  if ((step.type === "reply" || step.type === "unknown") && step.proposal)
    return { number: step.number, at: step.at, text: step.text, outcome: step.rewound ? "rewound" : "proposed" };
  // Among an agent's own documents, a report of the work is no plan.
  if (step.type !== "call" || /^(?!.*plan).*\.md$/i.test(step.subject ?? "")) return undefined;
  const text = step.plan?.text?.trim();
  if (!text || boxedSteps(text)) return undefined;
  const answer = step.result ? (step.result.failed ? "rejected" : "accepted") : "proposed";
  return { number: step.number, at: step.at, text, outcome: step.rewound ? "rewound" : answer };
}

/** The plan file as this call left it. */
function fileDraftOf(step: Step, replay: Replay): Draft | undefined {
  if (step.type !== "call" || step.rewound || step.result?.failed) return undefined;
  const change = changesOfCall(step).find(({ path }) => isPlanFile(path));
  const text = change && replay.contentOf(replay.exact(change).path)?.trim();
  return text ? { number: step.number, at: step.at, text, outcome: "proposed" } : undefined;
}

/** Whether `plansIn` or `checklistOf` has any use for a step. */
export function concernsPlan(step: Step): boolean {
  if (step.type !== "call") return draftOf(step) !== undefined;
  return step.plan !== undefined || changesOfCall(step).some(({ path }) => isPlanFile(path));
}

/** `carried` holds the entries whose plans another session carried out. The agent records those plans as refused. */
export function plansIn(steps: Iterable<Step>, carried: Pick<ReadonlySet<number>, "has"> = new Set()): Plans {
  const drafts: Draft[] = [];
  const replay = new Replay();
  /** The plan file counts as a draft only until the plan is submitted. */
  let inFile: Draft | undefined;
  for (const step of steps) {
    const draft = draftOf(step);
    if (draft) drafts.push(carried.has(draft.number) ? { ...draft, outcome: "accepted" } : draft);
    inFile = draft ? undefined : (fileDraftOf(step, replay) ?? inFile);
  }
  if (inFile) drafts.push(inFile);
  const stands = ({ outcome }: Draft) => outcome === "accepted" || outcome === "proposed";
  const final = drafts.findLast(stands) ?? null;
  const others = drafts.filter(({ text }) => text !== final?.text);
  return { final, dropped: others.map((draft) => (stands(draft) ? { ...draft, outcome: "replaced" } : draft)) };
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

const slashed = (path: string) => path.replaceAll("\\", "/");
const isNamed = (path: string, name: string) => `/${slashed(path)}`.endsWith(`/${name}`) || slashed(path) === name;

/** The files that a text names, once each. A word that is the end of a path in `known` is one whatever it looks like. */
export function filesNamed(text: string, known: readonly string[] = []): string[] {
  const knownNames = new Set(known.map((path) => slashed(path).split("/").at(-1)));
  const words =
    slashed(text.replaceAll("file://", "").replace(/:\/\/\S+/g, " ")).match(
      /(?:\b[A-Za-z]:(?=\/))?[\p{L}\p{N}_.~@/-]+/gu,
    ) ?? [];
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
export function plannedFiles(text: string, changed: readonly string[]): PlannedFile[] {
  const files = new Map<string, PlannedFile>();
  for (const name of filesNamed(text, changed)) {
    const paths = changed.filter((path) => isNamed(path, name));
    for (const path of paths.length > 0 ? paths : [name])
      files.set(path, { path, planned: true, changed: paths.length > 0 });
  }
  for (const path of changed) if (!files.has(path)) files.set(path, { path, planned: false, changed: true });
  return [...files.values()];
}
