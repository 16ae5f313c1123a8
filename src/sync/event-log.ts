/**
 * The export of a session that lives in a database: what its reader told the recorder, one JSON object on each line.
 * Vaults store these files, so the meaning of a line can never change.
 */
import type { Recorder } from "../agents/agent.ts";
import { readRecords } from "../agents/shared/lines.ts";
import type { Event } from "../model/event.ts";
import type { Link } from "../model/link.ts";
import type { Facts } from "../model/session.ts";

type Line = { event?: Event; facts?: Facts; folder?: string; link?: Link; inherit?: true; rewind?: number };

export class Tape implements Recorder {
  next = 0;
  readonly #write: (text: string) => void;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  #note(line: Line): void {
    this.#write(`${JSON.stringify(line)}\n`);
  }

  add(event: Event): void {
    if (event.type !== "usage") this.next += 1;
    this.#note({ event });
  }

  facts = (facts: Facts) => this.#note({ facts });
  folder = (folder: string) => this.#note({ folder });
  link = (link: Link) => this.#note({ link });
  inherit = () => this.#note({ inherit: true });
  rewind = (rewind: number) => this.#note({ rewind });
  needs = () => {};
  skip = () => {};
  unfinished = () => {};
}

export function playTape(path: string, out: Recorder): void {
  readRecords(path, out, ({ event, facts, folder, link, inherit, rewind }: Line) => {
    if (event) out.add(event);
    if (facts) out.facts(facts);
    if (folder) out.folder(folder);
    if (link) out.link(link);
    if (inherit) out.inherit();
    if (rewind !== undefined) out.rewind(rewind);
  });
}
