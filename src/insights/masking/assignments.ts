/** Masks the value that is given to a secret's name, in code, settings, options and the output of tools. */
import {
  isExpression,
  isGeneratedSecret,
  isMixed,
  isPlaceholder,
  isProse,
  isRandom,
  isTypeOrMessage,
  isVariable,
  MASK,
} from "./heuristics.ts";
import { JUDGED_LENGTH, readBare, readQuoted, type ValueSpan } from "./values.ts";

/** A password may be any word. A secret is seldom one, and a name that only hints needs a long random value. */
type NameKind = "password" | "secret" | "hint";
type Assignment = Readonly<{ kind: NameKind; name: string; separator: string; before: string }>;

const QUOTE = String.raw`(?:\\{0,7}["'])?`;
const SEPARATORS = [
  // Kubernetes, ECS, CloudFormation and .NET list a name and its value as two fields.
  String.raw`${QUOTE},?(?:[\s+>→\d-]|\\[nr]){1,60}${QUOTE}(?:parameter)?value${QUOTE} ?[:=] {0,4}`,
  // The brackets are those of a prompt such as `Secret Access Key [None]:`.
  String.raw`(?:: ?(?:&?str|string)(?= ?=)| \[[\w*]{1,24}\])?${QUOTE}\]?[ \t]{0,40}(?::=|=>(?=[\s"'\\])|:(?!:)|=(?!==? ))[ \t]{0,40}`,
  String.raw`[ \t]{1,20}(?=\S{4})`,
];
const NAME_END = new RegExp(
  String.raw`((?:secret|pass|pwd|token|credential|key|auth|salt)[\w-]{0,24})(?![\w-])(${SEPARATORS.join("|")})`,
  "gi",
);

const PASSWORD = /(?:passw(?:or)?d|passphrase|_pass|[a-z]_pwd|^secret_string)$/;
const SECRET =
  /(?:secret|token|credentials?|(?:api|access|secret|private|signing|encryption|account|auth|license|master|subscription)_?key)$/;
const HINT =
  /(?:secret|token|password|api_key|private_key)(?:_[a-z\d]+){1,2}$|key_data$|(?:^|_)auth$|^(?:primary|secondary|tls|ssh|app)_key$/;
const NOT_SECRET =
  /_(?:id|hash|name|sha|url|uri|file|path|arn|address|commit|rev|ref|uuid)$|(?:public|publishable|cache|build|commit|partition|sort|foreign|idempotency)_key$|(?:^page|next_page|continuation|next)_token$/;

function classifyName(name: string, before: string): NameKind | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words) || (words === "pwd" && before.endsWith(";"))) return "password";
  if (SECRET.test(words) || (words === "key" && /(?:access|secret|api) $/i.test(before))) return "secret";
  return HINT.test(words) || /_(?:KEY|SALT)$|^(?:pass|PASS)$/.test(name) ? "hint" : undefined;
}

/** The start of a line, also inside a string, and then what a list, a comment, a diff, `cat -n`, `grep` or a shell puts there. */
const LINE_START = /(?:^\ufeff?|\\n|["'`]|\d[:→]|\.ya?ml:)[ \t#>|+\d-]{0,80}(?:\\t){0,8}(?:export )?$/;
const LINE_END = /^(?:[ \t]{0,40}(?:$|\r|\n|\\[rn])|[ \t]{1,40}#|\\?["'`](?!\w))/;
const MORE_WORDS = /^(?: [\p{L}\d][\p{L}\d!'-]{0,30}){1,23}/u;

function isEnvironment({ name, separator }: Assignment): boolean {
  return /^[A-Z\d_]+$/.test(name) && (separator === "=" || /value/i.test(separator));
}

function isQuotedSecret(value: string, assignment: Assignment): boolean {
  const { kind, name } = assignment;
  // The quote closed a string that ends with the name, and code follows.
  if (/^\s*[+,.)]\s|^\)[;,]\s/.test(value)) return false;
  if (isEnvironment(assignment)) return true;
  if (kind === "password") {
    const isLabel = /\bpass(?:word|phrase)\b/i.test(value) || (/^[A-Z][a-z]+ /.test(value) && isProse(value));
    return value.includes(" ") ? !isLabel : !/^[Pp]assword[A-Z][a-z]+$/.test(value);
  }
  if (value.includes(" ")) return isRandom(value, 16) && !isProse(value);
  const isDescription = /^[a-z_.-]+$/i.test(value) && /key|token/i.test(value) && !/secret/i.test(name);
  return isRandom(value) || (!isDescription && (isMixed(value) || value.length >= 20));
}

function isBareSecret(value: string, assignment: Assignment, after: string): boolean {
  const { kind, name, separator, before } = assignment;
  // After `=`, these characters complete a comparison or an arrow.
  if (isExpression(value) || (/^[=>]/.test(value) && !isEnvironment(assignment) && !isRandom(value))) return false;
  if (isEnvironment(assignment)) return !/^[A-Z]+(?:_[A-Z]+)+,?$/.test(value);
  if (value.length === JUDGED_LENGTH || isRandom(value)) return true;
  if (name.startsWith("--") && separator.trim() === "") return /[^a-z.,;:)]/.test(value) && !/^-|^[A-Z_]+$/.test(value);
  // Words with a number, such as `ed25519Seed`, are a name in code.
  const isName = /^&?[a-z_$][\w$]*[,;:)]*$/i.test(value) && /[a-z\d][A-Z_]/.test(value) && value.length < 40;
  if (kind === "secret")
    return (
      value.length >= 8 && (isName ? value.length >= 16 && isRandom(value, 5) : isMixed(value) || isRandom(value, 5))
    );
  if (isTypeOrMessage(value) || (separator.includes("=") && isVariable(value.replace(/\):$/, "")))) return false;
  return isMixed(value) || separator === "=" || (LINE_END.test(after) && LINE_START.test(before));
}

/** Many keys have the form of a commit hash, but after a branch called `auth` it is one. */
function isHintedSecret(value: string, assignment: Assignment): boolean {
  const { name, separator } = assignment;
  if (isEnvironment(assignment) && isGeneratedSecret(value)) return true;
  if (separator.trim() === "" && !name.includes("_")) return false;
  return value.length >= 16 && !/\s|:\/\//.test(value) && isRandom(value, 10) && !isExpression(value);
}

/** A setting on a line of its own may be a passphrase without quotes. */
function readPassphrase(text: string, first: ValueSpan, assignment: Assignment): ValueSpan | undefined {
  if (assignment.kind !== "password" || assignment.separator.trim() === "") return undefined;
  const end = first.end + (MORE_WORDS.exec(text.slice(first.end, first.end + 800))?.[0].length ?? 0);
  if (end === first.end || !LINE_END.test(text.slice(end, end + 50)) || !LINE_START.test(assignment.before))
    return undefined;
  const words = text.slice(first.start, end);
  // In a shell, what follows the first word is a command; after `=` in code, it is an expression.
  if (assignment.separator === "=" || !/^[\p{L}\d]+ /u.test(words) || /^(?:await|new|str|string) /i.test(words))
    return undefined;
  return isProse(words) || words.split(" ").length < 3 ? undefined : { ...first, end };
}

function findSecret(text: string, at: number, assignment: Assignment): ValueSpan | undefined {
  const { kind, name, separator, before } = assignment;
  const quoted = readQuoted(text, at);
  // A quote that is never closed opens a value that was cut off, unless it closes a string around the name.
  const start = quoted === undefined && /^["'`]\w/.test(text.slice(at, at + 2)) ? at + 1 : at;
  const found = quoted ?? readBare(text, start, before, JUDGED_LENGTH);
  const passphrase = quoted ? undefined : readPassphrase(text, found, assignment);
  if (passphrase) return passphrase;

  const value = text.slice(found.start, Math.min(found.end, found.start + JUDGED_LENGTH));
  if (value.length < (kind === "password" && !quoted ? 3 : 4) || isPlaceholder(value.replace(/\):$/, "")))
    return undefined;
  if (/^\d{1,7}$/.test(value) && !/passw/i.test(name)) return undefined;
  let isSecret: boolean;
  if (kind === "hint" || (separator.trim() === "" && !name.startsWith("--")))
    isSecret = isHintedSecret(value, assignment);
  else if (quoted) isSecret = isQuotedSecret(value, assignment);
  else isSecret = isBareSecret(value, assignment, text.slice(found.end, found.end + 50));
  return isSecret ? (quoted ?? readBare(text, start, before, text.length)) : undefined;
}

function findNameStart(text: string, from: number): number {
  let start = from;
  while (start > Math.max(0, from - 60) && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The letter of an escape such as `\n` is no part of the name.
  return text[start - 1] === "\\" && start < from ? start + 1 : start;
}

export function maskAssignments(text: string): string {
  let masked = "";
  let done = 0;
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const [, ending = "", separator = ""] = match;
    const start = findNameStart(text, match.index);
    const name = text.slice(start, match.index) + ending;
    if (separator.trim() === "" && !/_|^--/.test(name)) continue;
    const nearby = text.slice(Math.max(0, start - 120), start);
    const before = nearby.slice(nearby.lastIndexOf("\n") + 1);
    const kind = classifyName(name, before);
    const secret = kind && findSecret(text, NAME_END.lastIndex, { kind, name, separator, before });
    if (!secret) continue;
    masked += text.slice(done, secret.start) + MASK;
    done = secret.end;
    NAME_END.lastIndex = done;
  }
  return masked + text.slice(done);
}
