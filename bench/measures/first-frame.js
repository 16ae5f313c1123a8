import { hasRows, warmUp, withBrowser } from "../browser.js";
import { reportMedian, reportRatio } from "../report.js";
import { interleave } from "../timing.js";

export async function measureFirstFrame(workspace) {
  const { dropIndex, node, runs, targets } = workspace;
  const timeBareNode = () => node(["-e", "0"]).ms;
  const open = () => withBrowser(workspace, [], async (browser) => (await browser.until(hasRows)) - browser.startedAt);
  const openWithoutIndex = () => {
    dropIndex();
    return open();
  };

  const cold = await interleave(runs, { ours: openWithoutIndex, bare: timeBareNode });
  await warmUp(workspace);
  const warm = await interleave(runs, { ours: open, bare: timeBareNode });
  return [
    reportRatio(
      "First frame with rows, warm index",
      warm.ours,
      { name: "node -e 0", times: warm.bare },
      targets.firstFrame,
    ),
    reportMedian(
      "First frame with rows, no index",
      cold.ours,
      { name: "node -e 0", times: cold.bare },
      targets.firstFrameWithoutIndex,
    ),
  ];
}
