import { drawChance, drawInt, pick } from "./random.js";
import { NOUNS } from "./words.js";

export class SyntheticTranscript {
  lines = [];
  size = 0;
  context = 12000;
  prompts = 0;
  toolCalls = 0;
  /** `input` excludes cached tokens for both agents; each API response counts once. */
  tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

  constructor(id, project, start) {
    Object.assign(this, { id, project, start, now: start });
    this.branch = drawChance(0.5) ? "main" : `${pick(["feat", "fix"])}/${pick(NOUNS)}-${pick(NOUNS)}`.toLowerCase();
  }

  stamp() {
    this.now += drawInt(50, 6000);
    return new Date(this.now).toISOString();
  }

  write(record) {
    this.lines.push(JSON.stringify(record));
    this.size += this.lines.at(-1).length + 1;
  }

  spend(writesCache) {
    const fresh = drawInt(200, 3000);
    const usage = {
      input: writesCache ? drawInt(1, 12) : fresh,
      output: drawInt(30, 900),
      cacheRead: this.context,
      cacheWrite: writesCache ? fresh : 0,
    };
    this.context = this.context > 170000 ? 20000 : this.context + fresh;
    for (const key in usage) this.tokens[key] += usage[key];
    return usage;
  }
}
