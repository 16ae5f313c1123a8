/** Lets `collectChanges` see what shell lines changed. */
import type { FileChange } from "../../model/event.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { listCallChanges } from "../changes.ts";
import { findShellEdits } from "./edits.ts";
import type { ShellContext } from "./invocations.ts";

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\//;

function listCommandChanges({ command, folder, result }: CallStep, setting: ShellContext): FileChange[] {
  if (!command || result?.cause === "refused") return [];
  const isScratch = (path: string) => TEMPORARY.test(path) && !path.startsWith(`${setting.folder}/`);
  return findShellEdits(command, { ...setting, folder: folder ?? setting.folder })
    .filter(({ path, despiteFailure }) => !isScratch(path) && (despiteFailure || !result?.failed))
    .map(({ path, change }) => ({ path, kind: change === "delete" ? "delete" : "update", diff: "" }));
}

/** A call whose line changed files becomes a successful edit of them, without a diff. */
export function* addShellChanges(steps: Iterable<Step>, setting: ShellContext): Generator<Step> {
  for (const step of steps) {
    const changes = step.type === "call" && listCallChanges(step).length === 0 ? listCommandChanges(step, setting) : [];
    if (step.type !== "call" || changes.length === 0) yield step;
    else yield { ...step, changes, result: step.result && { ...step.result, failed: false, changes } };
  }
}
