/** A command is recorded when it ends. Until then, it can only be found in the script that started it. */
import { asText, parseJson } from "../../model/json.ts";

const TOOL_CALL = /\btools\.\w+\(/g;
const LITERAL_COMMAND = /\btools\.exec_command\(\s*\{\s*"?cmd"?:\s*("(?:[^"\\\n]|\\.)*")\s*[,}]/g;
const PROCESS = /"session_id":(\d+)|^Process running with session ID (\d+)/gm;

/** The ids of the processes that an output reports as still running. */
export function findProcesses(output: string): string[] {
  return [...output.matchAll(PROCESS)].flatMap((match) => match[1] ?? match[2] ?? []);
}

/** Returns nothing unless the script calls no other tool and every command is a string literal. */
export function findCommands(source: string): string[] {
  const commands = [...source.matchAll(LITERAL_COMMAND)].flatMap(
    ([, literal = ""]) => asText(parseJson(literal)) ?? [],
  );
  return commands.length === source.match(TOOL_CALL)?.length ? commands : [];
}
