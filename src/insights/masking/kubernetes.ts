/** Every value in a Kubernetes Secret is secret, whatever its name. */
import { isPlaceholder, MASK } from "./heuristics.ts";

const KIND = /\bkind"?: ?["']?Secret\b/;
const JSON_DATA = /"(?:data|stringData)": ?\{(?:[^{}"]|"(?:[^"\\\n]|\\.){0,20000}"){0,4000}\}/g;
/** The indentation, after any line number of `cat -n`, then the field's name if the line has one, then the rest. */
const LINE = /^((?: *\d+[→\t])?[ +]*)([\w.-]+:(?: +|(?=\r?$)))?([^\r]*)/;

function maskYaml(document: string): string {
  let dataIndent: number | undefined;
  let blockIndent: number | undefined;
  const maskLine = (line: string) => {
    const [whole = "", indent = "", name = "", value = ""] = LINE.exec(line) ?? [];
    if (name + value === "") return line;
    if (blockIndent !== undefined && indent.length > blockIndent) return indent + MASK + line.slice(whole.length);
    blockIndent = undefined;
    if (dataIndent === undefined || indent.length <= dataIndent) {
      dataIndent = /^(?:data|stringData):/.test(name) && value === "" ? indent.length : undefined;
      return line;
    }
    if (/^[|>][+-]?$/.test(value)) blockIndent = indent.length;
    const isKept =
      blockIndent !== undefined || name === "" || value === "" || isPlaceholder(value.replace(/^["']|["']$/g, ""));
    return isKept ? line : indent + name + MASK + line.slice(whole.length);
  };
  return document.split("\n").map(maskLine).join("\n");
}

function maskDocument(document: string): string {
  if (!KIND.test(document)) return document;
  return maskYaml(document).replace(JSON_DATA, (data) => data.replace(/(": ?")(?:[^"\\]|\\.)+/g, `$1${MASK}`));
}

export function maskKubernetesSecrets(text: string): string {
  if (!KIND.test(text)) return text;
  const documents = text.split(/(?=^---)/m);
  return documents.map(maskDocument).join("");
}
