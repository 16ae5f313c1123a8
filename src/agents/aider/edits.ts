/** A line that is only a file's name, perhaps dressed in Markdown. */
function nameIn(line: string): string | undefined {
  if (line.length > 300 || line.startsWith("```") || /[.:!?]$/.test(line)) return undefined;
  return line.replace(/^[#*` ]+|[*` ]+$/g, "") || undefined;
}

/** The SEARCH/REPLACE blocks of a reply, by the file that each names. One that names none is for the file before it. */
export function editBlocks(reply: string): Map<string, string> {
  const blocks = new Map<string, string>();
  let name = "";
  let inBlock = false;
  for (const line of reply.split("\n")) {
    inBlock ||= /^<{5,9} SEARCH/.test(line);
    if (inBlock) blocks.set(name, `${blocks.get(name) ?? ""}${line}\n`);
    else name = nameIn(line) ?? name;
    inBlock &&= !/^>{5,9} REPLACE/.test(line);
  }
  return blocks;
}
