import { structuredPatch } from "diff";
import { expect, test } from "vitest";
import { readVersions } from "../../../src/features/changes/versions/versions.ts";
import { runToCompletion } from "../../../src/model/resumable.ts";
import { attachment, bash, prompt, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import { openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const START = Date.parse("2026-03-01T10:00:00Z");
const toLf = (text) => text.replaceAll("\r\n", "\n");

/** Plays two sessions against one file, and notes the file's true text before and after each call. */
function simulate(home, seed) {
  let [state, serial, clock] = [seed * 7919 + 1, 0, 0];
  const roll = (sides) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 12) % sides;
  };
  const pick = (items) => items[roll(items.length)];
  const word = () => `w${++serial}x`;
  const line = () => pick(["", "\t", "  ", "7\t", "+", "@@ ", "\\ "]) + word() + pick(["", "", " $&", " é", " same"]);
  const createText = () => Array.from({ length: 2 + roll(9) }, line).join("\n") + pick(["\n", "\n", "", "\n\n"]);
  const [path, cwd] = [`/work/${seed}/f@${seed}.txt`, `/work/${seed}`];
  const sessions = [0, 1].map((n) => ({ id: sessionId(2 * seed + n), rows: [], isDetailed: roll(2) === 0 }));
  const truth = new Map();
  let file = seed % 4 === 0 ? createText().replaceAll("\n", "\r\n") : createText();
  const keepLineEnds = (text) => (file.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  const stamp = (before) => {
    const at = START + 1000 * ++clock;
    truth.set(at, { before, after: file });
    return new Date(at).toISOString();
  };
  const record = (session, rows, before = file) =>
    session.rows.push(...[rows].flat().map((row) => ({ ...row, timestamp: stamp(before) })));
  const details = (session, toolUseResult) => (session.isDetailed ? { toolUseResult } : {});
  const changeOutside = () => {
    file = roll(2) ? file + keepLineEnds(`${word()}\n`) : word() + file;
  };
  const backUp = (session) => {
    const backupFileName = `${word()}@v1`;
    home.write(`.claude/file-history/${session.id}/${backupFileName}`, file);
    const backup = { backupFileName, backupTime: stamp(file) };
    session.rows.push({ type: "file-history-delta", trackingPath: `f@${seed}.txt`, backup });
  };
  const read = (session, offset, limit) => {
    const all = toLf(file).split("\n");
    const lines = all.slice(offset - 1, limit && offset - 1 + limit);
    const output = lines.map((text, i) => `${String(offset + i).padStart(6)}→${text}`).join("\n");
    const shown = { content: lines.join("\n"), startLine: offset, numLines: lines.length, totalLines: all.length };
    const reminder = pick(["", "\n\n<system-reminder>\nTake care.\n</system-reminder>\n"]);
    record(
      session,
      tool("Read", { file_path: path, offset, limit }, output + reminder, details(session, { file: shown })),
    );
  };
  const edit = (session) => {
    const [before, old] = [file, toLf(file)];
    const replaceAll = old.includes("same") && roll(5) === 0;
    const oldString = replaceAll ? "same" : pick(old.match(/w\d+x\n?/g));
    const newString = word() + pick(["", "\n", `\n\t${word()}`, " $1"]);
    const edited = old.replaceAll(oldString, () => newString);
    file = keepLineEnds(edited);
    const hunks = structuredPatch("", "", old, edited).hunks.map((hunk) => ({
      ...hunk,
      lines: hunk.lines.map((text) => text.replace(/^(.)\t/, "$1  ")),
    }));
    const result = { filePath: path, oldString, newString, replaceAll, originalFile: pick([old, null]) };
    const input = { file_path: path, old_string: oldString, new_string: newString, replace_all: replaceAll };
    record(session, tool("Edit", input, "Updated", details(session, { ...result, structuredPatch: hunks })), before);
  };
  const actions = [
    ...[edit, edit, edit, edit, backUp],
    (session) => read(session, 1),
    (session) => read(session, 1 + roll(2), 1 + roll(3)),
    (session) => {
      const before = file;
      file = keepLineEnds(createText());
      record(session, tool("Write", { file_path: path, content: pick([file, toLf(file)]) }), before);
    },
    (session) =>
      record(session, tool("Edit", { file_path: path, old_string: "w", new_string: "v" }, "No", { failed: true })),
    (session) => record(session, bash(pick(["git status", `wc -l ${path}`, "npm test"]))),
    (session) => {
      changeOutside();
      const lines = ["git stash pop", "npm run format", `python3 -c "open('${path}','a')"`, "sed -i s/a/b/ *.txt"];
      record(session, bash(pick([...lines, `echo x >> ${path}`]), "", { exitCode: roll(2) }));
    },
    (session) => {
      changeOutside();
      record(session, [attachment({ type: "edited_text_file", filename: path }), prompt("Go on")]);
    },
    (session) => {
      changeOutside();
      clock += 7200;
      record(session, prompt("Back again"));
    },
  ];
  for (const session of sessions) record(session, prompt(`Work ${word()}`));
  if (seed % 4 === 0) backUp(sessions[0]);
  for (let step = 0, active = 0; step < 30; step++) {
    const switches = roll(8) === 0;
    if (switches) active = 1 - active;
    pick(actions)(sessions[active]);
  }
  for (const { rows, id } of sessions) writeSession(home, rows, { id, cwd });
  return { path, truth };
}

test.each([0, 25, 50])(
  "every version that is called exact is what the file held, from seed %i",
  async (first) => {
    const home = makeHome();
    const runs = Array.from({ length: 25 }, (_, i) => simulate(home, first + i));
    const history = await openTestHistory(home);
    const counts = { replayed: 0, inexact: 0, crlf: 0 };
    for (const { path, truth } of runs)
      for (const { origin, source, text, gap } of runToCompletion(readVersions(history, path))) {
        const { before, after } = truth.get(origin.at);
        if (!gap) expect(text, `${path}, ${source} at ${origin.at}`).toBe(source === "original" ? before : after);
        if (gap) counts.inexact += 1;
        else if (source === "edit") counts[text.includes("\r") ? "crlf" : "replayed"] += 1;
      }
    expect(counts.replayed).toBeGreaterThan(40);
    expect(counts.crlf).toBeGreaterThan(2);
    expect(counts.inexact).toBeGreaterThan(40);
  },
  60_000,
);
