import { oneLine } from "../../model/safe-text.ts";

/** For agents that store the first prompt, whole or cut short, as the title until the session is given a name. */
export function givenTitle(title: string | undefined, firstPrompt = ""): string | undefined {
  const prompt = oneLine(firstPrompt);
  const name = oneLine(title ?? "");
  const cut = /^(.+?) ?(?:\.\.\.|…)$/.exec(name)?.[1];
  return !name || name === prompt || (cut && prompt.startsWith(cut)) ? undefined : title;
}
