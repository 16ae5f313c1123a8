import type { Context } from "../config/context.ts";
import type { Remote } from "../config/settings.ts";
import { createInitialRequest, type ListRequest } from "../view/protocol.ts";
import { type Engine, startEngine } from "./engine.ts";

async function createEngine(context: Context, first: ListRequest, remotes: readonly Remote[]): Promise<Engine> {
  const local = startEngine(context, first);
  if (remotes.length === 0) return local;
  const { RemoteEngine } = await import("./engine/remote-engine.ts");
  return new RemoteEngine(local, remotes, context.host, first);
}

async function openBrowser(context: Context, query: string, demo: boolean, remotes: readonly Remote[] = []) {
  // The search thread starts first, so that it reads the index while this one loads Ink.
  const engine = await createEngine(context, createInitialRequest(query), remotes);
  try {
    const { runBrowser } = await import("./app.ts");
    return await runBrowser({ context, engine, query, demo });
  } finally {
    engine.close();
  }
}

/** Runs the browser until the user leaves it, and returns the exit status. */
export async function browse(context: Context, query: string, remotes: readonly Remote[]): Promise<number> {
  const ending = await openBrowser(context, query, false, remotes);
  return ending.type === "exit" ? ending.status : browseDemo(context, "");
}

export async function browseDemo({ host }: Pick<Context, "host">, query: string): Promise<number> {
  const { openDemo } = await import("./demo.ts");
  const demo = openDemo(host, Date.now());
  try {
    const ending = await openBrowser(demo.context, query, true);
    return ending.type === "exit" ? ending.status : 0;
  } finally {
    demo.remove();
  }
}
