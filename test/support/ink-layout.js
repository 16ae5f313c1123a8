// Prints a layout with borders, wrapping, truncation, nested styles and a text box.
import { Box, renderToString, Text, Transform } from "ink";
import TextInput from "ink-text-input";
import { createElement as h } from "react";

const WORDS = "認証 🚀 cafe\u0301 and enough further words to fill the row";
const LINES = ["\x1b[1;33m認証\x1b[0m one", "\x1b[7m two   \x1b[0m"];

const left = h(
  Box,
  { width: 23, borderStyle: "round", borderColor: "gray", flexDirection: "column" },
  h(Text, { color: "red" }, "red ", h(Text, { bold: true, backgroundColor: "blue" }, WORDS), " red"),
  h(Text, { wrap: "truncate", dimColor: true }, WORDS),
);
const right = h(
  Box,
  { flexDirection: "column", paddingLeft: 1 },
  h(Transform, { transform: (_, y) => LINES[y] }, ".\n."),
  h(TextInput, { value: "", placeholder: "search", focus: false, onChange() {} }),
);

export const print = () => console.log(renderToString(h(Box, null, left, right), { columns: 60 }));
