import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, record, text } from "../../model/json.ts";
import { lastName } from "../../model/paths.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { MAX_LINE_BYTES } from "../shared/lines.ts";

/** Reads only a regular file, because a link could point anywhere and a pipe could block forever. */
function sideText(path: string): string | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= MAX_LINE_BYTES ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** A session's name from `custom-title.json`, or a subagent's job and type from its `.meta.json`. */
export function sideFacts(source: Source): Pick<Facts, "title" | "subagentType"> {
  const path = source.others?.[0];
  if (!path) return {};
  const content = record(parseJson(sideText(path) ?? ""));
  return {
    title: (text(content.customTitle) ?? text(content.description))?.trim() || undefined,
    subagentType: text(content.agentType) || undefined,
  };
}

/**
 * Tool output that was too big for the transcript. Only the name is taken from the recorded path: the history may
 * have moved since, and a transcript must not choose what gets read.
 */
export function persistedOutput(recordedPath: string, sideFolder: string, out: Recorder): string | undefined {
  const name = lastName(recordedPath);
  if (!/^\w[\w.-]{0,200}$/.test(name)) return undefined;
  const path = join(sideFolder, "tool-results", name);
  out.needs(path);
  return sideText(path);
}
