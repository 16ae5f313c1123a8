const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** For agents that store the first prompt, whole or cut short, as the title until the session is given a name. */
export function givenTitle(title: string | undefined, firstPrompt = ""): string | undefined {
  const prompt = squeezed(firstPrompt);
  const name = squeezed(title ?? "");
  const cut = /^(.+?) ?(?:\.\.\.|…)$/.exec(name)?.[1];
  return !name || name === prompt || (cut && prompt.startsWith(cut)) ? undefined : title;
}
