import type { FileChange, Time, Usage } from "../../model/event.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import type { Recorder, Source } from "../agent.ts";
import { splitSessionPath } from "../shared/source-paths.ts";
import type { CallDetails } from "../shared/tools.ts";
import { readEdits } from "./edits.ts";
import { ASKING, splitPassages } from "./passages.ts";

const THINKING = /<(\/?)thinking-content-[0-9a-f]+>/;
/** What `/lint` asks of the model is logged as input. */
const LINT_REQUEST = "# Fix any errors below, if possible.";

/** A formatter can change a reply's punctuation and whitespace. */
const stripNonLetters = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "");

function parseUsage(line: string, at: Time, model: string | null): Usage {
  const count = (label: string) => {
    const [, digits = "0", unit] = new RegExp(` (\\d{1,9}(?:\\.\\d+)?)(k?) ${label}`).exec(line) ?? [];
    return Math.round(Number(digits) * (unit ? 1000 : 1));
  };
  const [cacheRead, cacheWrite] = [count("cache hit"), count("cache write")];
  // The "sent" count includes cached tokens, and each count is rounded separately.
  const input = Math.max(0, count("sent") - cacheRead - cacheWrite);
  const cost = /Cost: \$(\d{1,9}(?:\.\d+)?) message/.exec(line)?.[1];
  const costUsd = cost ? Number(cost) : undefined;
  return { type: "usage", at, model, input, output: count("received"), cacheRead, cacheWrite, costUsd };
}

class RunReader {
  prompted = false;
  readonly #out: Recorder;
  /** The launch is the only time that a run records. */
  readonly #at: Time;
  readonly #cwd: string | undefined;
  #model: string | null = null;
  #asked: string | undefined;
  #hasArchitect = false;
  #lastReply = "";
  #edits = new Map<string, FileChange>();

  constructor({ facts }: Source, out: Recorder) {
    this.#out = out;
    this.#at = facts?.createdAt ?? null;
    this.#cwd = facts?.cwd;
  }

  person(lines: readonly string[]): void {
    const [at, text] = [this.#at, lines.join("\n").trim()];
    const isRepeat = text === this.#asked;
    this.#hasArchitect ||= /^\/(chat-mode )?architect\b/.test(text);
    this.#asked = ASKING.exec(text)?.[1];
    if (this.#asked || !text || text === "<blank>" || (lines.length === 1 && text.includes("(Y)es/(N)o"))) return;
    // The architect's reply is logged again as the input of the model that edits.
    if (this.#hasArchitect && this.#lastReply && stripNonLetters(text) === stripNonLetters(this.#lastReply)) return;
    if (text.startsWith(LINT_REQUEST)) return;
    if (isRepeat || !/^[/!]/.test(text)) {
      this.prompted = true;
      this.#out.add({ type: "prompt", at, text });
      this.#out.facts({ midTurn: true });
    } else {
      const line = text.replace(/^\/run\s+/, "!");
      this.#out.add({ type: "notice", at, notice: line.startsWith("!") ? "shell" : "command", text: line });
    }
  }

  model(lines: readonly string[]): void {
    // The parts alternate between text and a tag's slash, which is empty for an opening tag.
    const parts = lines.join("\n").split(THINKING);
    for (let i = 0; i < parts.length; i += 2) {
      const text = parts[i]?.trim();
      if (!text) continue;
      const type = parts[i - 1] === "" || parts[i + 1] === "/" ? "thinking" : "reply";
      this.#out.add({ type, at: this.#at, text });
      this.#out.facts({ midTurn: false });
      if (type === "reply") this.#lastReply = text;
      if (type === "reply") this.#edits = readEdits(text);
    }
  }

  aider([line = ""]: readonly string[]): void {
    const [at, out] = [this.#at, this.#out];
    const capture = (pattern: RegExp) => pattern.exec(line)?.[1];
    this.#model = capture(/^(?:Main model|Model): (\S+) with /) ?? this.#model;
    this.#hasArchitect ||= line.includes(" with architect edit format");
    out.facts({ model: this.#model ?? undefined });
    const edited = capture(/^Applied edit to (.+)/);
    const added = capture(/^Added (?!\d+ lines? of output )(.+) to (?:the chat|read-only files)\.?$/);
    const command = capture(/^Running (.+)/);
    const commit = capture(/^Commit ([0-9a-f]{7,40} .*)/);
    if (edited) this.#addEdit(edited);
    else if (added) this.#addCall("add", [added], { action: "read", files: [toAbsolutePath(added, this.#cwd)] });
    else if (command) this.#addCall("run", [command], { action: "run", command });
    else if (commit) this.#addCall("commit", [commit], { action: "other", subject: commit });
    else if (line.startsWith("The LLM did not conform to the edit"))
      this.#addCall("edit", [], { action: "edit" }, line);
    else if (/^Tokens: .* received/.test(line)) out.add(parseUsage(line, at, this.#model));
    else if (/^litellm\.\w*Error\b/.test(line)) out.add({ type: "notice", at, notice: "error", text: line });
    else if (line === "^C again to exit") out.add({ type: "notice", at, notice: "interrupted" });
  }

  #addEdit(name: string): void {
    const path = toAbsolutePath(name, this.#cwd);
    const { kind = "update", diff = "" } = this.#edits.get(name) ?? this.#edits.get(`b/${name}`) ?? {};
    this.#addCall("edit", [name], { action: "edit", files: [path], changes: [{ path, kind, diff }] });
  }

  /** Aider has no tools, but it reports what it did. */
  #addCall(name: string, input: string[], details: CallDetails, error = ""): void {
    const [at, id] = [this.#at, String(this.#out.next)];
    this.#out.add({ type: "call", at, id, name, input, ...details });
    this.#out.add({ type: "result", at, callId: id, text: error, failed: error !== "" });
  }
}

export function readRun(run: string, source: Source, out: Recorder): void {
  const reader = new RunReader(source, out);
  for (const { by, lines } of splitPassages(run)) reader[by](lines);
  // A run with no prompt gets no id, and so is not listed as a session.
  if (reader.prompted) out.facts({ id: splitSessionPath(source.path).id });
}
