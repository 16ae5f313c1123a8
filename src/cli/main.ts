#!/usr/bin/env node
import type * as Hook from "../hook/run.ts";
import type * as Cli from "./dispatch.ts";
import type * as Quick from "./quick.ts";

const QUICK = ["find", "log", "search"];
const version = process.env.AH_BUILD_VERSION ?? "source";
const words = process.argv.slice(2);

async function prepareProcess() {
  const { runBundle } = await import("../runtime/code-cache.ts");
  const { getCurrentHost } = await import("../config/host.ts");
  (await import("../runtime/sudo.ts")).leaveSudo();
  return { runBundle, host: getCurrentHost() };
}

async function start(): Promise<void> {
  const { runBundle, host } = await prepareProcess();
  const { resetHeapFlags } = await import("../runtime/memory.ts");
  const likely = words.slice(0, 1).filter((word) => /^[a-z-]+$/.test(word));
  const run = (file: string, names: readonly string[]) => {
    const { exports, keep } = runBundle<typeof Cli | typeof Quick>(file, host, names);
    const onRun = (name: string) => process.once("exit", () => keep(name, resetHeapFlags));
    return exports.main(words, { host, version, onRun });
  };
  const isQuick = QUICK.includes(words[0] ?? "") || (words[0] === "status" && words.includes("--line"));
  const isDone = isQuick && (await run("./quick.bundle.js", [`quick-${words[0]}`]));
  if (!isDone) await run("./cli.bundle.js", [...likely, "browser"]);
  // Left to end by itself, Node first waits for V8 to finish optimising code that will never run again.
  const isIdle = () => process.getActiveResourcesInfo().every((kind) => /^(Pipe|TTY)Wrap$/.test(kind));
  if (process.stdout.writableLength === 0 && isIdle()) process.exit();
}

/** An agent waits for this at every event, so it reads none of the command line's code. */
async function startHook(): Promise<void> {
  const asks = words.some((word) => ["--help", "-h", "--version", "-V"].includes(word));
  if (asks || (await import("node:tty")).isatty(0)) return start();
  try {
    const { runBundle, host } = await prepareProcess();
    const { exports, keep } = runBundle<typeof Hook>("./hook.bundle.js", host, ["hook"]);
    await exports.runHook(words.slice(1), host, () => process.once("exit", () => keep("hook")));
  } catch {
    // Not even a broken installation may break the agent.
  }
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`ah needs Node 20.19 or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 1;
} else if (words.length === 1 && (words[0] === "--version" || words[0] === "-V")) console.log(`ah ${version}`);
else void (words[0] === "hook" ? startHook() : start());
