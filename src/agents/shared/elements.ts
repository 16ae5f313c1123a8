/** The XML-like elements that agents wrap around text. Their content is not escaped, so an XML parser cannot help. */

/** Removes the elements with this name. An unclosed one is left in place. */
export function stripElement(source: string, name: string): string {
  const opening = new RegExp(`<${name}[\\s>]`, "g");
  const closing = `</${name}>`;
  let kept = "";
  let from = 0;
  for (let open = opening.exec(source); open; open = opening.exec(source)) {
    const end = source.indexOf(closing, open.index);
    if (end < 0) break;
    kept += source.slice(from, open.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return kept + source.slice(from);
}

/** Returns the text between the first opening tag and the last closing tag. */
export function extractElement(source: string, name: string): string | undefined {
  const open = source.search(new RegExp(`<${name}[\\s>]`));
  const start = source.indexOf(">", open) + 1;
  const end = source.lastIndexOf(`</${name}>`);
  return open >= 0 && end >= start ? source.slice(start, end) : undefined;
}
