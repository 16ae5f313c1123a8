// A small program on top of the terminal. It lists the inputs that it got, and some keys make it act.
import { Box, Text, Transform } from "ink";
import { createElement } from "react";
import { openTerminal } from "../../src/browser/terminal/terminal.ts";
import { getCurrentHost } from "../../src/config/host.ts";
import { measureText } from "../../src/model/width.ts";
import { pageText } from "../../src/system/pager.ts";
import { runInTerminal } from "../../src/system/run.ts";

const host = getCurrentHost();
let terminal;
const seen = [];
let bursts = 0;
let broken = false;

function Pane() {
  if (broken) throw new Error("cannot draw");
  const { columns, rows } = terminal.size();
  const palette = /\x1b\[[\d;]*31/.test(terminal.paintLine([{ text: "x", style: { color: "red", bold: true } }]))
    ? "color"
    : "styled";
  const head = [`probe ${columns}x${rows} ${palette} bursts=${bursts}`, `[${seen.slice(-20).join(" ")}]`];
  const lines = Array.from({ length: rows }, (_, y) => head[y] ?? `row ${y} `.padEnd(columns, "#"));
  const placeholder = createElement(Text, null, lines.map(() => ".").join("\n"));
  return createElement(Box, null, createElement(Transform, { transform: (_, y) => lines[y] }, placeholder));
}

const getCaret = () => ({ x: 1 + measureText(seen.slice(-20).join(" ")), y: 1 });
const draw = () => terminal.draw(createElement(Pane), getCaret());

async function runOutsideScreen(work) {
  terminal.release();
  const status = await work().catch((error) => error.message);
  terminal.reclaim();
  seen.push(`back:${status}`);
  draw();
}

const ACTIONS = {
  enter: () => runOutsideScreen(() => runInTerminal({ program: "agent", args: [], cwd: null, env: {} }, host)),
  "ctrl+o": () => runOutsideScreen(() => pageText("short text\n", host)),
  "ctrl+c": () => terminal.release(),
  "ctrl+d": () => process.exit(3),
  "ctrl+l": () => terminal.repaint(),
  "ctrl+z": () => terminal.suspend(),
  "ctrl+n": () => terminal.setMouse(false),
  "ctrl+r": () => Promise.reject(new Error("rejected")),
  "ctrl+t": () => {
    throw new Error("thrown \x1b[2J\nover two lines");
  },
  "ctrl+b": () => {
    broken = true;
  },
  "ctrl+y": async () => {
    seen.push(`copy:${await terminal.copy("café")}`);
    draw();
  },
};

openTerminal(host).then((opened) => {
  terminal = opened;
  terminal.setMouse(true);
  draw();
  terminal.listen({
    resize: draw,
    input(inputs) {
      bursts += 1;
      for (const input of inputs) {
        seen.push(input.name ?? input.action ?? (input.type === "paste" ? `paste:${input.text.length}` : input.text));
        ACTIONS[input.name]?.();
      }
      draw();
    },
  });
});
