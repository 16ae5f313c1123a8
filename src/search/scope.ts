import type { Kind } from "../model/event.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import type { Where } from "./query.ts";

export const TEXT_KINDS_BY_NAME: Readonly<Record<Where | Kind, readonly number[]>> = {
  user: [TEXT_KIND.user],
  assistant: [TEXT_KIND.assistant],
  "tool-input": [TEXT_KIND.input],
  "tool-output": [TEXT_KIND.failure, TEXT_KIND.output, TEXT_KIND.change],
  thinking: [TEXT_KIND.thinking],
  unknown: [TEXT_KIND.other],
  error: [TEXT_KIND.failure],
  title: [],
};

/** The parts of a session in which a query's words are searched for. */
export type SearchScope = Readonly<{ title: boolean; textKinds: readonly number[] }>;

export function getSearchScope(within: readonly Where[]): SearchScope {
  if (within.length > 0)
    return { title: within.includes("title"), textKinds: within.flatMap((where) => TEXT_KINDS_BY_NAME[where]) };
  return { title: true, textKinds: Object.values(TEXT_KIND).filter((textKind) => textKind !== TEXT_KIND.thinking) };
}
