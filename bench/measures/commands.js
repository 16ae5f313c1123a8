import { ratioRow } from "../report.js";
import { interleave, timeProgram } from "../timing.js";

/** A measure: with a warm index, `ah WORDS` takes at most so many times `node -e 0`. `mostOf` picks that from the targets. */
export function againstNode(words, mostOf) {
  return async ({ ah, node, runs, targets }) => {
    ah(["sync"]);
    const { ours, bare } = await interleave(runs, { ours: () => ah(words).ms, bare: () => node(["-e", "0"]).ms });
    return [ratioRow(`ah ${words.join(" ")}`, ours, { name: "node -e 0", times: bare }, mostOf(targets))];
  };
}

/** Each run takes another of the planted words. */
export async function rareSearch({ ah, runs, sources, targets, truth }) {
  const words = truth.needles.filter((needle) => needle.shape === "word").map((needle) => needle.text);
  const searchWith = (search) => (run) => {
    const word = words[run % words.length];
    const { ms, stdout } = search(word);
    if (stdout === "") throw new Error(`A search for ${word} found nothing.`);
    return ms;
  };
  ah(["sync"]);
  const { ours, ripgrep } = await interleave(runs, {
    ours: searchWith((word) => ah(["search", word, "-a"])),
    ripgrep: searchWith((word) => timeProgram("rg", ["--no-config", "--no-ignore", "-i", "-l", word, ...sources])),
  });
  return [ratioRow("ah search RARE -a", ours, { name: "rg -i -l", times: ripgrep }, targets.search)];
}
