// The baseline for indexing: one thread reads every transcript under the given folders and parses each line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

for (const folder of process.argv.slice(2)) {
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    const bytes = readFileSync(join(folder, name));
    // Decoding line by line is the faster way: one wide character would make a whole file a two-byte string.
    for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
      JSON.parse(bytes.toString("utf8", start, end));
    }
  }
}
