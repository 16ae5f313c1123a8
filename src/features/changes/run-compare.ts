import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { branchOf } from "../../history/branch.ts";
import { sessionNamed } from "../../history/named.ts";
import { duration, grouped } from "../../model/amounts.ts";
import { ACTIONS } from "../../model/event.ts";
import { aligned, bold, dim, type Line, span, truncate } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { Transcript } from "../../search/transcript.ts";
import { hasPartialUsage } from "../../store/usage.ts";
import { toolUses, workingTime } from "./effort.ts";
import { changeLine, countsLine, sessionLine } from "./layout.ts";
import type { CompareValues } from "./options.ts";
import { changesWithShell, fileRow, sessionRow } from "./reading.ts";

const CELL_WIDTH = 40;

/** Subagents count with their parent, or a run that delegates would look cheaper than it was. */
function measure(history: History, session: Session) {
  const { members } = branchOf(history, session);
  const stepsOf = (member: Session) => Transcript.of(history, member).all();
  const total = (count: (member: Session) => number | null) =>
    members.some((member) => count(member) !== null)
      ? members.reduce((sum, member) => sum + (count(member) ?? 0), 0)
      : null;
  const facts = {
    models: [...new Set(members.flatMap(({ model }) => model ?? []))],
    ending: session.ending,
    elapsed_ms: Math.max(0, session.modifiedAt - session.createdAt) || null,
    working_ms: workingTime(stepsOf(session)),
    prompts: session.promptCount,
    subagents: members.length - 1,
    input_tokens: total((member) => member.inputTokens),
    output_tokens: total((member) => member.outputTokens),
    cache_read_tokens: total((member) => member.cacheReadTokens),
    cache_write_tokens: total((member) => member.cacheWriteTokens),
    tokens_are_lower_bound: hasPartialUsage(
      history.index,
      members.map(({ row }) => row),
    ),
    tool_calls: total((member) => member.toolCalls),
    tool_errors: total((member) => member.toolErrors),
    tools: toolUses(members.map(stepsOf)),
  };
  return { session, facts, changes: changesWithShell(history, session) };
}

type Side = ReturnType<typeof measure>;

/** Shows tenths of a second for durations under ten seconds. */
function fineDuration(milliseconds: number): string {
  return milliseconds < 9500 ? `${(milliseconds / 1000).toFixed(1)}s` : duration(milliseconds);
}

function tableOf(sides: readonly Side[], home: string): Line[][] {
  const none = [dim("-")];
  const row = (label: string, cell: (side: Side) => Line) => [
    [span(safeLine(label).padStart(label.length))],
    ...sides.map((side) => truncate(cell(side), CELL_WIDTH)),
  ];
  const words = (label: string, text: (side: Side) => string) =>
    row(label, (side) => (text(side) ? [span(safeLine(text(side)))] : none));
  const amount = (label: string, count: (facts: Side["facts"]) => number | null, spell = grouped) => {
    const cells = words(label, ({ facts }) => (count(facts) === null ? "" : spell(count(facts) ?? 0)));
    const [a = null, b = null] = sides.map(({ facts }) => count(facts));
    return a === null || b === null || spell(Math.abs(b - a)) === spell(0)
      ? cells
      : [...cells, [dim(`${b > a ? "+" : "-"}${spell(Math.abs(b - a))}`)]];
  };
  // Agents name their tools differently, so tools are matched by action.
  const actions = ACTIONS.filter((action) =>
    sides.some(({ facts }) => facts.tools.some((use) => use.action === action)),
  );
  const calls = actions.map((action) =>
    row(`  ${action}`, ({ facts }) => {
      const uses = facts.tools.filter((use) => use.action === action);
      const sum = (count: "calls" | "errors") => uses.reduce((total, use) => total + use[count], 0);
      const failed = sum("errors") > 0 ? [span(`, ${grouped(sum("errors"))} failed`, { color: "red" })] : [];
      const names = uses.length > 0 ? [dim(` ${safeLine(uses.map(({ tool }) => tool).join(", "))}`)] : [];
      return [span(grouped(sum("calls"))), ...failed, ...names];
    }),
  );
  // Two runs of one task often use separate worktrees, so files are matched by relative path.
  const filesOf = new Map(
    sides.map((side) => [
      side,
      new Map(side.changes.files.map((file) => [shortPath(file.path, home, side.session.cwd), file])),
    ]),
  );
  const names = [...new Set([...filesOf.values()].flatMap((files) => [...files.keys()]))].sort();
  const files = names.map((name) =>
    row(`  ${name}`, (side) => {
      const file = filesOf.get(side)?.get(name);
      return file ? changeLine(file) : none;
    }),
  );
  return [
    [[], [bold("A")], [bold("B")], [dim("B - A")]],
    words("Model", ({ facts }) => facts.models.join(", ")),
    words("Ending", ({ facts }) => facts.ending),
    amount("Elapsed", (facts) => facts.elapsed_ms, fineDuration),
    amount("Working", (facts) => facts.working_ms, fineDuration),
    amount("Prompts", (facts) => facts.prompts),
    amount("Subagents", (facts) => facts.subagents),
    amount("Input tokens", (facts) => facts.input_tokens),
    amount("Output tokens", (facts) => facts.output_tokens),
    amount("Cache read", (facts) => facts.cache_read_tokens),
    amount("Cache write", (facts) => facts.cache_write_tokens),
    ...(sides.some(({ facts }) => facts.tokens_are_lower_bound)
      ? [words("Tokens", ({ facts }) => (facts.tokens_are_lower_bound ? "a lower bound" : "as recorded"))]
      : []),
    amount("Tool calls", (facts) => facts.tool_calls),
    ...calls,
    amount("Failed calls", (facts) => facts.tool_errors),
    row("Files changed", ({ changes }) => [
      span(grouped(changes.files.length)),
      ...(changes.added + changes.removed > 0 ? [span(", "), ...countsLine(changes)] : []),
    ]),
    ...files,
  ];
}

function rowOf({ session, facts, changes: { added, removed, files } }: Side) {
  return {
    ...sessionRow(session),
    created_at: new Date(session.createdAt),
    ...facts,
    added,
    removed,
    files: files.map(fileRow),
  };
}

export async function runCompare({ first, second, agent }: CompareValues, run: Run): Promise<Result> {
  if (!first?.trim() || !second?.trim())
    throw new UserError("Name two sessions, as in: ah compare 3f2a9c1e 7be0. ah log lists the ids.");
  const history = await run.history();
  const sideOf = (name: string) => measure(history, sessionNamed(name, history, agent));
  const [a, b] = [sideOf(first), sideOf(second)];
  const lines = [
    [bold("A  "), ...sessionLine(a.session)],
    [bold("B  "), ...sessionLine(b.session)],
    [],
    ...aligned(tableOf([a, b], run.context.host.home)),
  ];
  return { type: "document", data: { a: rowOf(a), b: rowOf(b) }, lines };
}
