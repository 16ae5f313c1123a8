import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asRecord, asText, parseJson } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { MAX_LINE_BYTES } from "../shared/lines.ts";

/** Reads only a regular file, because a link could point anywhere and a pipe could block forever. */
function readSideFile(path: string): string | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= MAX_LINE_BYTES ? new TextDecoder().decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** A session's name from `custom-title.json`, or a subagent's job and type from its `.meta.json`. */
export function readSideFacts(source: Source): Pick<SessionFacts, "title" | "subagentType"> {
  const path = source.others?.[0];
  if (!path) return {};
  const content = asRecord(parseJson(readSideFile(path) ?? ""));
  return {
    title: (asText(content.customTitle) ?? asText(content.description))?.trim() || undefined,
    subagentType: asText(content.agentType) || undefined,
  };
}

/**
 * Tool output that was too big for the transcript. Only the name is taken from the recorded path: the history may
 * have moved since, and a transcript must not choose what gets read.
 */
export function readPersistedOutput(recordedPath: string, sideFolder: string, out: Recorder): string | undefined {
  const name = getBaseName(recordedPath);
  if (!/^\w[\w.-]{0,200}$/.test(name)) return undefined;
  const path = join(sideFolder, "tool-results", name);
  out.needs(path);
  return readSideFile(path);
}
