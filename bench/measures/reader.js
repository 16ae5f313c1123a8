import { atFirstPrompt, enterLine, inReader, KEYS, withBrowser } from "../browser.js";
import { medianRow, megabytes } from "../report.js";
import { interleave } from "../timing.js";

/** The longest delay, in milliseconds, that feels instant. */
const AT_ONCE = 100;

function read(workspace, { id }) {
  return withBrowser(workspace, [id], async (browser) => {
    await browser.until(() => enterLine(browser).includes(id));
    const open = await browser.time(KEYS.tab, inReader);
    return { open, jump: await browser.time("g", atFirstPrompt) };
  });
}

/**
 * Times Tab as soon as the largest session is listed, then a jump to its start. The baseline is a median-sized session.
 */
export async function reader(workspace) {
  // With few prompts, the end of a session may be on the screen with its start.
  const bySize = workspace.truth.sessionList
    .filter(({ prompts }) => prompts >= 3)
    .toSorted((a, b) => a.bytes - b.bytes);
  const [middling, largest] = [bySize[bySize.length >> 1], bySize.at(-1)];
  workspace.ah(["sync"]);
  const { large, small } = await interleave(workspace.runs, {
    large: () => read(workspace, largest),
    small: () => read(workspace, middling),
  });
  const row = (what, step) => {
    const [times, baseline] = [large, small].map((runs) => runs.map((run) => run[step]));
    return medianRow(what, times, { name: `${Math.round(middling.bytes / 1e3)} KB session`, times: baseline }, AT_ONCE);
  };
  return [row(`Open a ${megabytes(largest.bytes)} session`, "open"), row("Jump to its start", "jump")];
}
