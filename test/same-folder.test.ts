import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type FileSystem, FolderIdentities, LOCAL_FILES } from "../src/config/folder-identity.ts";
import { findPathBelow, isInFolder, isInFolderPattern, isSameFolder } from "../src/config/same-folder.ts";
import { getLaunchFolder } from "../src/history/launch.ts";
import { normalizeWindowsPath, shortenPath } from "../src/model/paths.ts";
import { Projects } from "../src/search/projects.ts";
import { edit, prompt, sessionId, writeSession } from "./support/claude-rows.ts";
import { makeHome } from "./support/home.ts";

const [NFC, NFD] = ["caf\u00e9", "cafe\u0301"];

test.each(
  [
    ["C:\\Users\\Ann\\app", "c:\\users\\ann\\APP", true],
    ["C:\\app", "c:/app/", true],
    ["C:\\a\\b", "C:/a\\\\x\\..\\b\\", true],
    ["C:\\app", "\\\\?\\C:\\app", true],
    ["C:\\", "c:", true],
    ["\\\\nas\\share\\app", "\\\\?\\UNC\\NAS\\Share\\app\\", true],
    ["\\\\wsl$\\Debian\\app", "\\\\wsl.localhost\\debian\\app", true],
    ["Q:\\App", "/mnt/q/app", true],
    ["/mnt/q/Users/Ann", "/mnt/Q/users/ann/", true],
    [`/gone/${NFC}`, `/gone/${NFD}`, true],
    [`C:\\${NFC.toUpperCase()}`, `C:\\${NFD}`, true],
    ["/gone/app", "/gone//app/", true],
    ["C:\\app", "D:\\app", false],
    ["\\\\wsl$\\Debian\\App", "\\\\wsl$\\Debian\\app", false],
    ["/gone/a\\b", "/gone/a/b", false],
    ["D:\\app", `${process.cwd()}/D:\\app`, false],
    ["src", join(process.cwd(), "src"), false],
    ["/a".repeat(100_000), "/a", false],
  ].map(([a, b, same]) => ({ a, b, same })),
)("$a and $b are one folder: $same", ({ a, b, same }) => {
  expect(isSameFolder(String(a), String(b))).toBe(same);
});

test.each([
  ["c:/App/Src/a.ts", "\\\\?\\C:\\app\\", "Src/a.ts"],
  ["C:\\app", "c:\\", "app"],
  ["/gone/app", "/", "gone/app"],
  ["/gone/app/", "/gone/app", ""],
  [`/gone/${NFD}/a`, `/gone/${NFC}`, "a"],
  ["C:\\apple", "C:\\app", undefined],
  ["/gone", "", undefined],
])("%s below %s is %j", (path, folder, rest) => {
  expect(findPathBelow(path, folder)).toBe(rest);
});

test("a file is shown relative to another spelling of its folder", () => {
  expect(shortenPath("c:/App/Src/a.ts", "/h", "\\\\?\\C:\\app")).toBe("Src\\a.ts");
});

test.each([
  { platform: "linux", cwd: "D:\\oh-my-posh" },
  { platform: "win32", cwd: "/home/ann/app" },
] as const)("on $platform, the browser offers to resume in $cwd as it was recorded", ({ platform, cwd }) => {
  const host = { ...makeHome().host, platform };
  expect(getLaunchFolder({ cwd }, { mode: "resume", folder: cwd }, host)).toBe(cwd);
});

/** Real folders, seen as a system would whose disk ignores case below `from`. */
function viewWithoutCase(top: string, platform: NodeJS.Platform, from = ""): FileSystem {
  const locate = (path: string) =>
    path.split(/[/\\]/).reduce((folder, name) => {
      const names = folder.startsWith(top + from) && existsSync(folder) ? readdirSync(folder) : [];
      return join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
    }, top);
  return {
    platform,
    readEntry(path) {
      const entry = LOCAL_FILES.readEntry(locate(path));
      return entry && { ...entry, device: locate(path).startsWith(top + from) ? 1n : 2n };
    },
    findName: (folder, fits) => LOCAL_FILES.findName(locate(folder), fits),
    realPath(path) {
      if (!existsSync(locate(path))) return path;
      const real = LOCAL_FILES.realPath(locate(path)).slice(top.length);
      return platform === "win32" ? normalizeWindowsPath(real.slice(1)) : real;
    },
  };
}

describe.skipIf(process.platform !== "linux")("on a disk that tells case apart, as Linux's does", () => {
  test.each([
    { platform: "darwin", from: "", a: "/Users/Ann/App", b: "/users/ann/app", same: true },
    { platform: "darwin", from: "", a: "/Users/Ann/Gone/X", b: "/USERS/ann/gone/x", same: true },
    { platform: "darwin", from: "", a: "/Users/Ann/2026/Gone", b: "/Users/Ann/2026/gone", same: true },
    { platform: "darwin", from: "/none", a: "/Users/Ann/Gone", b: "/Users/Ann/gone", same: false },
    { platform: "linux", from: "/mnt/c", a: "/mnt/c/Work", b: "/mnt/c/work", same: true },
    { platform: "linux", from: "/mnt/c", a: "c:\\WORK\\gone", b: "/mnt/c/Work/Gone", same: true },
    { platform: "linux", from: "/mnt/c", a: "/Users/Ann", b: "/Users/ann", same: false },
    { platform: "linux", from: "/none", a: "/mnt/c/Work", b: "/mnt/c/work", same: false },
    { platform: "win32", from: "", a: "C:\\Work\\App", b: "\\\\?\\c:\\work\\app\\", same: true },
    { platform: "win32", from: "", a: "C:\\Work\\App\\Gone", b: "c:/work/LINK/gone", same: true },
    { platform: "win32", from: "", a: "//nas/share/a", b: "\\\\NAS\\share\\a", same: true },
    { platform: "win32", from: "", a: "/home/ann/App", b: "/home/ann/app", same: false },
    { platform: "win32", from: "", a: "/Work/App", b: "C:\\Work\\App", same: false },
  ] as const)("seen as $platform, $a and $b are one folder: $same", ({ platform, from, a, b, same }) => {
    const home = makeHome();
    for (const name of ["Users/Ann/App", "Users/Ann/2026", "mnt/c/Work", "C:/Work/App"]) home.folder(name);
    symlinkSync("App", join(home.path, "C:/Work/link"));
    const identities = new FolderIdentities(viewWithoutCase(home.path, platform, from));
    expect(identities.identify(a).key === identities.identify(b).key).toBe(same);
  });

  test("case counts, and links are followed even to a folder that is gone", () => {
    const home = makeHome();
    const at = (name: string) => join(home.path, name);
    for (const name of ["App", "app", "clients", "data/acme"]) home.folder(name);
    for (const [link, target] of Object.entries({ old: "gone", loop: "loop/a", "clients/acme": "../data/acme" }))
      symlinkSync(target, at(link));
    expect(isSameFolder(at("App"), at("app"))).toBe(false);
    expect(isSameFolder(at("Gone"), at("gone"))).toBe(false);
    expect(isSameFolder(at("old/src"), at("gone/src"))).toBe(true);
    expect(isSameFolder(at("loop"), at("app"))).toBe(false);
    for (const top of ["clients", "data"]) {
      expect(isInFolder(at("clients/acme/gone"), at(top))).toBe(true);
      expect(isInFolderPattern(at("clients/acme/gone"), at(`${top}/a*`))).toBe(true);
      expect(findPathBelow(at("clients/acme/gone"), at(top))).toBe("acme/gone");
    }
  });

  test("two spellings are one folder exactly when they spell the same names", () => {
    const home = makeHome();
    for (const name of ["real/a/A", `real/A/${NFD}`]) home.folder(name);
    symlinkSync("real", join(home.path, "link"));
    const tops = { linux: [`${home.path}/real`, `${home.path}/link`], windows: ["Q:", "q:", "\\\\?\\Q:"] };
    const spell = (system: "linux" | "windows") =>
      fc
        .tuple(
          fc.constantFrom(...tops[system]),
          fc.array(fc.constantFrom("a", "A", "ab", NFC, NFD), { maxLength: 3 }),
          fc.constantFrom("/", "//", "/./", ...(system === "windows" ? ["\\"] : [])),
          fc.constantFrom("", "/"),
        )
        .map(([top, names, separator, end]) => {
          const plain = names.map((name) => `${name.normalize("NFC")}/`).join("");
          return {
            path: [top, ...names].join(separator) + end,
            plain: system === "linux" ? plain : plain.toLowerCase(),
          };
        });
    for (const system of ["linux", "windows"] as const) {
      const property = fc.property(spell(system), spell(system), (a, b) => {
        expect(isSameFolder(a.path, b.path)).toBe(a.plain === b.plain);
        expect(isInFolder(a.path, b.path)).toBe(a.plain.startsWith(b.plain));
        expect(findPathBelow(a.path, b.path) !== undefined).toBe(a.plain.startsWith(b.plain));
      });
      fc.assert(property, { seed: 1, numRuns: 2000 });
    }
  });

  test("a move applies to every spelling of the old folder", () => {
    const home = makeHome();
    const projects = new Projects(home.path, new Map([["D:\\App", home.folder("app")]]));
    expect(projects.getFolder("\\\\?\\d:\\app\\Src").path).toBe(join(home.path, "app/Src"));
  });

  test("sessions from Windows are one project, and keep their paths", async () => {
    const home = makeHome();
    home.write(".ahrc", "[vault]\nexclude = ['Q:\\Clients']\n");
    const files = ["Q:\\App", "q:\\app\\", "\\\\?\\Q:\\App", "q:\\clients\\gone"].map((cwd, n) =>
      writeSession(home, [prompt("Fix it"), edit("q:/app/src/a.ts", "a", "b")], { id: sessionId(n), cwd }),
    );
    expect((await home.json(["project"])).map((row) => row.session_count).sort()).toEqual([1, 3]);
    for (const args of [
      ["log", "-d", "q:/APP"],
      ["log", "--here", "-d", "q:/APP"],
      ["find", "dir:q:/APP"],
    ])
      expect(await home.json(args)).toHaveLength(3);
    expect((await home.run(["diff", sessionId(2), "--stat"])).stdout).toMatch(/in \\\\\?\\Q:\\App,.*\n +src\/a\.ts/);
    expect((await home.run(["context", "-d", "Q:\\App"])).stdout).not.toContain(home.path);
    await home.run(["sync"]);
    for (const file of files) rmSync(file);
    expect(await home.json(["log", "-a"])).toHaveLength(3);
  });

  test("a lesson fires in every spelling of its repository", async () => {
    const home = makeHome();
    home.write(`${NFC}/.git/HEAD`, "ref: refs/heads/main\n");
    symlinkSync(home.folder(`${NFC}/src`), join(home.path, "link"));
    await home.run([
      "lesson",
      "add",
      "-d",
      NFC,
      "--rule",
      "Never force a push",
      "--trigger",
      "git push -f",
      "--enforce",
    ]);
    const fires = async (name: string) => {
      const call = { tool_name: "Bash", tool_input: { command: "git push -f" } };
      const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd: join(home.path, name), ...call });
      return (await home.run(["hook"], { input })).stdout.includes("Never force");
    };
    const names = [`${NFC}/`, `${NFD}/gone`, "link", NFC.toUpperCase()];
    expect(await Promise.all(names.map(fires))).toEqual([true, true, true, false]);
  });
});

test.each([
  ["/mnt/q/Work/Acme", "/**/Acme", true],
  ["/mnt/q/Work/Acme", "/mnt/*/work/ACME", true],
  ["/no/such/Acme", "/**/acme", process.platform === "darwin"],
])("%s under the pattern %s", (path, pattern, isInside) => {
  expect(isInFolderPattern(path, pattern)).toBe(isInside);
});

test("a folder that is linked out of a repository stays in its project, and why names no session that lacks the path", async () => {
  const home = makeHome();
  home.write("repo/.git/HEAD", "ref: refs/heads/main\n");
  symlinkSync(home.folder("outside"), `${home.path}/repo/out`);
  writeSession(home, [prompt("about a.txt")], { cwd: `${home.path}/repo/out` });
  expect(await home.json(["log", "-a", "--project", "repo"])).toHaveLength(1);
  expect((await home.run(["why", "-a", "D:\\nowhere\\a.txt"])).stdout).not.toContain("about a.txt");
});
