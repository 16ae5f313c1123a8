/** Turns a view's results into rows: applies the limit and the chosen fields, and adds a note if there are none. */

import type { Run } from "../../command/declare.ts";
import { columnsOf, fieldList, rowsOf } from "../../command/listing.ts";
import type { Look, Rows, Value } from "../../command/result.ts";
import { Ground } from "../../history/call-scope.ts";
import { sessionNamed } from "../../history/named.ts";
import { howToWiden } from "../../history/scope.ts";
import { counted } from "../../model/amounts.ts";
import { type CallValues, USUAL_LIMIT } from "./options.ts";

export type View<Item, Name extends string> = Readonly<{
  /** What it lists, in the plural. */
  things: string;
  look: Look;
  fields: Readonly<Record<Name, string>>;
  usual: readonly NoInfer<Name>[];
  getters: Readonly<Record<NoInfer<Name>, (item: Item) => Value>>;
  /** Returns the items in display order. */
  find(ground: Ground): Iterable<Item>;
}>;

function firstOf<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

export async function list<Item, Name extends string>(
  view: View<Item, Name>,
  values: CallValues,
  run: Run,
): Promise<Rows> {
  if (values.list_fields) return fieldList(view.fields, view.usual);
  const columns = columnsOf(view.fields, view.usual, values);
  const history = await run.history();
  const only = values.session === undefined ? undefined : sessionNamed(values.session, history, values.agent);
  const ground = new Ground(history, values, run.now, only);
  const most = (values.max_results ?? USUAL_LIMIT) || Number.POSITIVE_INFINITY;
  const found = firstOf(view.find(ground), most + 1);
  if (found.length > most && values.max_results === undefined)
    run.note(`Stopped at ${counted(most, "row")}. --max-results 0 gives all.`);
  if (found.length === 0) {
    const elsewhere =
      !only && !(values.all && values.dir === undefined) && firstOf(view.find(ground.widened()), 1).length > 0;
    run.note(
      elsewhere
        ? `No ${view.things} here, but some in other folders: ${howToWiden(values)}.`
        : `No ${view.things} found.`,
    );
  }
  const isField = (name: string): name is Name => Object.hasOwn(view.fields, name);
  const named = values.fields
    ? []
    : Object.keys(view.fields)
        .filter(isField)
        .filter((name) => !columns.includes(name));
  const look = values.fields || values.extra_fields ? "table" : view.look;
  return {
    type: "rows",
    look,
    columns,
    named,
    rows: rowsOf(found.slice(0, most), [...columns, ...named], view.getters),
  };
}
