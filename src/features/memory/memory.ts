import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, generateFieldRows, listFields, resolveField, sortByValue } from "../../command/listing.ts";
import { PRINTS_PATH } from "../../command/picker.ts";
import type { Result } from "../../command/result.ts";
import { TABLE_FORMATS } from "../../command/shared-options.ts";
import { createFieldsArgument, MAX_CHARS, ORDER, PLACE_AND_TIME } from "../../command/tool.ts";
import { MEMORY_FIELDS, MEMORY_OPTIONS, type MemoryField, type MemoryValues } from "./declared.ts";
import { MEMORY_GETTERS } from "./fields.ts";

const USUAL: MemoryField[] = ["agent", "project", "type", "name", "modified_at", "description"];

async function runMemory(given: MemoryValues, run: CommandContext): Promise<Result> {
  if (given.all_remotes) run.note("ah memory lists only this machine's files.");
  const values = given.all_remotes && !given.here ? { ...given, all: true } : given;
  const usual: MemoryField[] = values.query ? [...USUAL, "matched"] : USUAL;
  if (values.list_fields) return listFields(MEMORY_FIELDS, usual);
  const columns = chooseColumns(MEMORY_FIELDS, usual, values);
  const sortField = resolveField(MEMORY_FIELDS, values.sort ?? "modified_at");
  const { selectMemoryFiles } = await import("./select.ts");
  const files = sortByValue(await selectMemoryFiles(values, run), MEMORY_GETTERS[sortField], values);
  const rows = generateFieldRows(files, columns, MEMORY_GETTERS);
  const advice = values.all || values.dir !== undefined ? "" : " -a looks in every known project.";
  return { type: "rows", layout: "table", columns, rows, whenEmpty: () => `No memory files found.${advice}` };
}

export const memory = declare(
  {
    name: "memory",
    summary: "List the agents' instruction, rule, memory and skill files",
    shortSummary: "instruction files",
    details: [
      "Lists the global files, and those of the current folder and the folders above it up to its repository's root.",
      "A project's AGENTS.md is listed as shared, and matches any --agent. Skills are listed only with -t skill.",
      "The usual fields are agent, project, type, name, modified_at and description, then matched when -q is given.",
    ],
    examples: [
      ["ah memory", "what the agents are told in this folder"],
      ["ah memory -a -q 'pnpm|yarn'", "files of any project that mention either"],
      ["ah memory -t skill -o name,path", "the skills, and where they are"],
    ],
    options: MEMORY_OPTIONS,
    fields: MEMORY_FIELDS,
    formats: TABLE_FORMATS,
    picker: { ...PRINTS_PATH, noun: "file", shows: USUAL, showsOption: "fields", previews: "file" },
    tools: [
      {
        description: "List the agents' instruction, rule and memory files. The field body gives their text.",
        takes: ["type", "query", "sort", ...PLACE_AND_TIME],
        own: { ...createFieldsArgument(MEMORY_FIELDS), ...ORDER, ...MAX_CHARS },
        ignores: () => ["limit"],
        answer: async (call) => (await import("./tool.ts")).answerMemory(call),
      },
    ],
  },
  runMemory,
);
