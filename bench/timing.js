import { spawnSync } from "node:child_process";

/** Runs a program to its end and returns its output and wall time. Throws if it fails. */
export function timeProgram(program, args, options) {
  const start = performance.now();
  const run = spawnSync(program, args, {
    ...options,
    stdio: [options?.input ? "pipe" : "ignore", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - start;
  if (run.error?.code === "ENOENT") throw new Error(`${program} is not installed.`);
  if (run.error) throw run.error;
  // Like grep, a search that finds nothing exits with 1.
  const foundNothing = run.status === 1 && /^(No |$)/.test(run.stderr.toString().replace(/^ah: /, ""));
  if (run.status !== 0 && !foundNothing)
    throw new Error(`${[program, ...args].join(" ")} exited ${run.status}: ${run.stderr}`);
  return { ms, stdout: run.stdout.toString() };
}

export async function timeWork(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the trials in turn, so that a busy moment costs them all alike. Returns each one's results under its name. */
export async function interleave(runs, trials) {
  const results = Object.fromEntries(Object.keys(trials).map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, trial] of Object.entries(trials)) results[name].push(await trial(run));
  }
  return results;
}
