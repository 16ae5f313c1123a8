import type { Context } from "../config/context.ts";
import type { Remote } from "../config/settings.ts";
import { createInitialRequest, createPickingRequest } from "../view/protocol.ts";
import type { PickOptions } from "../view/state.ts";
import type { BrowserOptions } from "./app.ts";
import { type Engine, startEngine } from "./engine.ts";

async function createEngine(
  context: Context,
  query: string,
  remotes: readonly Remote[],
  liveOnly?: boolean,
): Promise<Engine> {
  const first = { ...createInitialRequest(query, context.settings.browser), liveOnly };
  const local = startEngine(context, first);
  if (remotes.length === 0) return local;
  const { RemoteEngine } = await import("./engine/remote-engine.ts");
  return new RemoteEngine(local, remotes, context.host, first);
}

/** The search thread is started first, so that it reads the index while this thread loads Ink. */
async function openBrowser(options: BrowserOptions) {
  try {
    return await (await import("./app.ts")).runBrowser(options);
  } finally {
    options.engine.close();
  }
}

/** Runs the browser until the user leaves it, and returns the exit status. */
export async function browse(
  context: Context,
  query: string,
  remotes: readonly Remote[],
  { liveOnly, prints }: Pick<BrowserOptions, "liveOnly" | "prints">,
): Promise<number> {
  const ending = await openBrowser({
    context,
    engine: await createEngine(context, query, remotes, liveOnly),
    query,
    liveOnly,
    demo: false,
    prints,
  });
  return ending.type === "exit" ? ending.status : browseDemo(context, "");
}

export async function browseDemo({ host, settings }: Context, query: string): Promise<number> {
  const { openDemo } = await import("./demo.ts");
  const { context: demo, remove } = openDemo(host, Date.now());
  const { keys, theme, browser } = settings;
  const context = { ...demo, settings: { ...demo.settings, keys, theme, browser } };
  try {
    const ending = await openBrowser({ context, engine: await createEngine(context, query, []), query, demo: true });
    return ending.type === "exit" ? ending.status : 0;
  } finally {
    remove();
  }
}

/** Runs the browser on the sessions with these paths. Returns the path of the one picked, or null. */
export async function pickSession(context: Context, paths: ReadonlySet<string>, query: string, picking: PickOptions) {
  const engine = startEngine(context, createPickingRequest(query, context.settings.browser), paths);
  const ending = await openBrowser({ context, engine, query, demo: false, picking });
  return ending.type === "picked" ? ending.path : null;
}
