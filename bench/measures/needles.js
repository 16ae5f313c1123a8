import { readFileSync } from "node:fs";
import { join } from "node:path";

const escapePattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function isFound({ ah, home }, { text, path, kind }) {
  const { stdout } = ah(["search", "-a", "--json", `--query=${escapePattern(text)}`]);
  const hits = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return hits.some((hit) => hit.kind === kind) && hits.every((hit) => hit.path === join(home, path));
}

/** Each planted text is found with its kind, in its own session and no other. */
export function measureNeedles(workspace) {
  const all = workspace.truth.needles;
  const missed = all.filter((needle) => !isFound(workspace, needle));
  for (const { text, agent, kind } of missed) console.error(`Not found in ${agent}'s ${kind} text: ${text}`);
  const inRawFile = all.filter(({ text, path }) => readFileSync(join(workspace.home, path)).includes(text));
  return [
    {
      what: "Needles found, right session and kind",
      result: `${all.length - missed.length} of ${all.length}`,
      baseline: `scan of the raw files: ${inRawFile.length}`,
      target: `${all.length}`,
      met: missed.length === 0,
    },
  ];
}
