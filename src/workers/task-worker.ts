/** A thread that helps `mapSessions`, from the end of its list. */
import { workerData } from "node:worker_threads";
import { DAILY_WORK } from "../features/digest/work.ts";
import { SESSION_REVIEW } from "../features/review/session-review.ts";
import { CONVERSATION_COUNTS } from "../features/wrapped/conversations.ts";
import { FIRST_MATCH } from "../history/first-match.ts";
import { BACK, FRONT, type HelperSetup, type SessionTask } from "../history/session-tasks.ts";
import { History } from "../search/history.ts";
import { Index } from "../store/database.ts";

const TASKS: readonly SessionTask<unknown, unknown>[] = [FIRST_MATCH, SESSION_REVIEW, DAILY_WORK, CONVERSATION_COUNTS];

const { task, input, context, indexPath, masked, rows, progress, port }: HelperSetup = workerData;
const index = new Index(indexPath, { asItStands: true });
try {
  index.beginRead();
  const history = new History(context, index, { masked });
  const byRow = new Map(history.catalog.sessions.map((session) => [session.row, session]));
  const sessions = rows.flatMap((row) => byRow.get(row) ?? []);
  const compute = TASKS.find(({ name }) => name === task)?.prepare(history, input, sessions);
  const takeNext = () => Atomics.sub(progress, BACK, 1) - 1;
  for (let place = takeNext(); compute && place >= Atomics.load(progress, FRONT); place = takeNext()) {
    const session = byRow.get(rows[place] ?? 0);
    if (session) port.postMessage([place, compute(session)]);
  }
} finally {
  index.close();
}
