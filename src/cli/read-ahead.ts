/** Lets the source of a long text finish while its reader, such as a pager, waits for a person. */
import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A reader that takes longer than this over one block counts as stalled. */
const STALL_MS = 500;

/** A queue of texts in a private file. The file has no name, so it goes with the process however that ends. */
class Spool {
  readonly #blocks: (string | Readonly<{ position: number; length: number }>)[] = [];
  #file: number | undefined;
  #size = 0;

  get isEmpty(): boolean {
    return this.#blocks.length === 0;
  }

  #open(): number {
    if (this.#file !== undefined) return this.#file;
    const path = join(tmpdir(), `ah-output-${crypto.randomUUID()}`);
    this.#file = openSync(path, "wx+", 0o600);
    rmSync(path);
    return this.#file;
  }

  #write(text: string): boolean {
    try {
      const bytes = Buffer.from(text);
      if (writeSync(this.#open(), bytes, 0, bytes.length, this.#size) < bytes.length) return false;
      this.#blocks.push({ position: this.#size, length: bytes.length });
      this.#size += bytes.length;
      return true;
    } catch {
      return false;
    }
  }

  /** The next text to be read stays in memory. Returns false if a later text also stays there because the write failed. */
  push(text: string): boolean {
    const isNext = this.isEmpty;
    if (!isNext && this.#write(text)) return true;
    this.#blocks.push(text);
    return isNext;
  }

  shift(): string | undefined {
    const block = this.#blocks.shift();
    if (typeof block !== "object") return block;
    const bytes = Buffer.alloc(block.length);
    readSync(this.#open(), bytes, 0, block.length, block.position);
    return bytes.toString();
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }
}

/** Passes blocks on as they are asked for, and spools the rest while the reader stalls. `onEnd` is called when the source ends. */
export async function* readAhead(
  source: AsyncGenerator<string, undefined>,
  onEnd: () => void,
): AsyncGenerator<string, undefined> {
  const spool = new Spool();
  const faults: unknown[] = [];
  let hasEnded = false;
  let hasRoom = true;
  let isStalled = false;
  let spooling: Promise<void> | undefined;

  const readBlock = async () => {
    try {
      const next = await source.next();
      hasEnded = next.done === true;
      if (next.done) onEnd();
      else hasRoom = spool.push(next.value);
    } catch (error) {
      // The reader first gets the text that came before the error.
      hasEnded = true;
      faults.push(error);
    }
  };
  const spoolRest = async () => {
    isStalled = true;
    while (isStalled && hasRoom && !hasEnded) {
      await readBlock();
      // The pipe to the reader is served between blocks.
      await new Promise((resolve) => setImmediate(resolve));
    }
  };

  try {
    while (!hasEnded || !spool.isEmpty) {
      if (spool.isEmpty) await readBlock();
      const block = spool.shift();
      if (block === undefined) continue;
      const timer = setTimeout(() => {
        spooling = spoolRest();
      }, STALL_MS);
      try {
        yield block;
      } finally {
        clearTimeout(timer);
        isStalled = false;
        await spooling;
      }
    }
    if (faults.length > 0) throw faults[0];
  } finally {
    spool.close();
    await source.return(undefined);
  }
}
