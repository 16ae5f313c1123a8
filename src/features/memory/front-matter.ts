/** The YAML block that may open a Markdown file. */

export type MarkdownParts = Readonly<{ name?: string; description?: string; type?: string; body: string }>;

const BLOCK = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Entries are read one by one, since agents accept blocks that are not valid YAML, such as `globs: *.ts`. */
export async function splitFrontMatter(text: string): Promise<MarkdownParts> {
  const [block, source] = BLOCK.exec(text) ?? [];
  if (block === undefined || source === undefined) return { body: text };
  const { isMap, isScalar, parseDocument } = await import("yaml");
  const document = parseDocument(source, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  // This is prose between two horizontal rules, not front matter.
  if (document.contents !== null && !isMap(document.contents)) return { body: text };
  const readEntry = (...path: string[]) => {
    const node = document.getIn(path, true);
    if (!isScalar(node) || !node.range) return undefined;
    const [start, end] = node.range;
    const broken = document.errors.some(({ pos: [at] }) => at >= start && at <= end);
    return broken ? undefined : String(node.value ?? "").trim() || undefined;
  };
  return {
    name: readEntry("name"),
    description: readEntry("description"),
    type: readEntry("type") ?? readEntry("metadata", "type"),
    body: text.slice(block.length).replace(/^\n+/, ""),
  };
}
