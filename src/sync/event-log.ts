/**
 * The export of a session that lives in a database: what its reader told the recorder, one JSON object on each line.
 * Vaults store these files, so the meaning of a line can never change.
 */
import type { Recorder } from "../agents/agent.ts";
import { readRecords } from "../agents/shared/lines.ts";
import type { Event } from "../model/event.ts";
import type { Link } from "../model/link.ts";
import type { SessionFacts } from "../model/session.ts";

type Line = { event?: Event; facts?: SessionFacts; folder?: string; link?: Link; inherit?: true; rewind?: number };

export class EventLogWriter implements Recorder {
  next = 0;
  readonly #write: (text: string) => void;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  #writeLine(line: Line): void {
    this.#write(`${JSON.stringify(line)}\n`);
  }

  add(event: Event): void {
    if (event.type !== "usage") this.next += 1;
    this.#writeLine({ event });
  }

  facts = (facts: SessionFacts) => this.#writeLine({ facts });
  folder = (folder: string) => this.#writeLine({ folder });
  link = (link: Link) => this.#writeLine({ link });
  inherit = () => this.#writeLine({ inherit: true });
  rewind = (rewind: number) => this.#writeLine({ rewind });
  needs = () => {};
  skip = () => {};
  unfinished = () => {};
}

export function replayEventLog(path: string, out: Recorder): void {
  readRecords(path, out, ({ event, facts, folder, link, inherit, rewind }: Line) => {
    if (event) out.add(event);
    if (facts) out.facts(facts);
    if (folder) out.folder(folder);
    if (link) out.link(link);
    if (inherit) out.inherit();
    if (rewind !== undefined) out.rewind(rewind);
  });
}
