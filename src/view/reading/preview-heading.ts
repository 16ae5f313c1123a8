import { getAgent } from "../../agents/roots.ts";
import { describeQuotaStop } from "../../insights/limits.ts";
import { pluralize } from "../../model/amounts.ts";
import { type Line, measureLine, toSpan, truncate } from "../../model/line.ts";
import { createOwnedCache } from "../../model/memoize.ts";
import { getBaseName, shortenPath } from "../../model/paths.ts";
import { formatTags } from "../../model/tags.ts";
import { readBranch } from "../list/columns.ts";
import { describeLiveState, renderOverlaps } from "../list/live-cells.ts";
import { listRowMarks } from "../list/marks.ts";
import type { ListRow, TranscriptPage } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { renderLinks } from "../thread-links.ts";
import { formatTimeSpan } from "../times.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, joinWithDots, renderRule, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";

const FILES_SHOWN = 12;
const COMMITS_SHOWN = 3;
const MIN_INCIDENT_CELLS = 26;

/** The parts of the heading, the most important first. Where there is no room for all, the last are left out. */
const PRIORITY = ["title", "urgent", "remarks", "where", "thread", "published", "when", "edited", "asked"] as const;
type PartName = (typeof PRIORITY)[number];
type HeadingPart = readonly [name: PartName, ...lines: Line[]];

/** All that is unusual about a session, with its marks spelled out. */
export function renderRemarks(row: ListRow, now: number): Line {
  const quota = row.state === "stopped" && describeQuotaStop(row.session, now);
  const live = quota ? `ran ${quota}` : describeLiveState(row, now);
  const { archived, automated, deleted, hidden, skippedLines } = row.session;
  return joinWithDots([
    ...listRowMarks(row).map(({ sign, meaning, style }, i) => toSpan(`${sign} ${(i === 0 && live) || meaning}`, style)),
    toSafeSpan(formatTags(row.session.tags), THEME.tag),
    hidden ? toSpan("hidden", WARNING) : null,
    deleted ? toSpan("deleted", WARNING) : null,
    row.session.promptsOnly ? toSpan("prompts only", WARNING) : null,
    archived ? toSpan("archived", WARNING) : null,
    automated ? toSpan("automated", DIM) : null,
    skippedLines > 0 ? toSpan(`${pluralize(skippedLines, "line")} could not be read`, WARNING) : null,
  ]);
}

/** Breaks a line of `joinWithDots` between its parts, and inside one only if that is wider than the pane. */
function wrapAtDots(line: Line, width: number): Line[] {
  const lines: Line[] = [];
  for (const part of line.filter((_, index) => index % 2 === 0)) {
    const joined = [...(lines.at(-1) ?? []), toSpan(" · ", DIM), part];
    if (lines.length > 0 && measureLine(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(...wrap([part], width));
  }
  return lines;
}

const formatRequest = (address: string) => `#${address.slice(address.lastIndexOf("/") + 1)}`;

/** `PR #412 · commits 77b01de, 3f2a9c1`, with the newest commit first. */
function renderPublished({ commits, pullRequests }: TranscriptPage["published"]): Line {
  const numbers = pullRequests.map(formatRequest);
  const requests = numbers.length > 0 ? [toSpan("PR      ", DIM), toSafeSpan(numbers.join(", "), THEME.success)] : [];
  if (commits.length === 0) return requests;
  const hashes = commits.slice(-COMMITS_SHOWN).map((hash) => hash.slice(0, 7));
  const earlier = commits.length > hashes.length ? ` and ${commits.length - hashes.length} earlier` : "";
  const name = commits.length === 1 ? "commit" : "commits";
  const label = requests.length > 0 ? ` · ${name} ` : name.padEnd(8);
  return [...requests, toSpan(label, DIM), toSafeSpan(hashes.reverse().join(", "), THEME.code), toSpan(earlier, DIM)];
}

/** Names the most serious one, in the room that there is. It is drawn on a rule, so its late arrival moves nothing. */
export function renderIncidents({ analysis }: TranscriptPage, room: number): Line {
  const incidents = analysis?.incidents ?? [];
  const [worst] = incidents;
  if (!worst) return [];
  const style = worst.high ? THEME.error : WARNING;
  const count = [toSpan(pluralize(incidents.length, "incident"), style)];
  return room < MIN_INCIDENT_CELLS ? count : truncate([...count, toSpan(": ", DIM), toSafeSpan(worst.command)], room);
}

const parts = createOwnedCache<HeadingPart[]>();

/** In the order in which they are drawn. Empty lines are left out. */
function listParts(state: BrowserState, width: number): HeadingPart[] {
  const { shown } = state.transcript;
  if (!shown) return [];
  const { session } = shown.row;
  const { editedFiles, prompts } = shown.page.overview;
  const { home } = state.context.host;
  const title = [toSafeSpan(session.title || "(no prompt)", BOLD)];
  const renderWhere = (folder: string) =>
    joinWithDots([
      toSpan(getAgent(session).id, THEME.agent),
      toSafeSpan(folder, THEME.project),
      toSafeSpan(readBranch(shown.row), THEME.branch),
    ]);
  const folder = shortenPath(shown.row.folder ?? "", home);
  // A long path would crowd out the branch.
  const where = renderWhere(measureLine(renderWhere(folder)) > width ? getBaseName(folder) : folder);
  const when = joinWithDots([
    toSpan(formatTimeSpan(session.createdAt, session.modifiedAt, state.now), DIM),
    toSpan(pluralize(session.promptCount, "prompt"), DIM),
    toSafeSpan(session.model ?? "", DIM),
  ]);
  const paths = editedFiles.slice(0, FILES_SHOWN).map((file) => shortenPath(file, home, session.cwd));
  // Folders would crowd out the later names.
  const files = paths.join(", ").length + 18 > width ? paths.map((path) => getBaseName(path)) : paths;
  const count = editedFiles.length > 2 ? `${pluralize(editedFiles.length, "file")}: ` : "";
  const asked = session.named && !shown.page.parent ? prompts[0]?.text : undefined;
  const origin = renderLinks(shown.page.links, -1, session, width);
  return [
    ["title", title],
    ["where", where],
    ["when", when],
    ["remarks", ...wrapAtDots(renderRemarks(shown.row, state.now), width)],
    ["urgent", ...renderOverlaps(shown.row)],
    [
      "thread",
      origin.length === 0 && session.forkedFrom ? [toSpan("a fork of a session that is not here", DIM)] : origin,
      renderLinks(shown.page.links, 1, session, width),
    ],
    ["published", renderPublished(shown.page.published)],
    ["edited", files.length > 0 ? [toSpan(`edited  ${count}`, DIM), toSafeSpan(files.join(", "))] : []],
    ["asked", asked ? [toSpan("asked   ", DIM), toSafeSpan(asked)] : []],
  ];
}

/** The lines above the steps in the preview. They take a third of its height at most. */
export function renderPreviewHeading(state: BrowserState): Line[] {
  const { shape, preview } = getLayout(state);
  if (!preview) return [];
  const stacked = shape === "stacked";
  const budget = stacked ? Math.floor((preview.height - 1) / 4) : Math.floor(preview.height / 3);
  const { transcript, now, context } = state;
  const render = () => listParts(state, preview.width - 1);
  const all = (transcript.shown ? parts(transcript.shown, [now, context, preview.width], render) : [])
    // The stacked preview has the rest on its two rules, or in the list above it.
    .filter(([name]) => !stacked || name === "urgent")
    .flatMap(([name, ...lines]) => lines.flatMap((line) => (line.length > 0 ? { name, line } : [])));
  const kept = all.toSorted((a, b) => PRIORITY.indexOf(a.name) - PRIORITY.indexOf(b.name)).slice(0, budget);
  return all.filter((each) => kept.includes(each)).map(({ line }) => line);
}

/** The rule that closes the stacked preview, if the session has links or has published anything. */
export function renderPreviewFooter(state: BrowserState): Line[] {
  const { shape, preview } = getLayout(state);
  const { shown } = state.transcript;
  if (shape !== "stacked" || !preview || !shown) return [];
  const { links, published } = shown.page;
  const counts = joinWithDots([
    ...published.pullRequests.slice(-1).map((address) => toSafeSpan(`PR ${formatRequest(address)}`, THEME.success)),
    published.commits.length > 0 ? toSpan(pluralize(published.commits.length, "commit"), THEME.code) : null,
  ]);
  const room = preview.width - measureLine(counts) - 10;
  const link = renderLinks(links, links.at(-1)?.direction ?? 1, shown.row.session, room);
  return link.length + counts.length > 0 ? [renderRule(preview.width, link, counts)] : [];
}
