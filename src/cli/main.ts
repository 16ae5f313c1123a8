#!/usr/bin/env node
const version = process.env.AH_BUILD_VERSION ?? "source";
const words = process.argv.slice(2);
if (words.length === 1 && (words[0] === "--version" || words[0] === "-V")) {
  process.stdout.write(`ah ${version}\n`);
} else {
  const { main } = await import("./dispatch.ts");
  await main(words, version);
}
