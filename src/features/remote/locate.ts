import { declare } from "../../command/declaration.ts";
import { createTable } from "../../command/result.ts";
import { MATCHING, SCOPE, SESSION } from "../../command/shared-options.ts";
import { findSessionsByName } from "../../history/find-session.ts";
import { selectSessions } from "../../history/select.ts";

/** Runs on each machine before the command itself, when the combined answers decide what each machine must do. */
export const locate = declare(
  {
    name: "locate",
    summary: "List the sessions that a name could mean, or else those in scope",
    shortSummary: "sessions, by a name",
    options: { ...SESSION, ...MATCHING, ...SCOPE, most: { type: "count", help: "Stop after this many" } },
    formats: [],
    remote: { layouts: ["table"] },
  },
  async (values, run) => {
    const history = await run.history({ promptsOnly: values.session !== undefined });
    const sessions =
      values.session === undefined
        ? (await selectSessions(values, history, run.now, values.most)).map(({ session }) => session)
        : findSessionsByName(values.session, history, values.agent);
    const rows = sessions.map(({ path, title, modifiedAt }) => ({ path, title, modified_at: new Date(modifiedAt) }));
    return createTable(["path", "title", "modified_at"], rows);
  },
);
