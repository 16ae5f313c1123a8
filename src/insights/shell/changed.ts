/** Lets `changesIn` see what shell lines changed. */
import type { FileChange } from "../../model/event.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { changesOfCall } from "../changes.ts";
import { shellEdits } from "./edits.ts";
import type { Setting } from "./invocations.ts";

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\//;

function changesByLine({ command, folder, result }: CallStep, setting: Setting): FileChange[] {
  if (!command || result?.cause === "refused") return [];
  const isScratch = (path: string) => TEMPORARY.test(path) && !path.startsWith(`${setting.folder}/`);
  return shellEdits(command, { ...setting, folder: folder ?? setting.folder })
    .filter(({ path, despiteFailure }) => !isScratch(path) && (despiteFailure || !result?.failed))
    .map(({ path, change }) => ({ path, kind: change === "delete" ? "delete" : "update", diff: "" }));
}

/** A call whose line changed files becomes a successful edit of them, without a diff. */
export function* withShellChanges(steps: Iterable<Step>, setting: Setting): Generator<Step> {
  for (const step of steps) {
    const changes = step.type === "call" && changesOfCall(step).length === 0 ? changesByLine(step, setting) : [];
    if (step.type !== "call" || changes.length === 0) yield step;
    else yield { ...step, changes, result: step.result && { ...step.result, failed: false, changes } };
  }
}
