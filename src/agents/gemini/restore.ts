/** Puts a restored chat where Gemini finds it, and keeps Gemini's clean-up from deleting it again. */
import { join, relative, sep } from "node:path";
import { asRecord, asRecords, asText, type Json, parseJson } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import type { RestorePlan } from "../agent.ts";
import { joinPartTexts, toParts } from "../shared/parts.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { isHash, readProjectFolders } from "./projects.ts";

/** Chooses the project's folder under `tmp`. If another project has its slug, a number is appended, as Gemini does. */
function chooseSlug(root: string, cwd: string, slug: string, disk: TrackedFs): string {
  const projects = disk.list(join(root, "tmp"));
  const owners = readProjectFolders(root, [...projects, { name: slug }], disk);
  // The slug in the registry is preferred. Once it is in use, Gemini no longer reads the hashed folder.
  const own = [...owners].find(([name, owner]) => owner === cwd && !isHash(name));
  if (own) return own[0];
  if (isHash(slug) || !owners.has(slug)) return slug;
  for (let number = 1; ; number++) {
    const numbered = `${slug}-${number}`;
    if (!owners.has(numbered) && !projects.some(({ name }) => name === numbered)) return numbered;
  }
}

function readLastUpdated(json: string): string | undefined {
  const row = json.includes('"lastUpdated"') ? asRecord(parseJson(json)) : {};
  return row.type === undefined ? asText(asRecord(row.$set ?? row).lastUpdated) : undefined;
}

/** The clean-up uses the last `lastUpdated` in the file, not the file's date. */
function renewLastUpdated(path: string, bytes: Buffer, now: number): Buffer {
  // Latin-1 maps each byte to one character, so every other byte survives, even in damaged text.
  const content = bytes.toString("latin1");
  const rows = path.endsWith(".json") ? [content] : content.split("\n");
  const last = rows.findLastIndex((row) => readLastUpdated(row) !== undefined);
  const renew = (row: string) => {
    const date = readLastUpdated(row);
    return row.replace(/("lastUpdated"\s*:\s*")([^"]*)/g, (field, name, value) =>
      value === date ? `${name}${new Date(now).toISOString()}` : field,
    );
  };
  return Buffer.from(rows.map((row, i) => (i === last ? renew(row) : row)).join("\n"), "latin1");
}

const NOT_A_PROMPT = /^\s*($|[/?]|<(session|hook)_context>)/;

function isConversation({ type, content }: Json): boolean {
  return type === "gemini" || (type === "user" && !NOT_A_PROMPT.test(joinPartTexts(toParts(content))));
}

/** The clean-up treats a file without conversation as corrupt, and deletes every file of its session. */
function lacksConversation(path: string, bytes: Buffer): boolean {
  const content = new TextDecoder().decode(bytes);
  return !(path.endsWith(".json") ? [content] : content.split("\n")).some((line) => {
    const row = asRecord(parseJson(line));
    return [row, ...asRecords(asRecord(row.$set ?? row).messages)].some(isConversation);
  });
}

export function planRestore({ root, cwd, projectRaw }: Session, disk: TrackedFs): RestorePlan {
  const contents = { omits: lacksConversation, revise: renewLastUpdated };
  if (!cwd || !projectRaw) return contents;
  const tmp = join(root, "tmp");
  const slug = chooseSlug(root, cwd, projectRaw, disk);
  return {
    restoreMarker: isHash(slug) ? undefined : { path: join(tmp, slug, ".project_root"), text: cwd },
    relocate(path) {
      const [project = "..", ...rest] = relative(tmp, path).split(sep);
      const isOldDuplicate = isHash(project) && project !== projectRaw;
      return project === ".." || isOldDuplicate || isHash(slug) ? path : join(tmp, slug, ...rest);
    },
    ...contents,
  };
}
