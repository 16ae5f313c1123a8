import { hasRows, withBrowser } from "../browser.js";
import { medianRow, ratioRow } from "../report.js";
import { interleave } from "../timing.js";

export async function firstFrame(workspace) {
  const { ah, dropIndex, node, runs, targets } = workspace;
  const bare = () => node(["-e", "0"]).ms;
  const open = () => withBrowser(workspace, [], async (browser) => (await browser.until(hasRows)) - browser.startedAt);
  const openWithoutIndex = () => {
    dropIndex();
    return open();
  };

  const cold = await interleave(runs, { ours: openWithoutIndex, bare });
  ah(["sync"]);
  const warm = await interleave(runs, { ours: open, bare });
  return [
    ratioRow(
      "First frame with rows, warm index",
      warm.ours,
      { name: "node -e 0", times: warm.bare },
      targets.firstFrame,
    ),
    medianRow(
      "First frame with rows, no index",
      cold.ours,
      { name: "node -e 0", times: cold.bare },
      targets.firstFrameWithoutIndex,
    ),
  ];
}
