/** Decides which lessons a tool call triggers. */

import { record } from "../../../model/json.ts";
import type { Lesson } from "../../../model/lesson.ts";
import { fold } from "../../../model/normalize.ts";

const SHELLS = ["bash", "shell", "exec_command", "shell_command", "powershell"];
const EDITORS = ["edit", "multiedit", "write"];

/** Agents have different names for one tool, and Codex both edits and writes by patches. */
function namesOf(tool: string): string[] {
  if (SHELLS.includes(tool)) return SHELLS;
  if (tool === "apply_patch") return [tool, ...EDITORS];
  return EDITORS.includes(tool) ? [tool, "apply_patch"] : [tool];
}

export function commandOf(tool: string, input: unknown): string | undefined {
  const { command } = record(input);
  return SHELLS.includes(tool.toLowerCase()) && typeof command === "string" ? command : undefined;
}

function textsIn(input: unknown): string[] {
  const values = [input];
  for (const value of values)
    if (typeof value === "object" && value) for (const each of Object.values(value)) values.push(each);
  return values.filter((value) => typeof value === "string");
}

const plain = (text: string) => fold(text.replace(/\\\r?\n/g, " ")).trim();
const isLetter = (character = "") => /[a-z\d]/.test(character);

/** `npm` is not in `pnpm`, nor `--force` in `--force-with-lease`. But `-r` is in `-rf`. */
function holds(text: string, trigger: string): boolean {
  for (let at = text.indexOf(trigger); at >= 0; at = text.indexOf(trigger, at + 1)) {
    if (isLetter(trigger[0]) && isLetter(text[at - 1])) continue;
    const [lastWord, next] = [trigger.slice(trigger.lastIndexOf(" ") + 1), text[at + trigger.length]];
    const goesOn = isLetter(next) || (next === "-" && lastWord.startsWith("--"));
    if (!goesOn || !isLetter(trigger.at(-1)) || /^-[a-z]+$/.test(lastWord)) return true;
  }
  return false;
}

/** A lesson with neither a tool nor a trigger fires on nothing. */
export function firesOn(tool: string, input: unknown): (lesson: Lesson) => boolean {
  const names = namesOf(tool.toLowerCase());
  const texts = textsIn(commandOf(tool, input) ?? input).map(plain);
  return (lesson) => {
    if (lesson.tool && !names.includes(lesson.tool.toLowerCase())) return false;
    const trigger = plain(lesson.trigger ?? "");
    return trigger ? texts.some((text) => holds(text, trigger)) : Boolean(lesson.tool);
  };
}
