import { basename, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Entry, Time, ToolResult } from "../model/event.ts";
import { asRecord, asText, asTime, isRecord, type Json } from "../model/json.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { droidFormat } from "./known-formats.ts";
import { findDroidTargets } from "./setup-targets.ts";
import { countImages, extractBlockTexts, joinBlockTexts, parseSpeechBlock, toBlocks } from "./shared/blocks.ts";
import { splitContentLines } from "./shared/changes.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { stripElement } from "./shared/elements.ts";
import { createUsage, createUserEntry } from "./shared/events.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { pickLatestCopies } from "./shared/latest-copies.ts";
import { readRecords } from "./shared/lines.ts";
import { defineHomeOverride } from "./shared/profile.ts";
import { defineTools } from "./shared/tool-table.ts";
import {
  type DescribeTool,
  describeBySubject,
  describeChecklist,
  describeWrittenPlan,
  edit,
  findExitStatus,
  parseStepStatus,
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

const parseCall = defineTools(
  {
    run: ["Execute"],
    read: ["Read"],
    write: ["Create"],
    edit: ["Edit"],
    patch: ["ApplyPatch"],
    search: ["Grep"],
    fetch: ["WebSearch", "FetchUrl"],
    delegate: ["Task"],
  },
  {
    MultiEdit: (input, cwd, raw) => edit({ edits: input.changes, ...input }, cwd, raw),
    Glob: describeBySubject("search", "pattern", "folder"),
    LS: describeBySubject("search", "directory_path"),
    TodoWrite: describeTodos,
    ExitSpecMode: describeWrittenPlan,
  },
);

const MENTIONED_FILE = /^Contents of .+ \(lines \d+[-–]\d+ of \d+\):/;
const getSettingsPath = (path: string) => `${path.replace(/\.jsonl$/, "")}.settings.json`;

function parseResult(block: Json, at: Time, delegated: boolean): ToolResult {
  const said = joinBlockTexts(block.content);
  const { exitCode } = findExitStatus(said, /^Error: Command failed \(exit code: (-?\d+)\)/);
  const failed = block.is_error === true || said.startsWith("Error:");
  const childId = delegated ? /^session_id: (\S+)/m.exec(said)?.[1] : undefined;
  return { type: "result", at, callId: asText(block.tool_use_id) ?? "", text: said, failed, exitCode, childId };
}

function parseFacts(line: Json): SessionFacts {
  const title = [line.sessionTitle, line.title].map(asText).find((name) => name && name !== "New Session");
  return {
    id: asText(line.id) || undefined,
    cwd: asText(line.cwd),
    parentId: asText(line.callingSessionId) || undefined,
    // `title` is the start of the first message, which can be a reminder.
    title: title?.startsWith("<system-reminder") ? undefined : title,
  };
}

/** `delegated` collects the ids of the calls that started subagents. */
function* parseMessage(
  line: Json,
  at: Time,
  { cwd, parentId }: SessionFacts,
  delegated: Set<unknown>,
): Generator<Entry> {
  const { role, content, visibility = line.visibility } = asRecord(line.message);
  const isShown = visibility !== "llm_only";
  for (const block of toBlocks(content)) {
    const { type, id, name, input } = block;
    if (type === "tool_result") yield parseResult(block, at, delegated.has(block.tool_use_id));
    else if (role === "assistant") {
      if (name === "Task") delegated.add(id);
      const entry =
        type === "tool_use" ? parseCall({ at, id, name, input, cwd }) : isShown && parseSpeechBlock(block, at);
      if (entry) yield entry;
    }
  }
  if (role !== "user" || !isShown) return;
  const typed = extractBlockTexts(content)
    .map((part) => stripElement(part, "system-reminder").trim())
    .filter((part) => part && !MENTIONED_FILE.test(part));
  yield* createUserEntry(at, typed.join("\n"), countImages(content), parentId !== undefined);
}

function readSession({ path }: Source, out: Recorder): undefined {
  const { model, tokenUsage: tokens } = new TrackedFs().json(getSettingsPath(path));
  out.facts({ id: basename(path, ".jsonl"), model: asText(model) });
  const delegated = new Set<unknown>();
  let facts: SessionFacts = {};
  let lastAt: Time = null;
  readRecords(path, out, (line) => {
    const at = asTime(line.timestamp);
    if (line.type === "session_start") {
      facts = parseFacts(line);
      out.facts(facts);
    } else if (line.type === "compaction_state") out.add({ type: "notice", at, notice: "compacted" });
    else if (line.type === "message") {
      lastAt = at ?? lastAt;
      for (const entry of parseMessage(line, at, facts, delegated)) out.add(entry);
    }
  });
  if (!isRecord(tokens)) return;
  // The output count already includes `thinkingTokens`.
  const counts = [tokens.inputTokens, tokens.outputTokens, tokens.cacheReadTokens, tokens.cacheCreationTokens];
  out.add({ ...createUsage(lastAt, model, counts), summed: true });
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
