/** Gathers the data for `ah doctor`, continuing past errors that would stop any other command. */
import { listRootSources } from "../../agents/root-sources.ts";
import { listRoots, type Root } from "../../agents/roots.ts";
import { TrackedFs } from "../../agents/shared/tracked-fs.ts";
import type { Caller } from "../../command/command-context.ts";
import type { Context } from "../../config/context.ts";
import type { ReadProblem, Session } from "../../model/session.ts";
import { describeError } from "../../model/user-error.ts";
import { History } from "../../search/history.ts";
import { DamagedIndexError, type Index } from "../../store/database.ts";
import { locateIndex } from "../../store/location.ts";
import { listSourceProblems, listUnreadSources, readKnownSources } from "../../store/sources.ts";
import { withIndex } from "../../sync/open-index.ts";
import { refreshIndex } from "../../sync/refresh.ts";
import { listScanProblems, type RootListing } from "../../sync/scan.ts";
import { createProblem, createWarning, type DoctorFinding, toProblem } from "./findings.ts";
import type { CheckedSettings } from "./settings-report.ts";
import { buildVaultReport, createUncheckedVaultReport, findVaultFaults, type VaultReport } from "./vault-report.ts";

export type IndexReport = Readonly<{
  path: string;
  state: "current" | "rebuilt" | "temporary" | "unusable" | "unchecked";
  bytes: number;
  findings: readonly DoctorFinding[];
}>;

type Inspection = Readonly<{
  scans: readonly RootListing[];
  /** Null if the files were only listed. */
  sessions: readonly Session[] | null;
  /** The extra files that were read for each session, keyed by the session's row. */
  needs: ReadonlyMap<number, readonly string[]>;
  /** `unread` lists files that could not be read at all, and `flawed` those in which some lines were skipped. */
  unread: readonly ReadProblem[];
  flawed: readonly ReadProblem[];
  vault: VaultReport;
}>;

/** `blocker` is the reason why the files were listed but not read. */
export type Examination = Inspection &
  Readonly<{ context: Context; index: IndexReport; blocker: DoctorFinding | null }>;

function listOnly({ context, fault }: CheckedSettings, thorough: boolean): Inspection {
  const listRoot = (root: Root): RootListing => {
    const empty = { root, disk: new TrackedFs(), sources: [], backedUp: 0 };
    try {
      return { ...empty, sources: listRootSources(root, empty.disk) };
    } catch (error) {
      empty.disk.fail(root.path, describeError(error));
      return empty;
    }
  };
  const scans = listRoots(context.host, context.settings).map(listRoot);
  const vault = fault || !thorough ? createUncheckedVaultReport(context) : buildVaultReport(context, undefined);
  return { scans, sessions: null, needs: new Map(), unread: scans.flatMap(listScanProblems), flawed: [], vault };
}

function listDependencies(index: Index, roots: readonly Root[]): Inspection["needs"] {
  const known = roots.flatMap((root) => [...readKnownSources(index, root).values()]);
  return new Map(known.map(({ id, needs }) => [id, Object.keys(needs ?? {}).filter((path) => needs?.[path])]));
}

async function inspectIndex(index: Index, context: Context, caller: Caller, thorough: boolean): Promise<Inspection> {
  const roots = listRoots(context.host, context.settings);
  const { scans, failures } = await refreshIndex(index, roots, caller).finally(() => caller.onProgress(null));
  index.beginRead();
  // What the doctor prints gets pasted into bug reports.
  const history = new History({ ...context, audience: { redact: caller.audience?.redact } }, index, { masked: true });
  const unread = [...failures, ...roots.flatMap((root) => listUnreadSources(index, root))];
  const paths = new Set(unread.map(({ path }) => path));
  const flawed = roots.flatMap((root) => listSourceProblems(index, root)).filter(({ path }) => !paths.has(path));
  // Every file must be accounted for, so a session that is withheld from the audience loses only its title.
  const { withheld } = new History({ ...context, audience: caller.audience }, index).catalog;
  const untitled = new Set(withheld.map(({ key }) => key));
  const sessions = history.catalog.sessions.map((each) => (untitled.has(each.key) ? { ...each, title: "" } : each));
  const vault = thorough ? buildVaultReport(context, history) : createUncheckedVaultReport(context);
  return { scans, sessions, needs: listDependencies(index, roots), unread, flawed, vault };
}

/** `thorough` checks the whole index and vault for damage, which otherwise shows only when the damaged part is read. */
export async function examine(checked: CheckedSettings, caller: Caller, { thorough = false }): Promise<Examination> {
  const { context, fault } = checked;
  const { path, fault: unwritable } = locateIndex(context.host);
  const findings = unwritable
    ? [createProblem(`${unwritable.message}. Set XDG_CACHE_HOME to a folder that can be written.`)]
    : [];
  const toExamination = (found: Inspection, state: IndexReport["state"], blocker: DoctorFinding | null) => {
    const bytes = [path, `${path}-wal`].reduce((sum, file) => sum + (new TrackedFs().file(file)?.size ?? 0), 0);
    return { ...found, context, index: { path, state, bytes, findings }, blocker };
  };
  // Without the settings and the vault, indexing would add sessions that were forgotten or disabled.
  const blocker = fault ?? findVaultFaults(context)[0];
  if (blocker) return toExamination(listOnly(checked, thorough), "unchecked", blocker);

  let rebuilt = false;
  const inspect = (index: Index) => {
    if (thorough && index.queryValue("PRAGMA quick_check(1)") !== "ok")
      throw new DamagedIndexError("the index is damaged");
    return inspectIndex(index, context, caller, thorough);
  };
  const onRebuild = () => {
    rebuilt = true;
    findings.push(createWarning("It was damaged, and has been rebuilt. Nothing was lost."));
  };
  try {
    const found = await withIndex(path, inspect, { onRebuild });
    return toExamination(found, unwritable ? "temporary" : rebuilt ? "rebuilt" : "current", null);
  } catch (error) {
    const failure = toProblem(error, path);
    findings.push(failure);
    return toExamination(listOnly(checked, thorough), "unusable", failure);
  }
}
