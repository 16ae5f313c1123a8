import { expect, test } from "vitest";
import { countImages, joinBlockTexts, toBlocks } from "../../../src/agents/shared/blocks.ts";

const text = (words) => ({ type: "text", text: words });

test.each([
  { content: "a", blocks: 1, words: "a", images: 0 },
  { content: [text("a"), { type: "image", text: "no" }, text("b")], blocks: 3, words: "a\nb", images: 1 },
  { content: [null, "a", text(7)], blocks: 1, words: "", images: 0 },
  { content: undefined, blocks: 0, words: "", images: 0 },
])("the content $content", ({ content, ...want }) => {
  expect({ blocks: toBlocks(content).length, words: joinBlockTexts(content), images: countImages(content) }).toEqual(
    want,
  );
});
