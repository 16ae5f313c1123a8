/** The changes tab while it shows one version of a file. */
import { diffTexts, findVersionPrompt, showVersion } from "../../../features/changes/versions/shown.ts";
import { readVersions, type Version } from "../../../features/changes/versions/versions.ts";
import type { VersionSource } from "../../../insights/file-versions.ts";
import type { Resumable } from "../../../model/resumable.ts";
import type { Session } from "../../../model/session.ts";
import type { History } from "../../../search/history.ts";
import type { TabPart, VersionRequest } from "../../../view/tabs/content.ts";
import { createFactPart, createHeadingPart, createNotePart, toBriefLine } from "./parts.ts";

const LONGEST_TEXT = 2_000_000;
const LONGEST_DIFF = 20_000;
/** Only the parts in view are drawn, so the text is split into parts of this many lines. */
const PIECE = /(?:[^\n]*\n|[^\n]+$){1,100}/g;

const SOURCES: Readonly<Record<VersionSource, string>> = {
  write: "written",
  edit: "edited",
  shell: "written in the shell",
  read: "read",
  original: "found before an edit",
  backup: "backed up",
};

/** The version that the step made, or else the last that the session saw. */
function chooseNumber(versions: readonly Version[], members: readonly Session[], { step }: VersionRequest): number {
  const byStep = versions.findLastIndex(
    ({ origin }) => origin.session.key === step?.key && origin.entry === step.number,
  );
  const bySession = versions.findLastIndex(({ origin }) => members.some(({ key }) => key === origin.session.key));
  return byStep + 1 || bySession + 1 || versions.length;
}

function buildDiffParts(before: string, after: string, number: number): TabPart[] {
  const diff = diffTexts(before, after).join("\n");
  const part: TabPart =
    diff.length > LONGEST_DIFF
      ? createNotePart("version diff", "Too long to show; ah file --diff prints it")
      : { type: "diff", id: "version diff", text: diff };
  return diff === "" ? [] : [createHeadingPart("version changes", `Since version ${number - 1}`), part];
}

export class VersionBuilder {
  readonly #history: History;
  #last: Readonly<{ path: string; generation: number; versions: readonly Version[] }> | undefined;

  constructor(history: History) {
    this.#history = history;
  }

  *buildParts(members: readonly Session[], request: VersionRequest): Resumable<TabPart[]> {
    const history = this.#history;
    const [{ path }, { generation }] = [request, history.texts];
    if (this.#last?.path !== path || this.#last.generation !== generation)
      this.#last = { path, generation, versions: yield* readVersions(history, path) };
    const { versions } = this.#last;
    const number = Math.min(request.number ?? chooseNumber(versions, members, request), versions.length);
    const [previous, version] = [versions[number - 2], versions[number - 1]];
    if (!version) return [createNotePart("version", "No session wrote this file or read it whole")];
    const { text, bytes, reason } = showVersion(history, version);
    const { session, entry, at } = version.origin;
    const isHere = members.some(({ key }) => key === session.key);
    const origin = isHere && entry !== undefined ? { key: session.key, number: entry } : undefined;
    const saving = `ah file PATH@${number} --out FILE saves it`;
    const refusal =
      (reason && `It is not exact: ${reason}`) ||
      (bytes && `It is not UTF-8; ${saving}`) ||
      ((text ?? "").length > LONGEST_TEXT ? `It is too long to show; ${saving}` : undefined);
    const whole = refusal ? undefined : text;
    const where = isHere ? "this session" : toBriefLine(session.title);
    const prompt = findVersionPrompt(history, version);
    const head: TabPart[] = [
      { type: "version", id: "version", path, number, count: versions.length, text: whole ?? null, origin },
      { type: "cause", id: "version prompt", by: "you", text: toBriefLine(prompt ?? "(no prompt)"), at, origin },
      createFactPart(SOURCES[version.source], `by ${session.agent}, in ${where}`, { origin }),
    ];
    if (whole === undefined) return [...head, createFactPart("not shown", refusal ?? "", { tone: "warning" })];
    const before = previous && showVersion(history, previous);
    const pieces = Array.from(whole.matchAll(PIECE), ([piece]) => piece.replace(/\r?\n$/, ""));
    return [
      ...head,
      ...(before?.text === undefined || before.reason || before.bytes
        ? []
        : buildDiffParts(before.text, whole, number)),
      createHeadingPart("version text", "The whole file", whole === "" ? "empty" : ""),
      ...pieces.map((piece, i): TabPart => ({ type: "source", id: `version text ${i}`, text: piece })),
    ];
  }
}
