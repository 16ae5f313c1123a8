/** Turns another agent's memory files into candidates. */
import { isAbsolute } from "node:path";
import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { MAX_RULE } from "../../insights/lessons/screening.ts";
import { coversScope } from "../../insights/lessons/serving.ts";
import { pluralize } from "../../model/amounts.ts";
import type { LessonProposal, LessonScope } from "../../model/lesson.ts";
import { shortenPath } from "../../model/paths.ts";
import { UserError } from "../../model/user-error.ts";
import { proposeLessons, readLessons } from "../../vault/lessons.ts";
import type { MemoryFile } from "../memory/file.ts";
import { selectMemoryFiles } from "../memory/select.ts";
import type { LessonValues } from "./options.ts";
import { toProposalRows } from "./rows.ts";
import { createLessonFinder } from "./rules/matching.ts";
import { parseHermesEntries, splitNotes } from "./rules/notes.ts";
import { getFolderScope, parseLessonScope, resolveScopePlace } from "./scope.ts";

const HERMES = /\/(?:pi-hermes-memory|projects-memory\/[^/]+)\/[^/]+$/;

/** `project` is a folder or a bare name. */
type Note = Readonly<{ rule: string; project: string | null; file: MemoryFile }>;

function extractNotes(file: MemoryFile): Note[] {
  const hermes = HERMES.test(file.path);
  const entries = hermes ? parseHermesEntries(file.text) : [{ text: file.parts.body, project: undefined }];
  return entries.flatMap(({ text, project = file.project }) =>
    splitNotes(text, MAX_RULE).map((rule) => ({ rule, project, file })),
  );
}

/** Returns a function from project to scope. A bare name resolves only if exactly one known project has that name. */
async function createScopeResolver(run: CommandContext): Promise<(project: string | null) => LessonScope | undefined> {
  const history = await run.history();
  const folders = history.catalog.sessions.flatMap((session) => history.getSessionFolder(session) ?? []);
  const byName = new Map<string, Set<string>>();
  for (const { projectName, project } of [history.getFolder(run.context.host.cwd), ...folders])
    byName.set(projectName, (byName.get(projectName) ?? new Set<string>()).add(project));
  const known = new Map<string, LessonScope>();
  return (project) => {
    if (project === null || isSameFolder(project, run.context.host.home)) return { kind: "everywhere" };
    const [folder, ...others] = isAbsolute(project) ? [project] : (byName.get(project) ?? []);
    if (folder === undefined || others.length > 0) return undefined;
    return known.get(folder) ?? known.set(folder, getFolderScope(run.context, folder)).get(folder);
  };
}

export async function importMemory(from: string, values: LessonValues, run: CommandContext): Promise<Result> {
  const { context, now } = run;
  if (values.words?.length) throw new UserError("Give a bundle or --from, not both.");
  const agent = from.trim().toLowerCase();
  const vault = getVaultFolder(context);
  const given = parseLessonScope(values, context);
  const { rules } = resolveScopePlace(context);
  const listed = (await selectMemoryFiles({ agent: [agent], all: true }, run)).filter((file) => file.agent === agent);
  const files = new Map(listed.map((file) => [file.path, file]));
  if (files.size === 0)
    throw new UserError(`No memory files of ${agent} found. ah memory -a lists those of every agent.`);
  const resolveScope = await createScopeResolver(run);
  const notes = [...files.values()].flatMap(extractNotes);
  const proposals = notes.flatMap(({ rule, project, file }): LessonProposal[] => {
    const scope = resolveScope(project) ?? given;
    const evidence = [{ file: file.path, at: Math.round(file.modifiedAt), quote: rule }];
    return scope ? [{ rule, scope, origin: "imported", evidence }] : [];
  });
  if (proposals.length < notes.length) {
    const left = pluralize(notes.length - proposals.length, "note");
    run.note(`Left out ${left} whose project's folder is not known. -d, --group or --everywhere gives them a scope.`);
  }
  const findSimilar = createLessonFinder(readLessons(vault));
  const outcomes = await proposeLessons(vault, proposals, { now, groups: rules.groups });
  // A near match is reported but not merged, since the word that differs may be the point of the note.
  const more = proposals.map(({ rule, scope, evidence }, at) => ({
    similar_to:
      (outcomes[at]?.outcome === "new" && findSimilar(rule, (held) => coversScope(held.scope, scope, rules))?.id) ||
      null,
    file: shortenPath(evidence[0]?.file ?? "", context.host.home),
  }));
  return toProposalRows(outcomes, more, ["similar_to"], run);
}
