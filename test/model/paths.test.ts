import { expect, test } from "vitest";
import { getBaseName, isWithin, shortenPath } from "../../src/model/paths.ts";

test.each([
  ["/a/b", "/a", true],
  ["/a", "/a", true],
  ["/a", "/a/", true],
  ["/a", "/", true],
  ["C:\\a\\b", "C:\\a", true],
  ["/ab", "/a", false],
  ["/ab", "/a/", false],
  ["/a", "/a/b", false],
  ["/a", "", false],
  ["", "/", false],
])("%j within %j: %s", (path, folder, within) => {
  expect(isWithin(path, folder)).toBe(within);
});

test.each([
  ["/a/b/", "b"],
  ["C:\\a\\b.ts", "b.ts"],
  ["/", "/"],
])("the last name of %s is %s", (path, name) => {
  expect(getBaseName(path)).toBe(name);
});

test.each([
  { path: "/h/shop/a.ts", home: "/h", folder: "/h/shop", short: "a.ts" },
  { path: "/h/shop/a.ts", home: "/h", folder: "/h/shop/", short: "a.ts" },
  { path: "/h/shop/", home: "/h", folder: "/h/shop", short: "~/shop/" },
  { path: "/h/shop2/a.ts", home: "/h/", folder: "/h/shop", short: "~/shop2/a.ts" },
  { path: "/h", home: "/h", folder: null, short: "~" },
  { path: "/etc/hosts", home: "/", folder: "/", short: "/etc/hosts" },
])("$path in $folder is $short", ({ path, home, folder, short }) => {
  expect(shortenPath(path, home, folder)).toBe(short);
});
