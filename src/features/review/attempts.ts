/** Reads a transcript's own calls from the index tables. Text is decompressed only on demand. */

import { IndexedCall } from "../../history/call.ts";
import { listShellTouches } from "../../history/file-touches.ts";
import { findHiddenCheck, findMaskedFailure } from "../../insights/failures.ts";
import { isFileEdit } from "../../model/event.ts";
import { groupBy } from "../../model/group-by.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { type CallRecord, readCallRecords } from "../../store/call-records.ts";
import { groupFilesByCall, isSameResponse, listPromptEntries } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import { TOO_OFTEN, type ToolAttempt } from "./waste.ts";

export type CallAttempt = ToolAttempt & Readonly<{ call: IndexedCall }>;

function listCompactions({ unmaskedTexts }: History, session: Session): number[] {
  return [...unmaskedTexts.streamEntries(session.row, [TEXT_KIND.other])]
    .filter(({ entry }) => entry.type === "notice" && entry.notice === "compacted")
    .map(({ number }) => number);
}

/** No model can read a result and write a new edit in less time than this. */
const ROUND_TRIP_MS = 3000;

/** Edits that are sent and fail together are one mistake, since the second was written before the first's result. */
function isSameMistake(history: History, session: Session, first: CallRecord, second: CallRecord): boolean {
  if (![first, second].every((record) => record.failed && isFileEdit(record))) return false;
  const shared = isSameResponse(history.index, session, first.entry, second.entry);
  if (shared !== undefined || first.at === null || second.at === null) return shared === true;
  const getInput = (record: CallRecord) => new IndexedCall(history, session, record).details?.input.join("\0");
  return second.at - first.at < ROUND_TRIP_MS && getInput(first) !== getInput(second);
}

export function readCallAttempts(history: History, session: Session): CallAttempt[] {
  const { index } = history;
  const prompts = listPromptEntries(index, session);
  const filesByEntry = groupFilesByCall(index, session);
  let compactions: number[] | undefined;
  let turn = 0;
  const records = readCallRecords(index, [session.row]);
  const runs = groupBy(records, ({ command }) => command ?? "");
  /** Only a frequently run command can be a finding, so the output of others is not decompressed. */
  function failsBehindPipe(call: IndexedCall, command: string | null): boolean {
    if (!command?.includes("|") || (runs.get(command)?.length ?? 0) < TOO_OFTEN) return false;
    const result = findHiddenCheck({ command }) && call.result;
    return result !== undefined && findMaskedFailure({ command }, result) !== undefined;
  }
  return records.flatMap((record, i) => {
    const call = new IndexedCall(history, session, record);
    const unmasked = new IndexedCall(history, session, record, history.unmaskedTexts);
    const { entry, name, action, command, folder, failed, result } = record;
    if (entry < session.ownFrom || result === null || record.cause) return [];
    const before = records[i - 1];
    if (before && isSameMistake(history, session, before, record)) return [];
    while ((prompts[turn] ?? entry) < entry) turn += 1;
    const files = filesByEntry.get(entry) ?? [];
    return {
      call,
      tool: name,
      action,
      command,
      folder,
      files,
      failed: failed || failsBehindPipe(unmasked, command),
      turn,
      changed: isFileEdit(record) && !failed ? files : listShellTouches(call, true).map(({ file }) => file),
      compactions() {
        compactions ??= listCompactions(history, session);
        return compactions.filter((number) => number < entry).length;
      },
      input: () => JSON.stringify(unmasked.details?.input),
      output: () => unmasked.result?.text ?? "",
    };
  });
}
