import { getLiveState, listLiveSessions } from "../agents/live.ts";
import { listRoots } from "../agents/roots.ts";
import { listAncestors } from "../agents/shared/ancestors.ts";
import { listPanes } from "../agents/shared/tmux-panes.ts";
import type { Context } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { goToTmuxPane } from "../system/tmux.ts";

/** Looks for the pane again, since its row may be out of date. Returns null if the pane is not known for sure. */
export async function goToSessionPane(session: Session, { host, settings }: Context) {
  const roots = listRoots(host, settings).filter(({ agent }) => agent === session.agent);
  const pane = getLiveState(listLiveSessions(roots, { panes: true }), session)?.pane;
  if (!pane) return null;
  // A popup is not a pane, so nothing in it descends from a pane's process.
  const ours = [process.pid, ...listAncestors(host.platform).map(({ pid }) => pid)];
  const isInPopup = !host.env.TMUX_PANE && !listPanes(pane.socket, host).some(({ pid }) => ours.includes(pid));
  await goToTmuxPane(pane.id, host);
  return { pane, isInPopup };
}
