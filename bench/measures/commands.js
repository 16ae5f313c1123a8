import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { chooseInputs } from "../inputs.js";
import { reportRatio } from "../report.js";
import { interleave, timeProgram } from "../timing.js";

/**
 * Creates a measure that compares `ah WORDS`, on a warm index, with `node -e 0`. `getLimit` picks the highest allowed
 * ratio from the targets.
 */
export function createCommandMeasure(words, getLimit) {
  return async ({ ah, node, runs, targets }) => {
    ah(["sync"]);
    const { ours, bare } = await interleave(runs, { ours: () => ah(words).ms, bare: () => node(["-e", "0"]).ms });
    return [reportRatio(`ah ${words.join(" ")}`, ours, { name: "node -e 0", times: bare }, getLimit(targets))];
  };
}

const runRipgrep = (pattern, folders) =>
  timeProgram("rg", ["--no-config", "--no-ignore", "-i", "-l", pattern, ...folders]);

/** Each run takes another of the planted words. */
export async function measureRareSearch({ ah, runs, sources, targets, truth }) {
  const words = truth.needles.filter((needle) => needle.shape === "word").map((needle) => needle.text);
  const searchWith = (search) => (run) => {
    const word = words[run % words.length];
    const { ms, stdout } = search(word);
    if (stdout === "") throw new Error(`A search for ${word} found nothing.`);
    return ms;
  };
  const compareWithRipgrep = async (what, before, most) => {
    const { ours, ripgrep } = await interleave(runs, {
      ours: searchWith((word) => {
        before();
        return ah(["search", word, "-a"]);
      }),
      ripgrep: searchWith((word) => runRipgrep(word, sources)),
    });
    return reportRatio(what, ours, { name: "rg -i -l", times: ripgrep }, most);
  };
  // Setting a file's mode to its current value updates its change time without changing its content.
  const [folder] = sources;
  const [{ file }] = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({ file: join(folder, name), at: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.at - a.at);
  const touch = () => chmodSync(file, statSync(file).mode);
  ah(["sync"]);
  return [
    await compareWithRipgrep("ah search RARE -a", () => {}, targets.search),
    await compareWithRipgrep("The same, just after a file has changed", touch, targets.searchAfterChange),
  ];
}

/** Searches that the Bloom filters cannot narrow. */
export async function measureScans(workspace) {
  const { ah, runs, sources, targets } = workspace;
  const { rare } = chooseInputs(workspace);
  const compare = async (command, pattern, most) => {
    const { ours, ripgrep } = await interleave(runs, {
      ours: () => ah([...command.split(" "), pattern]).ms,
      ripgrep: () => runRipgrep(pattern, sources).ms,
    });
    return reportRatio(
      `ah ${command} ${pattern === rare ? "RARE" : pattern}`,
      ours,
      { name: "rg -i -l", times: ripgrep },
      most,
    );
  };
  return [
    await compare("log -a --raw-search -q", rare, targets.rawSearch),
    await compare("search -a", "[0-9]{3}-[a-z]{5}:", targets.patternSearch),
  ];
}
