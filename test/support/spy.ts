import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Puts a program on the private `PATH` that notes how it was started. Returns a function that reads the note. */
export function spyProgram(home, name, { readsInput = false } = {}) {
  const note = join(home.path, `${name}.json`);
  home.program(
    name,
    `const fs = require("fs");
    const input = ${readsInput} ? fs.readFileSync(0, "latin1") : undefined;
    const call = { args: process.argv.slice(2), cwd: process.cwd(), env: process.env, input };
    fs.writeFileSync(${JSON.stringify(note)}, JSON.stringify(call));`,
  );
  return () => (existsSync(note) ? JSON.parse(readFileSync(note, "utf8")) : undefined);
}
