/** `ah --complete SHELL ...`, which only the scripts call. The first line of the reply is the kind of the offers. */
import type { Host } from "../../config/host.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { listCompletions } from "./completions.ts";
import type { Completion } from "./indexed.ts";
import { quoteCompletion, splitTyped } from "./quoting.ts";
import { resolveShell } from "./scripts.ts";
import { findCompletionSlot } from "./slot.ts";

/** Bash gives the line up to the cursor, and the end of it that a completion will replace. */
async function replyToBash([line = "", replaced = ""]: readonly string[], host: Host): Promise<string[]> {
  const { earlier, word } = splitTyped(line);
  const { kind, kept, offers } = await listCompletions(findCompletionSlot(earlier.slice(1), word), word, host);
  const staying = splitTyped(line.slice(0, line.length - replaced.length));
  return [kind, ...offers.map(([value]) => quoteCompletion(staying.quote, (kept + value).slice(staying.word.length)))];
}

function formatZshLine([value, description]: Completion): string {
  const escapeColons = (text: string) => text.replace(/[\\:]/g, "\\$&");
  return description ? `${escapeColons(value)}:${escapeColons(sanitizeLine(description))}` : escapeColons(value);
}

/** Zsh and fish give the words, of which the last is still quoted. They quote what they insert. */
async function replyToZshOrFish(shell: "zsh" | "fish", words: readonly string[], host: Host): Promise<string[]> {
  const { word } = splitTyped(words.at(-1) ?? "");
  const { kind, kept, offers } = await listCompletions(findCompletionSlot(words.slice(0, -1), word), word, host);
  const formatFishLine = ([value, description = ""]: Completion) => `${kept}${value}\t${sanitizeLine(description)}`;
  return [kind, kept, ...offers.map(shell === "zsh" ? formatZshLine : formatFishLine)];
}

export async function buildCompletionReply([name = "", ...words]: readonly string[], host: Host): Promise<string> {
  const shell = resolveShell(name);
  const lines = await (shell === "bash" ? replyToBash(words, host) : replyToZshOrFish(shell, words, host));
  return `${lines.join("\n")}\n`;
}
