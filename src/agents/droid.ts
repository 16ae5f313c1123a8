import { basename, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Time, ToolResult } from "../model/event.ts";
import { asNumber, asRecord, asText, asTime, isRecord, type Json } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { droidFormat } from "./known-formats.ts";
import { findDroidTargets } from "./setup-targets.ts";
import { countImages, extractBlockTexts, joinBlockTexts, parseSpeechBlock, toBlocks } from "./shared/blocks.ts";
import { splitContentLines } from "./shared/changes.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { stripElement } from "./shared/elements.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { pickLatestCopies } from "./shared/latest-copies.ts";
import { readRecords } from "./shared/lines.ts";
import { defineHomeOverride } from "./shared/profile.ts";
import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeChecklist,
  describeWrittenPlan,
  edit,
  findExitStatus,
  parseStepStatus,
  patch,
  read,
  run,
  write,
} from "./shared/tools.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

/** The list is usually one text, with lines like `1. [in_progress] Fix it`. */
const describeTodos: DescribeTool = (input, cwd, raw) => {
  if (typeof input.todos !== "string") return describeChecklist(input, cwd, raw);
  const steps = splitContentLines(input.todos).flatMap((line) => {
    const [, status, step] = /^(?:\d+[.)]|-)?\s*(?:\[(\w+)\])?(.*)/.exec(line.trim()) ?? [];
    return step ? { text: step.trim(), status: parseStepStatus(status) } : [];
  });
  return { action: "plan", plan: { steps } };
};

const parseCall = createCallParser({
  Execute: run,
  Read: read,
  Create: write,
  Edit: edit,
  MultiEdit: (input, cwd, raw) => edit({ edits: input.changes, ...input }, cwd, raw),
  ApplyPatch: patch,
  Grep: describeBySubject("search"),
  Glob: describeBySubject("search", "pattern", "folder"),
  LS: describeBySubject("search", "directory_path"),
  WebSearch: describeBySubject("fetch"),
  FetchUrl: describeBySubject("fetch"),
  Task: describeBySubject("delegate"),
  TodoWrite: describeTodos,
  ExitSpecMode: describeWrittenPlan,
});

const MENTIONED_FILE = /^Contents of .+ \(lines \d+[-–]\d+ of \d+\):/;
const getSettingsPath = (path: string) => `${path.replace(/\.jsonl$/, "")}.settings.json`;

function parseResult(block: Json, at: Time, delegated: boolean): ToolResult {
  const said = joinBlockTexts(block.content);
  const { exitCode } = findExitStatus(said, /^Error: Command failed \(exit code: (-?\d+)\)/);
  return {
    type: "result",
    at,
    callId: asText(block.tool_use_id) ?? "",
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

  addLine(line: Json): void {
    if (line.type === "session_start") this.#start(line);
    const at = asTime(line.timestamp);
    if (line.type === "compaction_state") this.#out.add({ type: "notice", at, notice: "compacted" });
    if (line.type !== "message") return;
    this.at = at ?? this.at;
    const { role, content, visibility = line.visibility } = asRecord(line.message);
    for (const block of toBlocks(content)) {
      if (block.type === "tool_result") this.#out.add(parseResult(block, at, this.#delegated.has(block.tool_use_id)));
      else if (role === "assistant") this.#readAssistantBlock(block, at, visibility === "llm_only");
    }
    if (role === "user" && visibility !== "llm_only") this.#readUser(content, at);
  }

  #start(line: Json): void {
    const parentId = asText(line.callingSessionId) || undefined;
    const title = [line.sessionTitle, line.title].map(asText).find((name) => name && name !== "New Session");
    this.#cwd = asText(line.cwd);
    this.#subagent = parentId !== undefined;
    // `title` is the start of the first message, which can be a reminder.
    const named = title?.startsWith("<system-reminder") ? undefined : title;
    this.#out.facts({ id: asText(line.id) || undefined, cwd: this.#cwd, parentId, title: named });
  }

  #readAssistantBlock(block: Json, at: Time, hidden: boolean): void {
    const { type, id, name, input } = block;
    if (name === "Task") this.#delegated.add(id);
    const event =
      type === "tool_use" ? parseCall({ at, id, name, input, cwd: this.#cwd }) : !hidden && parseSpeechBlock(block, at);
    if (event) this.#out.add(event);
  }

  #readUser(content: unknown, at: Time): void {
    const typed = extractBlockTexts(content)
      .map((part) => stripElement(part, "system-reminder").trim())
      .filter((part) => part && !MENTIONED_FILE.test(part))
      .join("\n");
    const images = countImages(content) || undefined;
    if (!typed && !images) return;
    if (this.#subagent) this.#out.add({ type: "notice", at, notice: "task", text: typed });
    else this.#out.add({ type: "prompt", at, text: typed, images });
  }
}

function readSession({ path }: Source, out: Recorder): undefined {
  const { model, tokenUsage: tokens } = new TrackedFs().json(getSettingsPath(path));
  out.facts({ id: basename(path, ".jsonl"), model: asText(model) });
  const transcript = new Transcript(out);
  readRecords(path, out, (line) => transcript.addLine(line));
  if (!isRecord(tokens)) return;
  out.add({
    type: "usage",
    summed: true,
    at: transcript.at,
    model: asText(model) ?? null,
    input: asNumber(tokens.inputTokens) ?? null,
    // This count already includes `thinkingTokens`.
    output: asNumber(tokens.outputTokens) ?? null,
    cacheRead: asNumber(tokens.cacheReadTokens) ?? null,
    cacheWrite: asNumber(tokens.cacheCreationTokens) ?? null,
  });
}

const listSourcesInFile = (path: string, disk: TrackedFs, key = path) =>
  createSourceWithCompanions(key, path, [getSettingsPath(path)], disk);

function listSessions(root: string, disk: TrackedFs): Source[] {
  const files = disk.walk(join(root, "sessions"), 6).filter(({ name }) => name.endsWith(".jsonl"));
  return pickLatestCopies(files.flatMap(({ name, path }) => listSourcesInFile(path, disk, name)));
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
  sourcesInFile: listSourcesInFile,
  read: readSession,
  setupTargets: (_, host) => findDroidTargets(home.roots(host), host),
  instructions: { homes: listRoots, global: { instruction: ["AGENTS.md"] } },
  program: "droid",
  installedAt: (host) => [join(host.home, ".local/bin/droid")],
  resume: ({ id }, options) => ["--resume", id, ...toPositionalPrompt(options)],
  fork: ({ id }, options) => ["--fork", id, ...toPositionalPrompt(options)],
  start: toPositionalPrompt,
};
