/** Claude Code wraps what it adds to a message in tags. People type tags too, so only known ones count. */

const CONTEXT_TAGS = [
  ...["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"],
  // Conductor, an app that runs Claude Code, writes these two.
  ...["system_instruction", "system-instruction"],
].map((name) => ({ open: `<${name}>`, close: `</${name}>` }));

/** Returns the text between the first `<name>` and the last `</name>`. */
export function extractTag(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = text.lastIndexOf(`</${name}>`);
  return start >= 0 && end > start ? text.slice(start + name.length + 2, end) : undefined;
}

/** Returns the name of the tag that starts a text. An unclosed tag is only a mention, and does not count. */
export function findLeadingTag(text: string): string | undefined {
  const name = /^<([a-z-]{1,40})(?:>| [\w-]+=")/.exec(text)?.[1];
  return name && text.includes(`</${name}>`) ? name : undefined;
}

export function stripLeadingContext(text: string): string {
  for (let rest = text; ; ) {
    const trimmed = rest.trimStart();
    const tag = CONTEXT_TAGS.find(({ open }) => trimmed.startsWith(open));
    const end = tag ? trimmed.indexOf(tag.close) : -1;
    if (!tag || end < 0) return rest;
    rest = trimmed.slice(end + tag.close.length).trimStart();
  }
}

/** Added context starts a line of its own, unlike a tag that a sentence or a numbered line of a file mentions. */
export function stripTrailingContext(text: string): string {
  for (let rest = text; ; ) {
    const trimmed = rest.trimEnd();
    const tag = CONTEXT_TAGS.find(({ close }) => trimmed.endsWith(close));
    const start = tag ? trimmed.lastIndexOf(tag.open) : -1;
    if (start < 0 || (start > 0 && trimmed[start - 1] !== "\n")) return rest;
    rest = trimmed.slice(0, start).trimEnd();
  }
}
