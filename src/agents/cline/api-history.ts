/** Reads tool calls and results from a task's API history. The timeline has only some of them, and truncates those. */
import type { Time, ToolCall, ToolResult } from "../../model/event.ts";
import { asRecord, asText, asTime, type Json, parseJson } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { joinBlockTexts, toBlocks } from "../shared/blocks.ts";
import type { Delegations } from "../shared/delegations.ts";
import { stripElement } from "../shared/elements.ts";
import { findExitStatus } from "../shared/tools.ts";
import { parseClineCall } from "./tools.ts";

const XML_TOOLS =
  "execute_command|read_file|write_to_file|replace_in_file|apply_patch|new_rule|search_files|list_files|" +
  "list_code_definition_names|web_fetch|web_search|browser_action|use_mcp_tool|access_mcp_resource|use_skill|" +
  "apply_diff|insert_content|search_and_replace|edit_file|delete_file|codebase_search|new_task|switch_mode|" +
  "update_todo_list|fetch_instructions|run_slash_command";
/** The timeline has these as replies. */
const SPOKEN = /^(attempt_completion|ask_followup_question|(plan|act)_mode_respon(d|se))$/;
const HEADER = /^\[(\w+)(?: [\s\S]*?)?\] Result:\s?/;
const INJECTED = /^\s*(<environment_details>|# task_progress|# TODO LIST|\[TASK RESUMPTION\])/;
const FAILURE =
  /^\s*(The tool execution failed|Command failed with exit code|The user denied this operation|Error executing|Unable to apply diff|File does not exist at path|Missing value for required parameter|<error_details>|Skipping tool .* due to user rejecting|Task was interrupted before)/;

/** Parses the top-level elements in order. An unclosed element was truncated, and ends the list. */
function parseElements(source: string, names: string): [name: string, body: string][] {
  const opening = new RegExp(`<(${names})>`, "g");
  const found: [string, string][] = [];
  for (let open = opening.exec(source); open; open = opening.exec(source)) {
    const name = open[1] ?? "";
    // A file's content can hold its own closing tag.
    const end = name === "content" ? source.lastIndexOf("</content>") : source.indexOf(`</${name}>`, open.index);
    if (end < open.index) break;
    found.push([name, source.slice(opening.lastIndex, end)]);
    opening.lastIndex = end;
  }
  return found;
}

function parseXmlArguments(body: string): Json {
  const given = parseElements(body, "\\w+").filter(([name]) => name !== "requires_approval");
  return Object.fromEntries(
    given.map(([name, value]) => [name, name === "content" ? value.replace(/^\r?\n/, "") : value.trim()]),
  );
}

/** Roo Code reports every exit status, including that of a successful command. */
const EXIT = /^(?:Command failed with exit code |Command executed in .*\n?Exit code: )(-?\d+)/;

function parseResult(callId: string, whole: string, at: Time): ToolResult {
  const said = ["environment_details", "feedback"].reduce(stripElement, whole.replace(HEADER, "")).trim();
  // Roo Code writes a refusal or an error as JSON. The user's feedback in it is also in the timeline.
  const { status, message, error } = asRecord(said.startsWith('{"status"') ? parseJson(said) : undefined);
  if (status === "denied")
    return { type: "result", at, callId, text: asText(message) ?? "", failed: true, cause: "refused" };
  if (status === "error") return { type: "result", at, callId, text: asText(error) ?? said, failed: true };
  const { exitCode, failed } = findExitStatus(said, EXIT);
  return { type: "result", at, callId, text: said, failed: failed || FAILURE.test(said), exitCode };
}

export class ApiHistory {
  readonly #messages: readonly unknown[];
  readonly #cwd: string | undefined;
  readonly #out: Recorder;
  readonly #delegations: Delegations;
  #next = 0;
  #open: ToolCall[] = [];

  constructor(messages: readonly unknown[], cwd: string | undefined, delegations: Delegations, out: Recorder) {
    this.#delegations = delegations;
    this.#messages = messages;
    this.#cwd = cwd;
    this.#out = out;
  }

  /**
   * Returns the index of the message with the results of the calls made up to this time, or undefined if messages have
   * no times.
   */
  findLastBy(at: Time): number | undefined {
    const getTime = (index: number) => asTime(asRecord(this.#messages[index]).ts);
    if (at === null || getTime(0) === null) return undefined;
    let next = this.#next;
    while (next < this.#messages.length && (getTime(next) ?? 0) <= at) next += 1;
    const getRole = (index: number) => asRecord(this.#messages[index]).role;
    return getRole(next) === "user" && getRole(next - 1) !== "user" ? next : next - 1;
  }

  /** The model that a message names in its injected details, as Roo Code's do. */
  findModel(index: number): string | undefined {
    const details = joinBlockTexts(asRecord(this.#messages[index]).content)
      .split("<environment_details>")
      .slice(1)
      .at(-1);
    return /^<model>(.+)<\/model>$/m.exec(details ?? "")?.[1];
  }

  /** Records the unread messages up to this index. Old messages have no time, and get `near`. */
  readThrough(last: number, near: Time): void {
    for (; this.#next <= last && this.#next < this.#messages.length; this.#next++) {
      const { role, content, ts, isSummary } = asRecord(this.#messages[this.#next]);
      // A summary may repeat the calls that were open when it was made.
      if (isSummary) continue;
      if (role === "assistant") this.#readCalls(toBlocks(content), asTime(ts) ?? near);
      else this.#readResults(toBlocks(content), asTime(ts) ?? near);
    }
  }

  #readCalls(blocks: readonly Json[], at: Time): void {
    const uses = blocks.flatMap((block): Json[] => {
      if (block.type === "tool_use") return SPOKEN.test(asText(block.name) ?? "") ? [] : [block];
      return parseElements(asText(block.text) ?? "", XML_TOOLS).map(([name, body]) => ({
        name,
        input: parseXmlArguments(body),
      }));
    });
    this.#open = uses.map(({ id, name, input }, i) =>
      parseClineCall({ at, id: id ?? `${this.#next}.${i}`, name, input, cwd: this.#cwd }),
    );
    for (const call of this.#open) this.#out.add(this.#delegations.trackCall(call));
  }

  /** A call can have two results, and the first is the real one. */
  #readResults(blocks: readonly Json[], at: Time): void {
    for (const [i, block] of blocks.entries()) {
      const native = block.type === "tool_result";
      const said = native ? joinBlockTexts(block.content) : (asText(block.text) ?? "");
      const [header, name] = HEADER.exec(said) ?? [];
      const call = this.#open.find((each) => (native ? each.id === block.tool_use_id : each.name === name));
      if (!call) continue;
      this.#open = this.#open.filter((each) => each !== call);
      // Older versions put the output in a block of its own.
      const following = asText(blocks[i + 1]?.text) ?? "";
      const apart = header === said && !INJECTED.test(following) && !HEADER.test(following);
      const result = parseResult(call.id, apart ? following : said, at);
      const failed = result.failed || block.is_error === true;
      this.#out.add({ ...result, failed, childId: this.#delegations.getChildId(call.id) });
    }
  }
}
