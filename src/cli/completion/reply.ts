/** `ah --complete SHELL ...`, which only the scripts call. The first line of the reply is the kind of the offers. */
import type { Host } from "../../config/host.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Offer } from "./indexed.ts";
import { offersAt } from "./offers.ts";
import { placeOf } from "./place.ts";
import { quotedIn, splitTyped } from "./quoting.ts";
import { shellNamed } from "./scripts.ts";

/** Bash gives the line up to the cursor, and the end of it that a completion will replace. */
async function forBash([line = "", replaced = ""]: readonly string[], host: Host): Promise<string[]> {
  const { earlier, word } = splitTyped(line);
  const { kind, kept, offers } = await offersAt(placeOf(earlier.slice(1), word), word, host);
  const staying = splitTyped(line.slice(0, line.length - replaced.length));
  return [kind, ...offers.map(([value]) => quotedIn(staying.quote, (kept + value).slice(staying.word.length)))];
}

function zshLine([value, description]: Offer): string {
  const escaped = (text: string) => text.replace(/[\\:]/g, "\\$&");
  return description ? `${escaped(value)}:${escaped(safeLine(description))}` : escaped(value);
}

/** Zsh and fish give the words, of which the last is still quoted. They quote what they insert. */
async function forOthers(shell: "zsh" | "fish", words: readonly string[], host: Host): Promise<string[]> {
  const { word } = splitTyped(words.at(-1) ?? "");
  const { kind, kept, offers } = await offersAt(placeOf(words.slice(0, -1), word), word, host);
  const fishLine = ([value, description = ""]: Offer) => `${kept}${value}\t${safeLine(description)}`;
  return [kind, kept, ...offers.map(shell === "zsh" ? zshLine : fishLine)];
}

export async function completionReply([name = "", ...words]: readonly string[], host: Host): Promise<string> {
  const shell = shellNamed(name);
  const lines = await (shell === "bash" ? forBash(words, host) : forOthers(shell, words, host));
  return `${lines.join("\n")}\n`;
}
