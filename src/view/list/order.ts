/** The orders that the list can have. */

import { SORTS } from "../../config/browser-settings.ts";
import { groupBy } from "../../model/group-by.ts";
import type { ListRequest, ListRow } from "../protocol.ts";

export const SORT_LABELS = {
  best: "best matches",
  newest: "newest first",
  cost: "costliest first",
  length: "most prompts first",
} as const satisfies Record<ListRequest["sort"], string>;

export const isSortedByValue = ({ sort }: ListRequest) => sort === "cost" || sort === "length";

/** Whether the top of the list is unknown until every session has been seen. */
export const needsAllMatches = (request: ListRequest) => isSortedByValue(request) || request.byProject === true;

export const getNextSort = ({ sort }: ListRequest) => SORTS[(SORTS.indexOf(sort) + 1) % SORTS.length] ?? sort;

/** Whether a row is in one of the groups above the projects, such as the live sessions. */
export const isOnTop = (group: ListRow["group"]) => group !== "here" && group !== "elsewhere";

/** Gathers each project's items where its first one is. The groups on top stay as they are. */
export function gatherProjects<T>(items: readonly T[], describe: (item: T) => Pick<ListRow, "group" | "project">): T[] {
  const groups = groupBy(items, (item) => {
    const { group, project } = describe(item);
    return isOnTop(group) ? group : `/${project}`;
  });
  return [...groups.values()].flat();
}
