/** The summary's tree of subagents. */
import { groupBy } from "../../../model/group-by.ts";
import type { Session } from "../../../model/session.ts";
import type { History } from "../../../search/history.ts";
import type { TreeSteps } from "./record.ts";

/** `lines` are the tree's lines at the left of its row. */
export type SubagentNode = Readonly<{ session: Session; lines: string }>;

/** Deeper levels are drawn at this depth. */
const DEEPEST = 8;

/** Some formats record only the top session as the parent, so the call that started a subagent counts first. */
export function listSubagentNodes(tree: TreeSteps, { catalog }: History): SubagentNode[] {
  const starters = new Map<string, Session>();
  for (const { session, steps } of [tree, ...tree.subagents])
    for (const step of steps)
      if (step.type === "call" && step.child && !step.inherited && !starters.has(step.child.key))
        starters.set(step.child.key, session);
  const all = tree.subagents.map(({ session }) => session);
  const order = new Map([tree.session, ...all].map((session, index) => [session, index]));
  // A parent begins before its child. That also rules out a circle in damaged files.
  const findParent = (child: Session) =>
    [starters.get(child.key), catalog.getParent(child)].find(
      (parent) => parent && (order.get(parent) ?? Number.POSITIVE_INFINITY) < (order.get(child) ?? 0),
    ) ?? tree.session;
  const children = groupBy(all, findParent);
  const listBelow = (parent: Session, margin: string): SubagentNode[] =>
    (children.get(parent) ?? []).flatMap((session, index, { length }) => {
      const isLast = index === length - 1;
      const below = (margin + (isLast ? "   " : "│  ")).slice(0, 3 * DEEPEST);
      return [{ session, lines: margin + (isLast ? "└─ " : "├─ ") }, ...listBelow(session, below)];
    });
  return listBelow(tree.session, "");
}
