import { isAtFirstPrompt, isInReader, KEYS, readEnterLine, warmUp, withBrowser } from "../browser.js";
import { formatMegabytes, reportMedian } from "../report.js";
import { interleave } from "../timing.js";

/** The longest delay, in milliseconds, that feels instant. */
const AT_ONCE = 100;

function read(workspace, { id }) {
  return withBrowser(workspace, [id], async (browser) => {
    await browser.until(() => readEnterLine(browser).includes(id));
    const open = await browser.time(KEYS.tab, isInReader);
    return { open, jump: await browser.time("g", isAtFirstPrompt) };
  });
}

/**
 * Times Tab as soon as the largest session is listed, then a jump to its start. The baseline is a median-sized session.
 */
export async function measureReader(workspace) {
  // With few prompts, the end of a session may be on the screen with its start.
  const bySize = workspace.truth.sessionList
    .filter(({ prompts }) => prompts >= 3)
    .toSorted((a, b) => a.bytes - b.bytes);
  const [middling, largest] = [bySize[bySize.length >> 1], bySize.at(-1)];
  await warmUp(workspace);
  const { large, small } = await interleave(workspace.runs, {
    large: () => read(workspace, largest),
    small: () => read(workspace, middling),
  });
  const reportStep = (what, step) => {
    const [times, baseline] = [large, small].map((runs) => runs.map((run) => run[step]));
    return reportMedian(
      what,
      times,
      { name: `${Math.round(middling.bytes / 1e3)} KB session`, times: baseline },
      AT_ONCE,
    );
  };
  return [
    reportStep(`Open a ${formatMegabytes(largest.bytes)} session`, "open"),
    reportStep("Jump to its start", "jump"),
  ];
}
