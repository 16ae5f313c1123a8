// Times the browser's actions until the screen has stopped changing, on a small and a large session.
import { hasList, isInReader, KEYS, readEnterLine, readSearchBox, withBrowser } from "../browser.js";
import { chooseInputs } from "../inputs.js";
import { checkTarget, formatMilliseconds, reportMedian, reportSizes } from "../report.js";
import { interleave } from "../timing.js";
import { measureEchoBaseline } from "../typing.js";

/** The screen counts as settled after this many milliseconds without a change. */
const QUIET = 700;

/** Each table is pressed in order, in one browser. */
const IN_READER = [
  ["changes tab", "2"],
  ["commands tab", "3"],
  ["plan tab", "4"],
  ["summary tab", "5"],
  ["transcript tab", "1"],
  ["start", "g"],
  ["next failure", "e"],
  ["next change", "c"],
  ["next code block", "}"],
  ["page down", " "],
  ["unfold tool calls", "t"],
  ["find", "/error\r"],
  ["next match", "n"],
  ["outline", "p"],
];
const IN_LIST = [
  ["page down", KEYS.pageDown],
  ["group by project", `${KEYS.actions}g`],
  ["ungroup", `${KEYS.actions}g`],
  ["mark all", `${KEYS.actions}A`],
  ["clear the marks", `${KEYS.actions}A`],
  ["pin", `${KEYS.actions}p`],
  ["undo", `${KEYS.actions}u`],
  ["filter edited:*.ts", `${KEYS.clear}edited:*.ts `],
  ["filter is:errored", `${KEYS.clear}is:errored `],
  ["a regular expression", `${KEYS.clear}/time(out|d)\\s\\w+/`],
];

const readScreen = (browser) => browser.screen();

/** A key that changes nothing, such as a jump to something that the session lacks, takes no time. */
async function pressInOrder(browser, table) {
  await browser.timeLastChange("", readScreen, QUIET);
  const times = [];
  for (const [, keys] of table) times.push((await browser.timeLastChange(keys, readScreen, QUIET)) ?? 0);
  return times;
}

async function measurePaste(workspace) {
  const text = `${Array.from({ length: 3000 }, (_, n) => `w${n.toString(36)}er`).join(" ")} end`;
  const ms = await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasList);
    return browser.time(text, () => / end"?$/.test(readSearchBox(browser)));
  });
  const target = checkTarget(ms, workspace.targets.paste, formatMilliseconds);
  return { what: "A 20 KB paste without brackets", result: formatMilliseconds(ms), baseline: "", ...target };
}

export async function measureBrowserActions(workspace) {
  const inputs = chooseInputs(workspace);
  const read = ({ id }) =>
    withBrowser(workspace, [id], async (browser) => {
      await browser.until(() => readEnterLine(browser).includes(id));
      await browser.time(KEYS.tab, isInReader);
      return pressInOrder(browser, IN_READER);
    });
  const { small, large, list } = await interleave(Math.ceil(workspace.runs / 3), {
    small: () => read(inputs.small),
    large: () => read(inputs.large),
    list: () =>
      withBrowser(workspace, [], (browser) => browser.until(hasList).then(() => pressInOrder(browser, IN_LIST))),
  });
  const echo = await measureEchoBaseline(workspace);
  const getColumn = (runs, at) => runs.map((times) => times[at]);
  return [
    ...IN_READER.map(([name], at) =>
      reportSizes(`Reader: ${name}`, { small: getColumn(small, at), large: getColumn(large, at) }, inputs),
    ),
    ...IN_LIST.map(([name], at) => reportMedian(`List: ${name}`, getColumn(list, at), echo)),
    await measurePaste(workspace),
  ];
}
