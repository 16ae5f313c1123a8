import { basename, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Time, ToolResult } from "../model/event.ts";
import { isRecord, type Json, number, record, text, time } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { droidFormat } from "./known-formats.ts";
import { wireDroid } from "./setup-targets.ts";
import { blocksOf, blockTexts, contentText, imageCount, speechOf } from "./shared/blocks.ts";
import { linesOf } from "./shared/changes.ts";
import { withCompanions } from "./shared/companions.ts";
import { withoutElement } from "./shared/elements.ts";
import { positionalPrompt } from "./shared/first-prompt.ts";
import { latestCopies } from "./shared/latest-copies.ts";
import { readRecords } from "./shared/lines.ts";
import { defineHomeOverride } from "./shared/profile.ts";
import {
  about,
  checklist,
  type Describe,
  edit,
  exitIn,
  patch,
  read,
  run,
  stepStatus,
  toolTable,
  write,
  writtenPlan,
} from "./shared/tools.ts";
import { Disk } from "./shared/tracked-fs.ts";

/** The list is usually one text, with lines like `1. [in_progress] Fix it`. */
const todos: Describe = (input, cwd, raw) => {
  if (typeof input.todos !== "string") return checklist(input, cwd, raw);
  const steps = linesOf(input.todos).flatMap((line) => {
    const [, status, step] = /^(?:\d+[.)]|-)?\s*(?:\[(\w+)\])?(.*)/.exec(line.trim()) ?? [];
    return step ? { text: step.trim(), status: stepStatus(status) } : [];
  });
  return { action: "plan", plan: { steps } };
};

const callOf = toolTable({
  Execute: run,
  Read: read,
  Create: write,
  Edit: edit,
  MultiEdit: (input, cwd, raw) => edit({ edits: input.changes, ...input }, cwd, raw),
  ApplyPatch: patch,
  Grep: about("search"),
  Glob: about("search", "pattern", "folder"),
  LS: about("search", "directory_path"),
  WebSearch: about("fetch"),
  FetchUrl: about("fetch"),
  Task: about("delegate"),
  TodoWrite: todos,
  ExitSpecMode: writtenPlan,
});

const MENTIONED_FILE = /^Contents of .+ \(lines \d+[-–]\d+ of \d+\):/;
const settingsOf = (path: string) => `${path.replace(/\.jsonl$/, "")}.settings.json`;

function resultOf(block: Json, at: Time, delegated: boolean): ToolResult {
  const said = contentText(block.content);
  const { exitCode } = exitIn(said, /^Error: Command failed \(exit code: (-?\d+)\)/);
  return {
    type: "result",
    at,
    callId: text(block.tool_use_id) ?? "",
    text: said,
    failed: block.is_error === true || said.startsWith("Error:"),
    exitCode,
    childId: delegated ? /^session_id: (\S+)/m.exec(said)?.[1] : undefined,
  };
}

class Transcript {
  readonly #out: Recorder;
  readonly #delegated = new Set<unknown>();
  #cwd: string | undefined;
  #subagent = false;
  at: Time = null;

  constructor(out: Recorder) {
    this.#out = out;
  }

  take(line: Json): void {
    if (line.type === "session_start") this.#start(line);
    const at = time(line.timestamp);
    if (line.type === "compaction_state") this.#out.add({ type: "notice", at, notice: "compacted" });
    if (line.type !== "message") return;
    this.at = at ?? this.at;
    const { role, content, visibility = line.visibility } = record(line.message);
    for (const block of blocksOf(content)) {
      if (block.type === "tool_result") this.#out.add(resultOf(block, at, this.#delegated.has(block.tool_use_id)));
      else if (role === "assistant") this.#answer(block, at, visibility === "llm_only");
    }
    if (role === "user" && visibility !== "llm_only") this.#ask(content, at);
  }

  #start(line: Json): void {
    const parentId = text(line.callingSessionId) || undefined;
    const title = [line.sessionTitle, line.title].map(text).find((name) => name && name !== "New Session");
    this.#cwd = text(line.cwd);
    this.#subagent = parentId !== undefined;
    // `title` is the start of the first message, which can be a reminder.
    const named = title?.startsWith("<system-reminder") ? undefined : title;
    this.#out.facts({ id: text(line.id) || undefined, cwd: this.#cwd, parentId, title: named });
  }

  #answer(block: Json, at: Time, hidden: boolean): void {
    const { type, id, name, input } = block;
    if (name === "Task") this.#delegated.add(id);
    const event =
      type === "tool_use" ? callOf({ at, id, name, input, cwd: this.#cwd }) : !hidden && speechOf(block, at);
    if (event) this.#out.add(event);
  }

  #ask(content: unknown, at: Time): void {
    const typed = blockTexts(content)
      .map((part) => withoutElement(part, "system-reminder").trim())
      .filter((part) => part && !MENTIONED_FILE.test(part))
      .join("\n");
    const images = imageCount(content) || undefined;
    if (!typed && !images) return;
    if (this.#subagent) this.#out.add({ type: "notice", at, notice: "task", text: typed });
    else this.#out.add({ type: "prompt", at, text: typed, images });
  }
}

function readSession({ path }: Source, out: Recorder): undefined {
  const { model, tokenUsage: tokens } = new Disk().json(settingsOf(path));
  out.facts({ id: basename(path, ".jsonl"), model: text(model) });
  const transcript = new Transcript(out);
  readRecords(path, out, (line) => transcript.take(line));
  if (!isRecord(tokens)) return;
  out.add({
    type: "usage",
    summed: true,
    at: transcript.at,
    model: text(model) ?? null,
    input: number(tokens.inputTokens) ?? null,
    // This count already includes `thinkingTokens`.
    output: number(tokens.outputTokens) ?? null,
    cacheRead: number(tokens.cacheReadTokens) ?? null,
    cacheWrite: number(tokens.cacheCreationTokens) ?? null,
  });
}

const sourcesInFile = (path: string, disk: Disk, key = path) => withCompanions(key, path, [settingsOf(path)], disk);

function listSessions(root: string, disk: Disk): Source[] {
  const files = disk.walk(join(root, "sessions"), 6).filter(({ name }) => name.endsWith(".jsonl"));
  return latestCopies(files.flatMap(({ name, path }) => sourcesInFile(path, disk, name)));
}

const home = defineHomeOverride("FACTORY_HOME_OVERRIDE", ".factory");

/** Droid itself ignores `FACTORY_DIR`, so that only adds a folder to read. */
function listRoots(host: Host): string[] {
  const added = host.env.FACTORY_DIR;
  return [...new Set([...home.roots(host), ...(added ? [expandPath(added, host)] : [])])];
}

export const droid: Agent = {
  id: "droid",
  name: "Factory Droid",
  short: "dr",
  color: "yellow",
  checked: "files",
  known: droidFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: [...home.variables, "FACTORY_DIR"],
  roots: listRoots,
  profile: home.profile,
  places: (root) => [join(root, "sessions")],
  sources: listSessions,
  sourcesInFile,
  read: readSession,
  wire: (_, host) => wireDroid(home.roots(host), host),
  instructions: { homes: listRoots, global: { instruction: ["AGENTS.md"] } },
  program: "droid",
  installedAt: (host) => [join(host.home, ".local/bin/droid")],
  resume: ({ id }, options) => ["--resume", id, ...positionalPrompt(options)],
  fork: ({ id }, options) => ["--fork", id, ...positionalPrompt(options)],
  start: positionalPrompt,
};
