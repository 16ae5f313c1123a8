import { pick, repeat } from "./random.js";

const KINDS = ["user", "assistant", "tool-input", "tool-output"];

/** `text` is what to search for; `planted` is the passage that holds it. Each occurs in one fragment only. */
export function makeNeedles() {
  let nextCharacter = 0x9b31; // a run of ideographs that the ordinary text never uses
  const makeIdeographs = (n) => repeat(n, () => String.fromCharCode(nextCharacter++)).join("");
  const makeWord = () => `zq${repeat(4, () => pick("bdfgklmnprstv") + pick("aeiou")).join("")}`;
  const shapes = {
    word: () => [makeWord()],
    phrase: () => [`purple ${makeWord()} walks backwards`],
    "mid-word": (text = makeWord()) => [text, `reload${text}handler`],
    code: () => [`${makeWord()}?.[0]->get<T>(&x)`],
    "json-escaped": () => [`"${makeWord()}":"C:\\tmp"`],
    cjk2: (text = makeIdeographs(2)) => [text, `設定の${text}を確認してください`],
    cjk4: (text = makeIdeographs(4)) => [text, `请检查${text}配置文件`],
  };
  const needles = [];
  for (const agent of ["claude", "codex"]) {
    for (const kind of KINDS) {
      for (const [shape, make] of Object.entries(shapes)) {
        const [text, planted = text] = make();
        needles.push({ text, planted, shape, kind, agent });
      }
    }
    const text = makeWord(); // 90 KB into a 100 KB output
    needles.push({ text, planted: text, shape: "deep", kind: "tool-output", agent });
  }
  return needles;
}
