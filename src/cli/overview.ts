/** `ah --help`: every command on a screen of 80 by 24, with a line left for the prompt. */
import { ALL_GROUPS } from "./declarations.ts";
import { ABOUT } from "./help.ts";

const TITLE_CELLS = 12;
const COMMAND_CELLS = 34;

export function renderOverview(): string[] {
  const groups = Object.entries(ALL_GROUPS).flatMap(([title, commands]) => {
    const cells = commands.map(({ name, shortSummary }) => `${name.padEnd(11)} ${shortSummary}`.padEnd(COMMAND_CELLS));
    const rows = cells.flatMap((cell, i) => (i % 2 === 0 ? `${cell}${cells[i + 1] ?? ""}`.trimEnd() : []));
    return rows.map((row, i) => (i === 0 ? title : "").padEnd(TITLE_CELLS) + row);
  });
  return [
    ABOUT,
    "Usage: ah [WORDS] to browse, ah --demo to try a made-up history, or ah COMMAND",
    ...groups,
    "Most cover this folder; -a covers all. See ah help COMMAND and ah help filters.",
  ];
}
