// Chooses small and large inputs from whatever history is measured, so that none is tuned to.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The entries of `values` with their counts, the rarest first. */
function countValues(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => a[1] - b[1]);
}

/** A repository with one commit, for `ah why` to trace. */
function createRepository({ env, scratch }, text) {
  const folder = join(scratch, "repository");
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  writeFileSync(join(folder, "index.ts"), `${text}\n`);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: folder, env });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Add the index");
  return folder;
}

/**
 * `small` is the session of median size, and `large` and `second` are the two largest. `rare` is a word of one
 * session's first prompt, `folder` the one with the most sessions, `file` the most edited file, `year` the busiest,
 * and `week` the start of the last seven days.
 */
export function chooseInputs(workspace) {
  const list = (...words) =>
    workspace
      .ah([...words, "-a", "--json"])
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  workspace.ah(["sync"]);
  const all = list("log", "-n", "0", "-o", "id,cwd,path,size,turns,first_prompt,modified_at");
  // With few prompts, the end of a session may be on the screen with its start.
  const sessions = all.filter(({ turns }) => turns >= 3).sort((a, b) => a.size - b.size);
  const words = countValues(all.flatMap((session) => session.first_prompt?.match(/\b[a-z]{10,}\b/g) ?? []));
  const [planted] = workspace.truth.needles?.filter(({ shape }) => shape === "word") ?? [];
  const rare = planted?.text ?? words[0][0];
  return {
    small: sessions[sessions.length >> 1],
    large: sessions.at(-1),
    second: sessions.at(-2),
    rare,
    folder: countValues(all.map(({ cwd }) => cwd)).at(-1)[0],
    year: countValues(all.map((session) => session.modified_at.slice(0, 4))).at(-1)[0],
    week: new Date(Date.parse(all[0].modified_at) - 7 * 86_400_000).toISOString().slice(0, 10),
    file: list("edits")[0].file,
    repository: createRepository(workspace, `export const ${rare} = 1;`),
  };
}
