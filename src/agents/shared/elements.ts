/** XML-like elements that agents wrap round text. What is inside is not escaped, so no XML parser can read them. */

/** The text without these elements. One that is never closed stays. */
export function withoutElement(source: string, name: string): string {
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

/** What lies between the first opening tag and the last closing one. */
export function insideElement(source: string, name: string): string | undefined {
  const open = source.search(new RegExp(`<${name}[\\s>]`));
  const start = source.indexOf(">", open) + 1;
  const end = source.lastIndexOf(`</${name}>`);
  return open >= 0 && end >= start ? source.slice(start, end) : undefined;
}
