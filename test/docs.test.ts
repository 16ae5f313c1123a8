import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGE, pageWithTable } from "../scripts/agents-table.js";
import { PROJECT } from "./support/home.ts";

const pages = readdirSync(join(PROJECT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const read = (page) => readFileSync(join(PROJECT, page), "utf8");

test("the table of agents is current; npm run docs writes it", () => {
  expect(readFileSync(PAGE, "utf8")).toBe(pageWithTable());
});

test("the README links to every page, and every link leads to a file", () => {
  expect(pages.filter((page) => !read("README.md").includes(`(${page}`))).toEqual([]);
  const broken = ["README.md", ...pages].flatMap((page) =>
    Array.from(read(page).matchAll(/\]\(([^):#]+)[#)]/g), ([, link]) => link).filter(
      (link) => !existsSync(join(PROJECT, dirname(page), link)),
    ),
  );
  expect(broken).toEqual([]);
});
