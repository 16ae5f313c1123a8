import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { resolveSession } from "../../history/find-session.ts";
import { formatDuration, formatNumber } from "../../model/amounts.ts";
import { ACTIONS } from "../../model/event.ts";
import { alignColumns, type Line, toBold, toDim, toSpan, truncate } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { hasPartialUsage } from "../../store/usage.ts";
import { countToolUses, WorkingTime } from "./effort.ts";
import { formatFileChange, formatLineCounts, formatSessionHeading } from "./layout.ts";
import type { CompareValues } from "./options.ts";
import { readChangesWithShell, toChangedFileRow, toIdentityRow } from "./session-changes.ts";

const CELL_WIDTH = 40;

/** Subagents count with their parent, or a run that delegates would look cheaper than it was. */
function measure(history: History, session: Session) {
  const { members } = history.catalog.getSubtree(session);
  const working = new WorkingTime();
  const changes = readChangesWithShell(history, session, { onStep: working.add });
  const sumMembers = (count: (member: Session) => number | null) =>
    members.some((member) => count(member) !== null)
      ? members.reduce((sum, member) => sum + (count(member) ?? 0), 0)
      : null;
  const rows = members.map(({ row }) => row);
  const facts = {
    models: [...new Set(members.flatMap(({ model }) => model ?? []))],
    ending: session.ending,
    elapsed_ms: Math.max(0, session.modifiedAt - session.createdAt) || null,
    working_ms: working.total || null,
    prompts: session.promptCount,
    subagents: members.length - 1,
    input_tokens: sumMembers((member) => member.inputTokens),
    output_tokens: sumMembers((member) => member.outputTokens),
    cache_read_tokens: sumMembers((member) => member.cacheReadTokens),
    cache_write_tokens: sumMembers((member) => member.cacheWriteTokens),
    tokens_are_lower_bound: hasPartialUsage(history.index, rows),
    tool_calls: sumMembers((member) => member.toolCalls),
    tool_errors: sumMembers((member) => member.toolErrors),
    tools: countToolUses(history, members),
  };
  return { session, facts, changes };
}

type Side = ReturnType<typeof measure>;

/** Shows tenths of a second for durations under ten seconds. */
function formatFineDuration(milliseconds: number): string {
  return milliseconds < 9500 ? `${(milliseconds / 1000).toFixed(1)}s` : formatDuration(milliseconds);
}

function buildTable(sides: readonly Side[], home: string): Line[][] {
  const none = [toDim("-")];
  const buildRow = (label: string, cell: (side: Side) => Line) => [
    [toSpan(sanitizeLine(label).padStart(label.length))],
    ...sides.map((side) => truncate(cell(side), CELL_WIDTH)),
  ];
  const buildTextRow = (label: string, text: (side: Side) => string) =>
    buildRow(label, (side) => (text(side) ? [toSpan(sanitizeLine(text(side)))] : none));
  const buildNumberRow = (label: string, count: (facts: Side["facts"]) => number | null, format = formatNumber) => {
    const cells = buildTextRow(label, ({ facts }) => (count(facts) === null ? "" : format(count(facts) ?? 0)));
    const [a = null, b = null] = sides.map(({ facts }) => count(facts));
    return a === null || b === null || format(Math.abs(b - a)) === format(0)
      ? cells
      : [...cells, [toDim(`${b > a ? "+" : "-"}${format(Math.abs(b - a))}`)]];
  };
  // Agents name their tools differently, so tools are matched by action.
  const actions = ACTIONS.filter((action) =>
    sides.some(({ facts }) => facts.tools.some((use) => use.action === action)),
  );
  const calls = actions.map((action) =>
    buildRow(`  ${action}`, ({ facts }) => {
      const uses = facts.tools.filter((use) => use.action === action);
      const sum = (count: "calls" | "errors") => uses.reduce((total, use) => total + use[count], 0);
      const failed = sum("errors") > 0 ? [toSpan(`, ${formatNumber(sum("errors"))} failed`, { color: "red" })] : [];
      const names = uses.length > 0 ? [toDim(` ${sanitizeLine(uses.map(({ tool }) => tool).join(", "))}`)] : [];
      return [toSpan(formatNumber(sum("calls"))), ...failed, ...names];
    }),
  );
  // Two runs of one task often use separate worktrees, so files are matched by relative path.
  const nameFiles = ({ changes, session }: Side) =>
    new Map(changes.files.map((file) => [shortenPath(file.path, home, session.cwd), file]));
  const filesBySide = new Map(sides.map((side) => [side, nameFiles(side)]));
  const names = [...new Set([...filesBySide.values()].flatMap((files) => [...files.keys()]))].sort();
  const files = names.map((name) =>
    buildRow(`  ${name}`, (side) => {
      const file = filesBySide.get(side)?.get(name);
      return file ? formatFileChange(file) : none;
    }),
  );
  return [
    [[], [toBold("A")], [toBold("B")], [toDim("B - A")]],
    buildTextRow("Model", ({ facts }) => facts.models.join(", ")),
    buildTextRow("Ending", ({ facts }) => facts.ending),
    buildNumberRow("Elapsed", (facts) => facts.elapsed_ms, formatFineDuration),
    buildNumberRow("Working", (facts) => facts.working_ms, formatFineDuration),
    buildNumberRow("Prompts", (facts) => facts.prompts),
    buildNumberRow("Subagents", (facts) => facts.subagents),
    buildNumberRow("Input tokens", (facts) => facts.input_tokens),
    buildNumberRow("Output tokens", (facts) => facts.output_tokens),
    buildNumberRow("Cache read", (facts) => facts.cache_read_tokens),
    buildNumberRow("Cache write", (facts) => facts.cache_write_tokens),
    ...(sides.some(({ facts }) => facts.tokens_are_lower_bound)
      ? [buildTextRow("Tokens", ({ facts }) => (facts.tokens_are_lower_bound ? "a lower bound" : "as recorded"))]
      : []),
    buildNumberRow("Tool calls", (facts) => facts.tool_calls),
    ...calls,
    buildNumberRow("Failed calls", (facts) => facts.tool_errors),
    buildRow("Files changed", ({ changes }) => [
      toSpan(formatNumber(changes.files.length)),
      ...(changes.added + changes.removed > 0 ? [toSpan(", "), ...formatLineCounts(changes)] : []),
    ]),
    ...files,
  ];
}

function toRow({ session, facts, changes: { added, removed, files } }: Side) {
  const changes = { added, removed, files: files.map(toChangedFileRow) };
  return { ...toIdentityRow(session), created_at: new Date(session.createdAt), ...facts, ...changes };
}

export async function runCompare({ first, second, agent }: CompareValues, run: CommandContext): Promise<Result> {
  if (!first?.trim() || !second?.trim())
    throw new UserError("Name two sessions, as in: ah compare 3f2a9c1e 7be0. ah log lists the ids.");
  const history = await run.history();
  const measureNamed = (name: string) => measure(history, resolveSession(name, history, agent));
  const [a, b] = [measureNamed(first), measureNamed(second)];
  const lines = [
    [toBold("A  "), ...formatSessionHeading(a.session)],
    [toBold("B  "), ...formatSessionHeading(b.session)],
    [],
    ...alignColumns(buildTable([a, b], run.context.host.home)),
  ];
  return { type: "document", data: { a: toRow(a), b: toRow(b) }, lines };
}
