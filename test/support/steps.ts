import { getLineText } from "../../src/model/line.ts";
import { renderStep } from "../../src/view/transcript/step-lines.ts";

export const AT = Date.UTC(2026, 2, 10, 9, 12);

export const OPTIONS = {
  width: 40,
  agent: { id: "agent", color: "cyan" },
  home: "/h",
  cwd: "/h/shop",
  needles: [],
  tools: "line",
  thinking: false,
  compact: false,
  highlight: true,
  openKey: null,
  now: AT,
};

export const step = (type, text, more = {}) => ({
  type,
  text,
  at: AT,
  number: 0,
  inherited: false,
  rewound: false,
  ...more,
});

export function call(facts, result = {}) {
  const input = facts.command ? [facts.command] : [];
  const outcome = result && { type: "result", text: "", failed: false, ...result };
  return step("call", undefined, { id: "c", name: "Tool", action: "run", input, result: outcome, ...facts });
}

export const edit = (diff, path = "/h/shop/a.ts") =>
  call({ action: "edit", files: [path], changes: [{ path, kind: "update", diff }] });

export const toPlainLines = (lines) => lines.map((line) => getLineText(line).trimEnd());

/** The rows of a step, without its heading and margin. */
export function renderBodyText(shown, { toggled = false, ...options } = {}) {
  return toPlainLines(renderStep(shown, undefined, toggled, { ...OPTIONS, ...options }).lines)
    .slice(1)
    .map((text) => text.slice(2));
}
