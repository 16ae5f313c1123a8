/** Turns another agent's memory files into candidates. */
import { isAbsolute } from "node:path";
import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { MAX_RULE } from "../../insights/lessons/screening.ts";
import { covers } from "../../insights/lessons/serving.ts";
import { counted } from "../../model/amounts.ts";
import type { LessonScope, Proposal } from "../../model/lesson.ts";
import { shortPath } from "../../model/paths.ts";
import { UserError } from "../../model/user-error.ts";
import { propose, readLessons } from "../../vault/lessons.ts";
import type { MemoryFile } from "../memory/file.ts";
import { selectFiles } from "../memory/select.ts";
import type { LessonValues } from "./options.ts";
import { outcomeRows } from "./outcomes.ts";
import { lessonFinder } from "./rules/held.ts";
import { hermesEntries, notesIn } from "./rules/notes.ts";
import { placeOf, scopeGiven, scopeOfFolder } from "./scope.ts";

const HERMES = /\/(?:pi-hermes-memory|projects-memory\/[^/]+)\/[^/]+$/;

/** `project` is a folder or a bare name. */
type Note = Readonly<{ rule: string; project: string | null; file: MemoryFile }>;

function notesOf(file: MemoryFile): Note[] {
  const hermes = HERMES.test(file.path);
  const entries = hermes ? hermesEntries(file.text) : [{ text: file.parts.body, project: undefined }];
  return entries.flatMap(({ text, project = file.project }) =>
    notesIn(text, MAX_RULE).map((rule) => ({ rule, project, file })),
  );
}

/** Returns a function from project to scope. A bare name resolves only if exactly one known project has that name. */
async function scoping(run: Run): Promise<(project: string | null) => LessonScope | undefined> {
  const history = await run.history();
  const folders = history.catalog.sessions.flatMap((session) => history.folderOf(session) ?? []);
  const byName = new Map<string, Set<string>>();
  for (const { projectName, project } of [history.folder(run.context.host.cwd), ...folders])
    byName.set(projectName, (byName.get(projectName) ?? new Set<string>()).add(project));
  const known = new Map<string, LessonScope>();
  return (project) => {
    if (project === null || isSameFolder(project, run.context.host.home)) return { kind: "everywhere" };
    const [folder, ...others] = isAbsolute(project) ? [project] : (byName.get(project) ?? []);
    if (folder === undefined || others.length > 0) return undefined;
    return known.get(folder) ?? known.set(folder, scopeOfFolder(run.context, folder)).get(folder);
  };
}

export async function importMemory(from: string, values: LessonValues, run: Run): Promise<Result> {
  const { context, now } = run;
  if (values.words?.length) throw new UserError("Give a bundle or --from, not both.");
  const agent = from.trim().toLowerCase();
  const [vault, given, { rules }] = [vaultFolder(context), scopeGiven(values, context), placeOf(context)];
  const listed = (await selectFiles({ agent: [agent], all: true }, run)).filter((file) => file.agent === agent);
  const files = new Map(listed.map((file) => [file.path, file]));
  if (files.size === 0)
    throw new UserError(`No memory files of ${agent} found. ah memory -a lists those of every agent.`);
  const scopeOf = await scoping(run);
  const notes = [...files.values()].flatMap(notesOf);
  const proposals = notes.flatMap(({ rule, project, file }): Proposal[] => {
    const scope = scopeOf(project) ?? given;
    const evidence = [{ file: file.path, at: Math.round(file.modifiedAt), quote: rule }];
    return scope ? [{ rule, scope, origin: "imported", evidence }] : [];
  });
  if (proposals.length < notes.length) {
    const left = counted(notes.length - proposals.length, "note");
    run.note(`Left out ${left} whose project's folder is not known. -d, --group or --everywhere gives them a scope.`);
  }
  const alike = lessonFinder(readLessons(vault));
  const outcomes = await propose(vault, proposals, { now, groups: rules.groups });
  // A near match is reported but not merged, since the word that differs may be the point of the note.
  const more = proposals.map(({ rule, scope, evidence }, at) => ({
    similar_to:
      (outcomes[at]?.outcome === "new" && alike(rule, (held) => covers(held.scope, scope, rules))?.id) || null,
    file: shortPath(evidence[0]?.file ?? "", context.host.home),
  }));
  return outcomeRows(outcomes, more, ["similar_to"], run);
}
