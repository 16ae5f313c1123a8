/** Extracts the words that a message's author wrote, as opposed to pasted or quoted. */

const COMMON = new Set(
  `about above actually add added after again against all already also always and another any anything are aren't around
  back because been before being below between both but can can't cannot could couldn't did didn't does doesn't doing don't
  done down each either else enough even ever every everything few find first for from get gets getting give goes going good
  got had has hasn't have haven't having her here here's him his how i'd i'll i'm i've instead into isn't it's its just keep
  know last let let's like look looks made make makes many maybe mean might more most much must need needs never new next not
  nothing now off okay once one only onto other our out over own please rather really right run said same say see seems she
  should shouldn't show since some something still such sure take tell than thank thanks that that's the their them then there
  there's these they thing things think this those though through too try two under until use used uses using very want was
  wasn't way we'll we're well were what what's when where whether which while who why will with within without won't work
  works would yeah yes yet you you're you've your`.split(/\s+/),
);

/** Removes code, quotations and redaction markers. */
export function extractProse(text: string): string {
  const outside = text.split("```").filter((_, i) => i % 2 === 0);
  return outside
    .join("\n")
    .replace(/`[^`\n]*`|^>.*|\[redacted[^\]\n]{0,60}\]/gim, " ")
    .replaceAll("’", "'");
}

const SEGMENTS = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
let segmenter: Intl.Segmenter | undefined;

/** Splits on spaces. Scripts that use no spaces are split by dictionary. */
export function segmentWords(text: string): string[] {
  const runs = text.match(/\S+/g) ?? [];
  if (!SEGMENTS.test(text)) return runs;
  return runs.flatMap((run) => {
    if (!SEGMENTS.test(run)) return run;
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    // The segmenter's time grows with the square of its input.
    const segments = (run.match(/.{1,200}/gu) ?? []).flatMap((part) => [...(segmenter?.segment(part) ?? [])]);
    return segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  });
}

/** The word in lower case, unless it is a common one, a path, a number or an identifier. */
export function toSignificantWord(run: string): string | null {
  const word = /^[("']?(\p{L}[\p{L}\p{M}']{2,22}\p{L})[)"'.,:;!?]{0,3}$/u.exec(run)?.[1];
  if (word === undefined || /\p{Ll}\p{Lu}/u.test(word)) return null;
  const lower = word.toLowerCase();
  return COMMON.has(lower) ? null : lower;
}
