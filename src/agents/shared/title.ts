import { collapseWhitespace } from "../../model/safe-text.ts";

/** For agents that store the first prompt, whole or cut short, as the title until the session is given a name. */
export function dropDefaultTitle(title: string | undefined, firstPrompt = ""): string | undefined {
  const prompt = collapseWhitespace(firstPrompt);
  const name = collapseWhitespace(title ?? "");
  const cut = /^(.+?) ?(?:\.\.\.|…)$/.exec(name)?.[1];
  return !name || name === prompt || (cut && prompt.startsWith(cut)) ? undefined : title;
}
