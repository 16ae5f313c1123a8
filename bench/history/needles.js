import { pick, times } from "./random.js";

const KINDS = ["user", "assistant", "tool-input", "tool-output"];

/** `text` is what to search for; `planted` is the passage that holds it. Each occurs in one fragment only. */
export function makeNeedles() {
  let nextCharacter = 0x9b31; // a run of ideographs that the ordinary text never uses
  const ideographs = (n) => times(n, () => String.fromCharCode(nextCharacter++)).join("");
  const word = () => `zq${times(4, () => pick("bdfgklmnprstv") + pick("aeiou")).join("")}`;
  const shapes = {
    word: () => [word()],
    phrase: () => [`purple ${word()} walks backwards`],
    "mid-word": (text = word()) => [text, `reload${text}handler`],
    code: () => [`${word()}?.[0]->get<T>(&x)`],
    "json-escaped": () => [`"${word()}":"C:\\tmp"`],
    cjk2: (text = ideographs(2)) => [text, `設定の${text}を確認してください`],
    cjk4: (text = ideographs(4)) => [text, `请检查${text}配置文件`],
  };
  const needles = [];
  for (const agent of ["claude", "codex"]) {
    for (const kind of KINDS) {
      for (const [shape, make] of Object.entries(shapes)) {
        const [text, planted = text] = make();
        needles.push({ text, planted, shape, kind, agent });
      }
    }
    const text = word(); // 90 KB into a 100 KB output
    needles.push({ text, planted: text, shape: "deep", kind: "tool-output", agent });
  }
  return needles;
}
