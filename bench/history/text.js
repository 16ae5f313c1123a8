// Prose, code and command output with the word frequencies of real ones.
import { chance, hex, int, logNormal, pick, random, times, zipf } from "./random.js";
import { ADJECTIVES, CJK, capital, GLUE, NOUNS, SYLLABLES, split, VERBS } from "./words.js";

// Most frequent first: real words, then a long tail of invented ones.
let prose;
let terms;

function buildVocabulary() {
  const tail = times(30000, () => times(int(2, 4), () => pick(SYLLABLES)).join(""));
  const real = NOUNS.flatMap((noun, i) => [noun, VERBS[i], ADJECTIVES[i]]).filter(Boolean);
  const inflected = [
    ...NOUNS.map((w) => `${w}s`),
    ...VERBS.flatMap((w) => ["ed", "ing"].map((end) => w.replace(/e$/, "") + end)),
  ];
  prose = [...real, ...inflected, ...tail];
  terms = [...NOUNS, ...tail.slice(0, 4000)];
}

function makeProject(name) {
  const ext = pick(["ts", "ts", "tsx", "py", "go", "rs"]);
  const snake = ext === "py" || ext === "rs";
  const identifier = () => {
    const parts = [chance(0.5) ? zipf(VERBS) : zipf(terms).toLowerCase(), ...times(int(0, 2), () => zipf(terms))];
    return snake
      ? parts.join("_").toLowerCase()
      : parts[0] +
          parts
            .slice(1)
            .map((part) => capital(part))
            .join("");
  };
  const file = () => `${pick(["src", "src", "lib", "tests"])}/${pick(NOUNS.slice(0, 40))}/${identifier()}.${ext}`;
  return {
    cwd: `/home/dev/src/${name}`,
    ext,
    identifiers: times(6000, identifier),
    files: times(300, file),
    sources: new Map(),
    cjk: chance(0.12),
  };
}

export function makeProjects() {
  buildVocabulary();
  const teams = split("acme orbit nimbus harbor");
  const areas = split("webapp api billing infra mobile search auth analytics docs ml");
  return areas.flatMap((area) => teams.map((team) => makeProject(`${team}-${area}`)));
}

const cjkSentence = () => `${times(int(5, 14), () => zipf(CJK)).join("")}。`;
export function sentence(project) {
  if (chance(project.cjk ? 0.5 : 0.002)) return cjkSentence();
  const word = () => {
    const roll = random();
    if (roll < 0.45) return zipf(GLUE);
    if (roll < 0.95) return zipf(prose);
    return `\`${zipf(roll < 0.985 ? project.identifiers : project.files)}\``;
  };
  return `${capital(times(int(6, 20), word).join(" "))}.`;
}

function fill(size, separator, make) {
  const parts = [];
  for (let length = 0; length < size; length += parts.at(-1).length + 1) parts.push(make());
  return parts.join(separator);
}

export const paragraph = (project, size) => fill(size, " ", () => sentence(project) + (chance(0.2) ? "\n" : ""));
export const request = (project) =>
  project.cjk && chance(0.6)
    ? cjkSentence()
    : `${zipf(VERBS)} the ${chance(0.5) ? `${zipf(ADJECTIVES)} ` : ""}${pick(NOUNS)} ${zipf(terms)} in ${chance(0.4) ? zipf(project.files) : `the ${pick(NOUNS)} ${zipf(NOUNS)}`}`;

export function code(project, size) {
  const local = times(8 + (size >> 8), () => zipf(project.identifiers));
  const id = () => zipf(local);
  const type = () => pick(["string", "number", "boolean", capital(id())]);
  const statements = [
    () => `const ${id()} = await ${id()}(${id()}, ${id()});`,
    () => `const ${id()} = this.${id()}.${id()}(${id()});`,
    () => `if (!${id()}) {\n      throw new Error("${zipf(ADJECTIVES)} ${zipf(NOUNS)}");\n    }`,
    () => `if (${id()}.length === ${int(0, 3)}) {\n      return null;\n    }`,
    () => `for (const ${id()} of ${id()}) {\n      ${id()}.push(${id()});\n    }`,
    () => `return { ...${id()}, ${id()}: ${int(0, 500)} };`,
    () => `expect(${id()}.${id()}).toEqual(${id()});`,
    () => `logger.debug("${zipf(VERBS)} ${zipf(NOUNS)}", { ${id()} });`,
    () => `// ${sentence(project)}`,
  ];
  const imports = times(
    1 + Math.min(8, size >> 10),
    () => `import { ${id()} } from "../${zipf(project.files)}";\n`,
  ).join("");
  return (
    imports +
    fill(
      size,
      "\n\n",
      () =>
        `export async function ${id()}(${id()}: ${type()}): Promise<${type()}> {\n${times(int(2, 8), () => `    ${pick(statements)()}\n`).join("")}}`,
    )
  );
}

/** Agents read the same files again and again, and the files change now and then. */
export function source(project, file) {
  if (!project.sources.has(file) || chance(0.3)) project.sources.set(file, code(project, logNormal(3500, 0.9, 50000)));
  return project.sources.get(file);
}

export function commandOutput(project, size, start) {
  let now = start;
  const nextTime = () => {
    now += int(1, 900);
    return new Date(now).toISOString();
  };
  const files = times(3 + (size >> 9), () => zipf(project.files));
  const events = times(4 + (size >> 11), () => `[${zipf(NOUNS)}] ${zipf(VERBS)} ${zipf(ADJECTIVES)} ${zipf(terms)}`);
  const id = () => zipf(project.identifiers);
  const [command, line] = pick([
    [
      `npm test -- ${files[0]}`,
      () =>
        chance(0.92)
          ? ` ✓ ${zipf(files)} > should ${zipf(VERBS)} the ${zipf(NOUNS)} (${int(1, 400)} ms)`
          : ` FAIL ${zipf(files)}\nTypeError: Cannot read properties of undefined (reading '${id()}')\n    at ${id()} (${project.cwd}/${zipf(files)}:${int(1, 600)}:${int(1, 80)})`,
    ],
    [
      `docker logs ${zipf(NOUNS)} --tail ${int(2, 50)}0`,
      () =>
        `${nextTime()} ${zipf(["INFO", "DEBUG", "WARN", "ERROR"])} ${zipf(events)} status=${zipf([200, 201, 404, 500])} duration=${int(1, 900)}ms${chance(0.3) ? ` request_id=${hex(16)}` : ""}`,
    ],
    [`rg -n "${id()}" src`, () => `${zipf(files)}:${int(1, 600)}:    const ${id()} = await ${id()}(${id()});`],
    [
      `git log --oneline -${int(5, 80)}`,
      () =>
        `${hex(7)} ${pick(["fix", "feat", "chore"])}: ${zipf(VERBS)} ${zipf(ADJECTIVES)} ${zipf(terms)} (#${int(1, 4000)})`,
    ],
    [
      `git diff ${files[0]}`,
      () => `@@ -${int(1, 400)},7 +${int(1, 400)},9 @@\n${code(project, 300).replace(/^/gm, () => pick("  +-"))}`,
    ],
    [
      `npm run build 2>&1 | tail -${int(2, 20)}0`,
      () =>
        `${zipf(files)}(${int(1, 600)},${int(1, 80)}): error TS${zipf([2339, 2345, 2322, 7006])}: Property '${id()}' does not exist on type '${capital(id())}'.`,
    ],
  ]);
  return { command, output: fill(size, "\n", line) };
}
