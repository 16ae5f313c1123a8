/** What must hold for every agent. Each is tried on its own `fixtures/ID`; see "Adding an agent" in CONTRIBUTING.md. */
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { opencode } from "../../src/agents/opencode.ts";
import { AGENTS } from "../../src/agents/registry.ts";
import { listAgentRoots } from "../../src/agents/roots.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { loadSettings } from "../../src/config/load-settings.ts";
import { parseJson } from "../../src/model/json.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { generateDamaged, generateMisshapen } from "../support/damage.ts";
import { makeHome } from "../support/home.ts";
import { expectWellFormed } from "../support/reader-properties.ts";
import { readSource } from "../support/recording.ts";

const filesIn = ({ path }) =>
  readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => !/^\.(cache|local\/share)\/ah\//.test(name) && statSync(join(path, name)).isFile())
    .map((name) => join(path, name));
const digests = (home) =>
  filesIn(home).map((path) => [path, createHash("sha1").update(readFileSync(path)).digest("hex")]);
const isDatabase = (path) => readFileSync(path, "latin1").startsWith("SQLite format 3");

/** Every source, read. One that its reader refuses gives the error. */
function readAll(agent, host, settings) {
  const sources = listAgentRoots({ agent: agent.id }, host, settings).flatMap(({ path }) =>
    agent.sources(path, new TrackedFs(), host),
  );
  return sources.map((source) => {
    try {
      const recording = readSource(agent, source);
      recording.facts(source.facts ?? {});
      return recording;
    } catch (error) {
      return error;
    }
  });
}

/** Ways to give the cells of a database values of the wrong shape. */
function cellFaults(path) {
  const db = openDatabase(path, { readonly: true });
  const tables = db
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    .pluck()
    .all();
  const faults = tables.flatMap((table) =>
    db
      .prepare(`SELECT rowid AS _row, * FROM "${table}"`)
      .all()
      .flatMap(({ _row, ...cells }) =>
        Object.entries(cells).map(([column, value]) => {
          const json = /^[[{]/.test(String(value)) ? parseJson(String(value)) : undefined;
          const wrong = json
            ? generateMisshapen(json).map(JSON.stringify)
            : fc.constantFrom(null, "", "soon", -1, 1e308, Buffer.from([255]));
          const change = (given) => (opened) =>
            opened.prepare(`UPDATE OR IGNORE "${table}" SET "${column}" = ? WHERE rowid = ?`).run(given, _row);
          return { weight: json ? 5 : 1, arbitrary: wrong.map(change) };
        }),
      ),
  );
  db.close();
  return fc.array(fc.oneof(...faults), { minLength: 1, maxLength: 4 }).map((changes) => () => {
    const opened = openDatabase(path, {});
    opened.pragma("foreign_keys = OFF");
    opened.pragma("synchronous = OFF");
    for (const change of changes) {
      try {
        change(opened);
      } catch {
        // The table's own rules refused it.
      }
    }
    opened.close();
  });
}

test("agents have names of their own", () => {
  for (const name of ["id", "name", "short"])
    expect(new Set(AGENTS.map((agent) => agent[name])).size).toBe(AGENTS.length);
});

const FIXTURES = [...AGENTS.map((agent) => [agent.id, agent]), ["opencode-2", opencode]];

describe.each(FIXTURES)("%s", (fixture, agent) => {
  const { id } = agent;

  test("its fixture is listed, searched, shown and left as it was", async () => {
    const home = makeHome({ fixture });
    const before = digests(home);
    const scope = ["-a", "--subagents", "--agent", id];
    const rows = await home.json([
      "log",
      ...scope,
      "-o",
      "id,path,cwd,prompts,responses,resume_cmd,created_at,modified_at",
    ]);
    expect(new Set(rows.map((row) => row.path)).size).toBe(rows.length);
    expect(rows.filter((row) => row.created_at > row.modified_at || (row.cwd && !isAbsolute(row.cwd)))).toEqual([]);
    expect(rows.some((row) => row.resume_cmd)).toBe(Boolean(agent.resume));

    const { path, prompts } = rows.find((row) => row.prompts.length > 0 && row.responses.length > 0);
    expect(await home.json(["show", path])).toContainEqual(expect.objectContaining({ role: "user", text: prompts[0] }));
    expect(await home.json(["search", ...scope, "INJECTED"])).toEqual([]);
    const word = /[a-z]{3,}/i.exec(prompts[0])[0];
    expect((await home.json(["find", "--subagents", "-o", "path", word])).map((row) => row.path)).toContain(path);
    expect((await home.run(["show", "--raw", path])).stdout).toContain(word);
    expect((await home.run(["sync"])).stdout).toMatch(/^Read 0 files\./);
    expect(digests(home)).toEqual(before);
  });

  test("its fixture shows just what it claims to record", async () => {
    const { host } = makeHome({ fixture });
    const readings = readAll(agent, host, await loadSettings(host));
    expect(readings.filter((reading) => reading instanceof Error)).toEqual([]);
    const entries = readings.flatMap((reading) => reading.entries);
    const shown = {
      tools: entries.some(({ type }) => type === "call"),
      thinking: entries.some(({ type }) => type === "thinking"),
      tokens: readings.some(({ usage }) => usage.some(({ output }) => output > 0)),
      subagents: readings.some(({ known }) => known.parentId || known.subagent),
      forks: readings.some(({ known }) => known.forkedFrom) || entries.some(({ inherited }) => inherited),
      plans: entries.some(({ plan }) => plan),
    };
    expect(Object.keys(shown).filter((name) => shown[name])).toEqual(
      Object.keys(shown).filter((name) => agent.records.includes(name)),
    );
  });

  test("its fixture holds no unknown format", async () => {
    const { stdout } = await makeHome({ fixture }).run(["doctor", "--agent", id]);
    expect(stdout).toContain(agent.name);
    expect(stdout).not.toContain("unknown format");
  });

  test("where it is not installed it has no sources and no complaints", () => {
    const { host } = makeHome();
    const disk = new TrackedFs();
    expect(agent.roots(host).flatMap((root) => agent.sources(root, disk, host))).toEqual([]);
    expect(disk.failures).toEqual([]);
  });

  test("with any file damaged, every source is read soundly or refused with a reason", async () => {
    const home = makeHome({ fixture });
    const settings = await loadSettings(home.host);
    const faults = filesIn(home)
      .filter((path) => !/\.(zst|ahrc)$/.test(path))
      .flatMap((path) => {
        const bytes = readFileSync(path);
        const cut = fc.nat(bytes.length).map((end) => bytes.subarray(0, end));
        const overwritten = (isDatabase(path) ? cut : generateDamaged(bytes)).map(
          (content) => () => writeFileSync(path, content),
        );
        const ways = isDatabase(path) ? [overwritten, ...Array(4).fill(cellFaults(path))] : [overwritten];
        return ways.map((way) => way.map((damage) => ({ path, bytes, damage })));
      });
    const property = fc.property(fc.noShrink(fc.oneof(...faults)), ({ path, bytes, damage }) => {
      damage();
      try {
        for (const reading of readAll(agent, home.host, settings)) {
          // A plain error is a reader's refusal. Any other kind is a slip.
          if (!(reading instanceof Error)) expectWellFormed(reading);
          else if (reading.constructor !== Error) throw reading;
        }
      } finally {
        writeFileSync(path, bytes);
      }
    });
    fc.assert(property, { seed: 23, numRuns: 200 });
  });
});

test.each(AGENTS.filter(({ listsByHost }) => !listsByHost))("$id lists its sources without the host", async (agent) => {
  const home = makeHome({ fixture: agent.id });
  const roots = listAgentRoots({ agent: agent.id }, home.host, await loadSettings(home.host));
  const { proxy: unusable, revoke } = Proxy.revocable({}, {});
  revoke();
  const list = (host) => roots.flatMap(({ path }) => agent.sources(path, new TrackedFs(), host));
  expect(list(unusable)).toEqual(list(home.host));
});
