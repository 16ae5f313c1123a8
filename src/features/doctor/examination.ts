/** Gathers the data for `ah doctor`, continuing past errors that would stop any other command. */
import { sourcesOf } from "../../agents/root-sources.ts";
import { type Root, rootsOf } from "../../agents/roots.ts";
import { Disk } from "../../agents/shared/tracked-fs.ts";
import type { Caller } from "../../command/declare.ts";
import type { Context } from "../../config/context.ts";
import type { Problem, Session } from "../../model/session.ts";
import { reasonOf } from "../../model/user-error.ts";
import { History } from "../../search/history.ts";
import { DamagedIndex, type Index } from "../../store/database.ts";
import { locateIndex } from "../../store/location.ts";
import { knownSources, sourceProblems, unreadSources } from "../../store/sources.ts";
import { withIndex } from "../../sync/recovery.ts";
import { refresh } from "../../sync/refresh.ts";
import { type Listed, problemsIn } from "../../sync/scan.ts";
import { type Finding, problem, problemFrom, warning } from "./findings.ts";
import type { CheckedSettings } from "./settings-report.ts";
import { uncheckedVault, type VaultReport, vaultFaults, vaultReport } from "./vault-report.ts";

export type IndexReport = Readonly<{
  path: string;
  state: "current" | "rebuilt" | "temporary" | "unusable" | "unchecked";
  bytes: number;
  findings: readonly Finding[];
}>;

type Found = Readonly<{
  surveys: readonly Listed[];
  /** Null if the files were only listed. */
  sessions: readonly Session[] | null;
  /** The extra files that were read for each session, keyed by the session's row. */
  needs: ReadonlyMap<number, readonly string[]>;
  /** `unread` lists files that could not be read at all, and `flawed` those in which some lines were skipped. */
  unread: readonly Problem[];
  flawed: readonly Problem[];
  vault: VaultReport;
}>;

/** `obstacle` is the reason why the files were listed but not read. */
export type Examination = Found & Readonly<{ context: Context; index: IndexReport; obstacle: Finding | null }>;

function listOnly({ context, fault }: CheckedSettings, thorough: boolean): Found {
  const surveyOf = (root: Root): Listed => {
    const empty = { root, disk: new Disk(), sources: [], shelved: 0 };
    try {
      return { ...empty, sources: sourcesOf(root, empty.disk) };
    } catch (error) {
      empty.disk.fail(root.path, reasonOf(error));
      return empty;
    }
  };
  const surveys = rootsOf(context.host, context.settings).map(surveyOf);
  const vault = fault || !thorough ? uncheckedVault(context) : vaultReport(context, undefined);
  return { surveys, sessions: null, needs: new Map(), unread: surveys.flatMap(problemsIn), flawed: [], vault };
}

function needsIn(index: Index, roots: readonly Root[]): Found["needs"] {
  const known = roots.flatMap((root) => [...knownSources(index, root).values()]);
  return new Map(known.map(({ id, needs }) => [id, Object.keys(needs ?? {}).filter((path) => needs?.[path])]));
}

async function read(index: Index, context: Context, caller: Caller, thorough: boolean): Promise<Found> {
  const roots = rootsOf(context.host, context.settings);
  const { surveys, failures } = await refresh(index, roots, caller).finally(() => caller.onProgress(null));
  index.freeze();
  // What the doctor prints gets pasted into bug reports.
  const history = new History({ ...context, audience: { redact: caller.audience?.redact } }, index, { masked: true });
  const unread = [...failures, ...roots.flatMap((root) => unreadSources(index, root))];
  const paths = new Set(unread.map(({ path }) => path));
  const flawed = roots.flatMap((root) => sourceProblems(index, root)).filter(({ path }) => !paths.has(path));
  // Every file must be accounted for, so a session that is withheld from the audience loses only its title.
  const { withheld } = new History({ ...context, audience: caller.audience }, index).catalog;
  const untitled = new Set(withheld.map(({ key }) => key));
  const sessions = history.catalog.sessions.map((each) => (untitled.has(each.key) ? { ...each, title: "" } : each));
  const vault = thorough ? vaultReport(context, history) : uncheckedVault(context);
  return { surveys, sessions, needs: needsIn(index, roots), unread, flawed, vault };
}

/** `thorough` checks the whole index and vault for damage, which otherwise shows only when the damaged part is read. */
export async function examine(
  checked: CheckedSettings,
  caller: Caller,
  { thorough }: Readonly<{ thorough: boolean }>,
): Promise<Examination> {
  const { context, fault } = checked;
  const { path, fault: unwritable } = locateIndex(context.host);
  const findings = unwritable
    ? [problem(`${unwritable.message}. Set XDG_CACHE_HOME to a folder that can be written.`)]
    : [];
  const result = (found: Found, state: IndexReport["state"], obstacle: Finding | null): Examination => {
    const bytes = [path, `${path}-wal`].reduce((sum, file) => sum + (new Disk().file(file)?.size ?? 0), 0);
    return { ...found, context, index: { path, state, bytes, findings }, obstacle };
  };
  // Without the settings and the vault, indexing would add sessions that were forgotten or disabled.
  const obstacle = fault ?? vaultFaults(context)[0];
  if (obstacle) return result(listOnly(checked, thorough), "unchecked", obstacle);

  let rebuilt = false;
  const work = (index: Index) => {
    if (thorough && index.value("PRAGMA quick_check(1)") !== "ok") throw new DamagedIndex("the index is damaged");
    return read(index, context, caller, thorough);
  };
  const onRebuild = () => {
    rebuilt = true;
    findings.push(warning("It was damaged, and has been rebuilt. Nothing was lost."));
  };
  try {
    const found = await withIndex(path, work, { onRebuild });
    return result(found, unwritable ? "temporary" : rebuilt ? "rebuilt" : "current", null);
  } catch (error) {
    const failure = problemFrom(error, path);
    findings.push(failure);
    return result(listOnly(checked, thorough), "unusable", failure);
  }
}
