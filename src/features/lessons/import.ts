import { createReadStream } from "node:fs";
import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { expandPath } from "../../config/host.ts";
import type { LessonProposal } from "../../model/lesson.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { proposeLessons } from "../../vault/lessons.ts";
import type { LessonValues } from "./options.ts";
import { describeCandidates, toLessonRows } from "./rows.ts";
import { type BundledLesson, readBundle } from "./rules/bundle.ts";
import { getFolderScope, parseLessonScope } from "./scope.ts";

const MAX_MEGABYTES = 2;

async function loadBundle(path: string): Promise<BundledLesson[]> {
  const limit = MAX_MEGABYTES * 2 ** 20;
  try {
    const bytes = Buffer.concat(await createReadStream(path, { end: limit }).toArray());
    if (bytes.length > limit) throw new UserError(`it is larger than ${MAX_MEGABYTES} MB`);
    return readBundle(bytes);
  } catch (error) {
    throw new UserError(`Nothing was imported from ${path}: ${describeError(error)}.`);
  }
}

export async function runImport(values: LessonValues, run: CommandContext): Promise<Result> {
  if (values.from !== undefined) return (await import("./import-memory.ts")).importMemory(values.from, values, run);
  const { context, now } = run;
  const [file, ...others] = values.words ?? [];
  if (file === undefined || others.length > 0) throw new UserError("Name one bundle: ah lesson import FILE");
  const [given, here, { groups }] = [parseLessonScope(values, context), getFolderScope(context), context.settings];
  const proposals = (await loadBundle(expandPath(file, context.host))).map(({ scope, ...entry }): LessonProposal => {
    const local = scope?.kind === "repository" ? getFolderScope(context, scope.path) : scope;
    return { ...entry, scope: given ?? local ?? here, origin: "imported", evidence: [] };
  });
  const outcomes = await proposeLessons(getVaultFolder(context), proposals, { now, groups });
  const added = outcomes.flatMap((each) => (each.outcome === "new" ? each.lesson : []));
  run.note(describeCandidates(added.length, outcomes.length));
  for (const name of new Set(added.flatMap(({ scope }) => (scope.kind === "group" ? scope.name : []))))
    if (!Object.hasOwn(groups, name))
      run.note(`The group '${name}' has no effect until you add it to [groups] in ~/.ahrc.`);
  return toLessonRows(added, run);
}
