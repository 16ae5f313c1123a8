import { FullReadRequired } from "../../src/agents/agent.ts";
import { readSource as readWithRemarks } from "../../src/agents/read-source.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";

/** Records everything that a reader reports. Entries gain `inherited` and `rewound` where the reader marked them. */
export class Recording {
  entries = [];
  usage = [];
  known = {};
  folders = new Set();
  needed = new Set();
  links = [];
  skipped = 0;
  endsUnfinished = false;
  bookmark = undefined;

  get next() {
    return this.entries.length;
  }
  add(event) {
    if (event.type !== "usage") return void this.entries.push({ ...event });
    const earlier = event.responseId ? this.usage.findIndex((usage) => usage.responseId === event.responseId) : -1;
    if (earlier < 0) this.usage.push({ ...event });
    else this.usage[earlier] = { ...this.usage[earlier], ...event };
  }
  facts(facts) {
    for (const [name, value] of Object.entries(facts)) if (value !== undefined) this.known[name] = value;
  }
  folder(path) {
    this.folders.add(path);
  }
  link(link) {
    this.links.push(link);
  }
  inherit() {
    for (const event of [...this.entries, ...this.usage]) event.inherited = true;
  }
  rewind(from) {
    for (const entry of this.entries.slice(from)) entry.rewound = true;
  }
  needs(path) {
    this.needed.add(path);
  }
  skip() {
    this.skipped += 1;
  }
  unfinished() {
    this.endsUnfinished = true;
  }
}

/** Reads a whole source or, as the index does, resumes from an earlier recording's bookmark. */
export function readSource(agent, source, earlier?) {
  const recording = earlier?.bookmark ? earlier : new Recording();
  try {
    recording.endsUnfinished = false;
    const bookmark = readWithRemarks(agent, source, recording, recording.bookmark);
    recording.bookmark = bookmark && JSON.parse(JSON.stringify(bookmark));
  } catch (error) {
    if (error instanceof FullReadRequired && recording === earlier) return readSource(agent, source);
    throw error;
  }
  return recording;
}

/** Every session of an agent under a root, with the listing's facts laid over the reader's. */
export function readRoot(agent, root, host?) {
  return agent.sources(root, new TrackedFs(), host).map((source) => {
    const recording = readSource(agent, source);
    recording.facts(source.facts ?? {});
    return Object.assign(recording, { source });
  });
}
