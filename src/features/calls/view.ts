/** Turns a view's results into rows: applies the limit and the chosen fields, and adds a note if there are none. */

import type { CommandContext } from "../../command/command-context.ts";
import { chooseColumns, generateFieldRows, listFields } from "../../command/listing.ts";
import type { RowLayout, Rows, Value } from "../../command/result.ts";
import { ScopedCalls } from "../../history/call-scope.ts";
import { resolveSession } from "../../history/find-session.ts";
import { describeWiderScope } from "../../history/scope.ts";
import { pluralize } from "../../model/amounts.ts";
import { type CallValues, DEFAULT_CALL_LIMIT } from "./options.ts";

export type CallView<Item, Name extends string> = Readonly<{
  /** What it lists, in the plural. */
  things: string;
  layout: RowLayout;
  fields: Readonly<Record<Name, string>>;
  usual: readonly NoInfer<Name>[];
  getters: Readonly<Record<NoInfer<Name>, (item: Item) => Value>>;
  /** Returns the items in display order. */
  find(callScope: ScopedCalls<CallValues>): Iterable<Item>;
}>;

function takeFirst<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

export async function listCallRows<Item, Name extends string>(
  values: CallValues,
  run: CommandContext,
  view: CallView<Item, Name>,
): Promise<Rows> {
  if (values.list_fields) return listFields(view.fields, view.usual);
  const columns = chooseColumns(view.fields, view.usual, values);
  const history = await run.history();
  const only = values.session === undefined ? undefined : resolveSession(values.session, history, values.agent);
  const callScope = new ScopedCalls(history, values, run.now, only);
  const most = (values.max_results ?? DEFAULT_CALL_LIMIT) || Number.POSITIVE_INFINITY;
  const found = takeFirst(view.find(callScope), most + 1);
  if (found.length > most && values.max_results === undefined)
    run.note(`Stopped at ${pluralize(most, "row")}. --max-results 0 gives all.`);
  if (found.length === 0) {
    const elsewhere =
      !only &&
      !(values.all && values.dir === undefined) &&
      takeFirst(view.find(callScope.widenToAllFolders()), 1).length > 0;
    run.note(
      elsewhere
        ? `No ${view.things} here, but some in other folders: ${describeWiderScope(values)}.`
        : `No ${view.things} found.`,
    );
  }
  const isField = (name: string): name is Name => Object.hasOwn(view.fields, name);
  const all = Object.keys(view.fields).filter(isField);
  const named = values.fields ? [] : all.filter((name) => !columns.includes(name));
  const layout = values.fields || values.extra_fields ? "table" : view.layout;
  const rows = generateFieldRows(found.slice(0, most), [...columns, ...named], view.getters);
  return { type: "rows", layout, columns, named, rows };
}
