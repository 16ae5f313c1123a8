import { setTimeout as pause } from "node:timers/promises";
import { hasRows, KEYS, listMarks, readEnterLine, readSearchBox, withTerminal } from "./browser.js";

/** The milliseconds between the keys of a fast typist. */
export const KEY_GAP = 70;
const ECHO = `let count = 0;
  process.stdin.setRawMode(true).on("data", () => process.stdout.write("\\r" + ++count));
  process.stdout.write("0");`;

/** Measures the lowest possible key latency, with a program that only echoes. */
export function measureEchoBaseline(workspace) {
  return withTerminal(workspace, ["-e", ECHO], async (echo) => {
    await echo.until(() => echo.line(0) === "0");
    const times = [];
    for (let count = 1; count <= 40; count++) {
      await pause(KEY_GAP);
      times.push(await echo.time("x", () => echo.line(0) === String(count)));
    }
    return { name: "node echo", times };
  });
}

/** Types `text` after what is in the search box. Returns the time of each key until `shows(the text so far)`. */
export async function* typeText(browser, text, shows) {
  let typed = "";
  for (const key of text) {
    await pause(KEY_GAP);
    typed += key;
    yield await browser.time(key, () => shows(typed));
  }
}

export async function clearQuery(browser) {
  browser.type(KEYS.clear);
  await browser.until(() => readSearchBox(browser) === "" && hasRows(browser) && listMarks(browser).length === 0);
}

/** Alternates between moving the selection, which redraws the preview, and typing. */
export async function* browse(browser, rounds, readSelection = readEnterLine) {
  for (let round = 0; round < rounds; round++) {
    for (const key of [KEYS.down, KEYS.down, KEYS.down, KEYS.down, KEYS.up]) {
      await pause(KEY_GAP);
      const before = readSelection(browser);
      yield await browser.time(key, () => readSelection(browser) !== before);
    }
    const word = ["timeout", "認証", "migration"][round % 3];
    yield* typeText(browser, word, (typed) => readSearchBox(browser) === typed);
    await clearQuery(browser);
  }
}
