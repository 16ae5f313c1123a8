/** Decides which lessons a tool call triggers. */

import { asRecord } from "../../../model/json.ts";
import type { Lesson } from "../../../model/lesson.ts";
import { normalize } from "../../../model/normalize.ts";

const SHELLS = ["bash", "shell", "exec_command", "shell_command", "powershell"];
const EDITORS = ["edit", "multiedit", "write"];

/** Agents have different names for one tool, and Codex both edits and writes by patches. */
function listToolAliases(tool: string): string[] {
  if (SHELLS.includes(tool)) return SHELLS;
  if (tool === "apply_patch") return [tool, ...EDITORS];
  return EDITORS.includes(tool) ? [tool, "apply_patch"] : [tool];
}

export function getShellCommand(tool: string, input: unknown): string | undefined {
  const { command } = asRecord(input);
  return SHELLS.includes(tool.toLowerCase()) && typeof command === "string" ? command : undefined;
}

function collectStrings(input: unknown): string[] {
  const values = [input];
  for (const value of values)
    if (typeof value === "object" && value) for (const each of Object.values(value)) values.push(each);
  return values.filter((value) => typeof value === "string");
}

const normalizeTrigger = (text: string) => normalize(text.replace(/\\\r?\n/g, " ")).trim();
const isLetter = (character = "") => /[a-z\d]/.test(character);

/** `npm` is not in `pnpm`, nor `--force` in `--force-with-lease`. But `-r` is in `-rf`. */
function containsTrigger(text: string, trigger: string): boolean {
  for (let at = text.indexOf(trigger); at >= 0; at = text.indexOf(trigger, at + 1)) {
    if (isLetter(trigger[0]) && isLetter(text[at - 1])) continue;
    const [lastWord, next] = [trigger.slice(trigger.lastIndexOf(" ") + 1), text[at + trigger.length]];
    const goesOn = isLetter(next) || (next === "-" && lastWord.startsWith("--"));
    if (!goesOn || !isLetter(trigger.at(-1)) || /^-[a-z]+$/.test(lastWord)) return true;
  }
  return false;
}

/** A lesson with neither a tool nor a trigger fires on nothing. */
export function createFiringTest(tool: string, input: unknown): (lesson: Lesson) => boolean {
  const names = listToolAliases(tool.toLowerCase());
  const texts = collectStrings(getShellCommand(tool, input) ?? input).map(normalizeTrigger);
  return (lesson) => {
    if (lesson.tool && !names.includes(lesson.tool.toLowerCase())) return false;
    const trigger = normalizeTrigger(lesson.trigger ?? "");
    return trigger ? texts.some((text) => containsTrigger(text, trigger)) : Boolean(lesson.tool);
  };
}
