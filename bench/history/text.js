// Prose, code and command output with the word frequencies of real ones.
import { drawChance, drawHex, drawInt, drawLogNormal, drawRandom, pick, pickZipf, repeat } from "./random.js";
import { ADJECTIVES, CJK, capitalize, GLUE, NOUNS, SYLLABLES, split, VERBS } from "./words.js";

// Most frequent first: real words, then a long tail of invented ones.
let prose;
let terms;

function buildVocabulary() {
  const tail = repeat(30000, () => repeat(drawInt(2, 4), () => pick(SYLLABLES)).join(""));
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
  const makeIdentifier = () => {
    const parts = [
      drawChance(0.5) ? pickZipf(VERBS) : pickZipf(terms).toLowerCase(),
      ...repeat(drawInt(0, 2), () => pickZipf(terms)),
    ];
    return snake
      ? parts.join("_").toLowerCase()
      : parts[0] +
          parts
            .slice(1)
            .map((part) => capitalize(part))
            .join("");
  };
  const makeFileName = () =>
    `${pick(["src", "src", "lib", "tests"])}/${pick(NOUNS.slice(0, 40))}/${makeIdentifier()}.${ext}`;
  return {
    cwd: `/home/dev/src/${name}`,
    ext,
    identifiers: repeat(6000, makeIdentifier),
    files: repeat(300, makeFileName),
    sources: new Map(),
    cjk: drawChance(0.12),
  };
}

export function makeProjects() {
  buildVocabulary();
  const teams = split("acme orbit nimbus harbor");
  const areas = split("webapp api billing infra mobile search auth analytics docs ml");
  return areas.flatMap((area) => teams.map((team) => makeProject(`${team}-${area}`)));
}

const makeCjkSentence = () => `${repeat(drawInt(5, 14), () => pickZipf(CJK)).join("")}。`;
export function makeSentence(project) {
  if (drawChance(project.cjk ? 0.5 : 0.002)) return makeCjkSentence();
  const makeWord = () => {
    const roll = drawRandom();
    if (roll < 0.45) return pickZipf(GLUE);
    if (roll < 0.95) return pickZipf(prose);
    return `\`${pickZipf(roll < 0.985 ? project.identifiers : project.files)}\``;
  };
  return `${capitalize(repeat(drawInt(6, 20), makeWord).join(" "))}.`;
}

function fill(size, separator, make) {
  const parts = [];
  for (let length = 0; length < size; length += parts.at(-1).length + 1) parts.push(make());
  return parts.join(separator);
}

export const makeParagraph = (project, size) =>
  fill(size, " ", () => makeSentence(project) + (drawChance(0.2) ? "\n" : ""));
export const makeRequest = (project) =>
  project.cjk && drawChance(0.6)
    ? makeCjkSentence()
    : `${pickZipf(VERBS)} the ${drawChance(0.5) ? `${pickZipf(ADJECTIVES)} ` : ""}${pick(NOUNS)} ${pickZipf(terms)} in ${drawChance(0.4) ? pickZipf(project.files) : `the ${pick(NOUNS)} ${pickZipf(NOUNS)}`}`;

export function makeCode(project, size) {
  const local = repeat(8 + (size >> 8), () => pickZipf(project.identifiers));
  const pickIdentifier = () => pickZipf(local);
  const pickType = () => pick(["string", "number", "boolean", capitalize(pickIdentifier())]);
  const statements = [
    () => `const ${pickIdentifier()} = await ${pickIdentifier()}(${pickIdentifier()}, ${pickIdentifier()});`,
    () => `const ${pickIdentifier()} = this.${pickIdentifier()}.${pickIdentifier()}(${pickIdentifier()});`,
    () => `if (!${pickIdentifier()}) {\n      throw new Error("${pickZipf(ADJECTIVES)} ${pickZipf(NOUNS)}");\n    }`,
    () => `if (${pickIdentifier()}.length === ${drawInt(0, 3)}) {\n      return null;\n    }`,
    () =>
      `for (const ${pickIdentifier()} of ${pickIdentifier()}) {\n      ${pickIdentifier()}.push(${pickIdentifier()});\n    }`,
    () => `return { ...${pickIdentifier()}, ${pickIdentifier()}: ${drawInt(0, 500)} };`,
    () => `expect(${pickIdentifier()}.${pickIdentifier()}).toEqual(${pickIdentifier()});`,
    () => `logger.debug("${pickZipf(VERBS)} ${pickZipf(NOUNS)}", { ${pickIdentifier()} });`,
    () => `// ${makeSentence(project)}`,
  ];
  const imports = repeat(
    1 + Math.min(8, size >> 10),
    () => `import { ${pickIdentifier()} } from "../${pickZipf(project.files)}";\n`,
  ).join("");
  return (
    imports +
    fill(
      size,
      "\n\n",
      () =>
        `export async function ${pickIdentifier()}(${pickIdentifier()}: ${pickType()}): Promise<${pickType()}> {\n${repeat(drawInt(2, 8), () => `    ${pick(statements)()}\n`).join("")}}`,
    )
  );
}

/** Agents read the same files again and again, and the files change now and then. */
export function getSourceText(project, file) {
  if (!project.sources.has(file) || drawChance(0.3))
    project.sources.set(file, makeCode(project, drawLogNormal(3500, 0.9, 50000)));
  return project.sources.get(file);
}

export function makeCommandOutput(project, size, start) {
  let now = start;
  const advanceTime = () => {
    now += drawInt(1, 900);
    return new Date(now).toISOString();
  };
  const files = repeat(3 + (size >> 9), () => pickZipf(project.files));
  const events = repeat(
    4 + (size >> 11),
    () => `[${pickZipf(NOUNS)}] ${pickZipf(VERBS)} ${pickZipf(ADJECTIVES)} ${pickZipf(terms)}`,
  );
  const pickIdentifier = () => pickZipf(project.identifiers);
  const [command, line] = pick([
    [
      `npm test -- ${files[0]}`,
      () =>
        drawChance(0.92)
          ? ` ✓ ${pickZipf(files)} > should ${pickZipf(VERBS)} the ${pickZipf(NOUNS)} (${drawInt(1, 400)} ms)`
          : ` FAIL ${pickZipf(files)}\nTypeError: Cannot read properties of undefined (reading '${pickIdentifier()}')\n    at ${pickIdentifier()} (${project.cwd}/${pickZipf(files)}:${drawInt(1, 600)}:${drawInt(1, 80)})`,
    ],
    [
      `docker logs ${pickZipf(NOUNS)} --tail ${drawInt(2, 50)}0`,
      () =>
        `${advanceTime()} ${pickZipf(["INFO", "DEBUG", "WARN", "ERROR"])} ${pickZipf(events)} status=${pickZipf([200, 201, 404, 500])} duration=${drawInt(1, 900)}ms${drawChance(0.3) ? ` request_id=${drawHex(16)}` : ""}`,
    ],
    [
      `rg -n "${pickIdentifier()}" src`,
      () =>
        `${pickZipf(files)}:${drawInt(1, 600)}:    const ${pickIdentifier()} = await ${pickIdentifier()}(${pickIdentifier()});`,
    ],
    [
      `git log --oneline -${drawInt(5, 80)}`,
      () =>
        `${drawHex(7)} ${pick(["fix", "feat", "chore"])}: ${pickZipf(VERBS)} ${pickZipf(ADJECTIVES)} ${pickZipf(terms)} (#${drawInt(1, 4000)})`,
    ],
    [
      `git diff ${files[0]}`,
      () =>
        `@@ -${drawInt(1, 400)},7 +${drawInt(1, 400)},9 @@\n${makeCode(project, 300).replace(/^/gm, () => pick("  +-"))}`,
    ],
    [
      `npm run build 2>&1 | tail -${drawInt(2, 20)}0`,
      () =>
        `${pickZipf(files)}(${drawInt(1, 600)},${drawInt(1, 80)}): error TS${pickZipf([2339, 2345, 2322, 7006])}: Property '${pickIdentifier()}' does not exist on type '${capitalize(pickIdentifier())}'.`,
    ],
  ]);
  return { command, output: fill(size, "\n", line) };
}
