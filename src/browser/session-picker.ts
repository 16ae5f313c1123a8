import type { Context } from "../config/context.ts";
import { createPickingRequest } from "../view/protocol.ts";
import type { PickOptions } from "../view/state.ts";
import { startEngine } from "./engine.ts";

/** Runs the browser on the sessions with these paths. Returns the path of the one picked, or null. */
export async function pickSession(
  context: Context,
  paths: ReadonlySet<string>,
  query: string,
  picking: PickOptions,
): Promise<string | null> {
  const engine = startEngine(context, createPickingRequest(query), paths);
  try {
    const { runBrowser } = await import("./app.ts");
    const ending = await runBrowser({ context, engine, query, demo: false, picking });
    return ending.type === "picked" ? ending.path : null;
  } finally {
    engine.close();
  }
}
