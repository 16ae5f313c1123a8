import { realpathSync } from "node:fs";
import type { Groups } from "../model/lesson.ts";

/** Of a pattern, only the folders before its first `*` can be followed. */
function followed(member: string): string {
  const rest = /[/\\][^/\\]*\*.*/s.exec(member)?.[0] ?? "";
  const fixed = member.slice(0, member.length - rest.length);
  try {
    return fixed === "" ? member : realpathSync(fixed) + rest;
  } catch {
    return member;
  }
}

/** Each member as it was written and with its links followed, since agents name one folder in both ways. */
export function linkedGroups(groups: Groups): Groups {
  const spellings = (member: string) => [member, followed(member)];
  return Object.fromEntries(Object.entries(groups).map(([name, members]) => [name, members.flatMap(spellings)]));
}
