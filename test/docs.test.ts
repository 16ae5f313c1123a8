import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";
import { PROJECT } from "./support/home.ts";

const pages = readdirSync(join(PROJECT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

function findTokens(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(PROJECT, page), "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

const listLinks = (page) => findTokens(page, "link", "image").flatMap(({ href }) => (/^\w+:/.test(href) ? [] : href));

/** As GitHub names them: a heading that stands again gets a number. */
function listAnchors(page) {
  const names = findTokens(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return names.map((name, at) => {
    const earlier = names.slice(0, at).filter((other) => other === name).length;
    return earlier ? `${name}-${earlier}` : name;
  });
}

test("the README links to every page", () => {
  const linked = listLinks("README.md");
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});

test.each(["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...pages])(
  "every link of %s leads to a file, and to a heading in it",
  (page) => {
    const broken = listLinks(page).filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(PROJECT, target)) || (anchor !== undefined && !listAnchors(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  },
);
