import type { Context } from "../config/context.ts";
import { firstRequest } from "../view/news.ts";
import { startEngine } from "./engine.ts";

async function open(context: Context, query: string, demo: boolean) {
  // The search thread starts first, so that it reads the index while this one loads Ink.
  const engine = startEngine(context, firstRequest(query));
  try {
    const { runBrowser } = await import("./app.ts");
    return await runBrowser({ context, engine, query, demo });
  } finally {
    engine.close();
  }
}

/** Runs the browser until the person leaves it, and gives the exit status. */
export async function browse(context: Context, query: string): Promise<number> {
  const ending = await open(context, query, false);
  return ending.type === "exit" ? ending.status : browseDemo(context, "");
}

export async function browseDemo({ host }: Pick<Context, "host">, query: string): Promise<number> {
  const { openDemo } = await import("./demo.ts");
  const demo = openDemo(host, Date.now());
  try {
    const ending = await open(demo.context, query, true);
    return ending.type === "exit" ? ending.status : 0;
  } finally {
    demo.remove();
  }
}
