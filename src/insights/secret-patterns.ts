/** What secrets look like. Each example is put together here, so that no scanner takes this file for a leak. */
import { maskAssignments } from "./masking/assignments.ts";
import { isMixed, isPlaceholder, isRandom, MASK } from "./masking/heuristics.ts";
import { maskKubernetesSecrets } from "./masking/kubernetes.ts";
import { makeExample, maskTokens } from "./masking/tokens.ts";

export type SecretPattern = Readonly<{
  name: string;
  mask(text: string): string;
  /** The secret in it is whatever lies between `«` and `»`. */
  example: string;
}>;

type Definition = Readonly<{
  name: string;
  /** Global. Its second group, if it has any, is the secret; the first stays. */
  pattern: RegExp;
  /** Given the secret and what stands before it, for patterns that also match ordinary code. */
  isSecret?(secret: string, before: string): boolean;
  example: string;
}>;

function definePattern({ name, pattern, isSecret, example }: Definition): SecretPattern {
  const replace = (whole: string, before: unknown, secret: unknown) => {
    if (typeof before !== "string" || typeof secret !== "string") return MASK;
    return (isSecret?.(secret, before) ?? true) ? before + MASK : whole;
  };
  return { name, example, mask: (text) => text.replace(pattern, replace) };
}

const isKey = (secret: string) =>
  secret.length >= 16 && isRandom(secret, 10) && !secret.includes("://") && !isPlaceholder(secret);
const decodeBase64 = (text: string) => Buffer.from(text, "base64").toString("latin1");
const encodeBase64 = (text: string) => Buffer.from(text).toString("base64");

const PASSWORD_OPTIONS = [
  String.raw`curl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,60}:`,
  String.raw`(?:mysql|mariadb)[\w-]{0,8} [^\n]{0,200}?(?<= )-p["']?`,
  `sshpass -p ?["']?`,
  String.raw`(?:docker|podman|az|oc|helm registry) login [^\n]{0,200}?(?<= )-p ["']?`,
  String.raw`mongo\w{0,8} [^\n]{0,200}?(?<= )-p ["']?(?!\d+:\d)`,
  String.raw`redis-cli [^\n]{0,200}?(?<= )-a ["']?`,
  String.raw`(?:machine|login) \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password `,
];
/** A shell word ends at its closing quote, or else at a space. */
const SHELL_WORD = String.raw`(?<=")[^"\n]{4,400}(?=")|(?<=')[^'\n]{4,400}(?=')|[^\s"'\\-](?:[^\s"'\\]|\\[^\s"'nr]){3,}`;

const ENTRA_SECRET = /[\w~.-]{3}\dQ~[\w~.-]{31,34}(?![\w~-])/g;

const KEY_EDGE = "-----(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
const KEY_LINE = String.raw`(?:\\[rn]|[\s"'>|+-]|\d{1,6}[→\t:]){1,16}[A-Za-z0-9+/=]{20,}`;
const makeEdge = (word: string) => `-----${word} RSA PRIVATE KEY-----`;

/**
 * Patterns that match a secret by its context come first, since a token's own pattern would stop at an unusual
 * character and leave the rest unmasked.
 */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  definePattern({
    name: "private key",
    pattern: new RegExp(
      `${KEY_EDGE.replace("(?:BEGIN|END)", "BEGIN")}(?:(?=[^]{0,200}?[A-Za-z0-9+/]{40})[^]{0,20000}?${KEY_EDGE}|(?:${KEY_LINE})+)`,
      "g",
    ),
    example: `key: «${makeEdge("BEGIN")}\n${makeExample(64)}\nab==\n${makeEdge("END")}» done`,
  }),
  definePattern({
    name: "private key in base64",
    pattern: /()(LS0tLS1CRUdJTi[A-Za-z0-9+/]{20,}(?:\r?\n *[A-Za-z0-9+/]{40,})*={0,2})/g,
    isSecret: (secret) => decodeBase64(secret).includes("PRIVATE KEY"),
    example: `pem «${encodeBase64(`${makeEdge("BEGIN")}\n${makeExample(64)}`)}»`,
  }),
  {
    name: "Kubernetes Secret",
    mask: maskKubernetesSecrets,
    example: `data:\n  dsn: «${encodeBase64("swordfish")}»\nkind: Secret`,
  },
  definePattern({
    name: "Docker registry login",
    pattern: /(auth\\?": ?\\?")([A-Za-z0-9+/]{6,}={0,2})/g,
    isSecret: (secret) => /^[!-~]+:[ -~]+$/.test(decodeBase64(secret.slice(0, 400))),
    example: `{"auth": "«${encodeBase64("bob:letmein")}»"}`,
  }),
  definePattern({
    name: "key or parameter in a cloud tool's output",
    pattern:
      /((?:"SecureString",\s{0,40}"Value"|"keyName": ?"\w{1,20}",[^{}]{0,200}?"value"): ?")((?:[^"\\\n]|\\.){1,8192})/g,
    example: '{"Type": "SecureString", "Value": "«swordfish»"}',
  }),
  definePattern({
    name: "YAML block under a secret's name",
    pattern:
      /((?:password|secret|token|PASSWORD|SECRET|TOKEN): [|>][+-]?\r?\n {1,40})(\S+(?:\r?\n {1,40}[\w+/=]{16,}(?!\S))*)/g,
    isSecret: (secret) => !isPlaceholder(secret) && (isMixed(secret) || isRandom(secret)),
    example: "password: |\n  «hunter22»\nport: 80",
  }),
  definePattern({
    name: "webhook",
    pattern:
      /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|\.office\.com\/webhookb2\/)([\w/@-]{20,})/g,
    example: `https://hooks.slack.com/services/«T000/B000/${makeExample(24)}»`,
  }),
  definePattern({
    name: "password in a URL",
    pattern:
      /(:\/\/[^\s:/@"']{0,100}:)((?!\d{1,5}[/?#])[^\s/"'<>]{1,200}|(?!\d{1,5}[/?#,)])[^\s@"'<>]{1,100}|\d{1,5}#[^\s/"'<>]{1,200})(?=@)/g,
    isSecret: (secret) =>
      isRandom(secret, 12) || !/^(?:<|\{.*\}$|\*+$|\[.*\]$|\$(?:[{(]|\w+$)|%(?:[({]|\w$|\w+%$))/.test(secret),
    example: "postgres://app:«p@ss.word»@db:5432/shop",
  }),
  definePattern({
    name: "password in a Go or Oracle connection string",
    pattern: /(:(?=[^\s:]{4,100}@(?:tcp|unix)\()|jdbc:oracle:\w{1,8}:\w{1,40}\/)([^\s"']{4,100})(?=@)/g,
    isSecret: (secret) => !isPlaceholder(secret),
    example: "app:«swordfish»@tcp(db:3306)/shop",
  }),
  definePattern({
    name: "token in a URL",
    pattern: /(:\/\/(?=[\w-]{16,200}:?@)|[?&](?:key|sig|signature|x-(?:amz|goog)-signature)=)([\w%+/=-]{16,})/gi,
    isSecret: (secret, before) => isKey(secret) || (before === "://" && isMixed(secret)),
    example: `https://«${makeExample(32)}»@git.test/shop.git`,
  }),
  definePattern({
    name: "signed authorization header",
    pattern:
      /(\bauthorization\\?["']?[:=] ?\\?["']?(?:AWS4-[\w-]{1,20}|digest|oauth|signature) )(\w{1,30}=[^\n']{8,2000})/gi,
    example: `Authorization: Digest «username="a", response="${makeExample(32)}"»\nHost: x`,
  }),
  definePattern({
    name: "authorization header",
    pattern:
      /(\bauthorization\\?["']?\s{0,3}[:=,]\s{0,3}\\?["']?(?:(?:bearer|basic|token|digest|api-?key|key|bot|negotiate|ntlm|oauth|ssws|splunk) {1,3}|(?!AWS4-))|\bbearer (?=[\w.~+/=|-]{16}))([\w.~+/=-][\w.~+/=|:-]{5,})/gi,
    isSecret: (secret, before) =>
      !isPlaceholder(secret) && (/\d|=$/.test(secret) || /authorization.*\w $/i.test(before)),
    example: `-H "Authorization: Basic «dXNlcjpwYXNz»"`,
  }),
  definePattern({
    name: "cookie header",
    pattern: /(\b(?:set-)?cookie: ?)([\w.-]{1,60}=[^\n"'\\]{8,})/gi,
    example: `Cookie: «session=${makeExample(20)}; theme=dark»\nHost: x`,
  }),
  definePattern({
    name: "password option of a known command",
    pattern: new RegExp(String.raw`\b(${PASSWORD_OPTIONS.join("|")})(${SHELL_WORD})`, "g"),
    isSecret: (secret) => !isPlaceholder(secret),
    example: "mysql -u root -p«hunter22» shop",
  }),
  definePattern({
    name: "password in SQL, XML or a definition",
    pattern:
      /(\b(?:(?:with|encrypted|login) password|identified by) '|<(?:password|secret|token|api_?key)>(?=[^\n<]{4,400}<\\?\/)|\bdefine\( ?'\w{0,30}(?:password|secret|_key|_salt)', ?')((?<=')(?:[^\n']|''){4,400}(?=')|(?<=>)[^\n<]{4,400}(?=<))/gi,
    isSecret: (secret) => !isPlaceholder(secret),
    example: "CREATE USER app WITH PASSWORD '«swordfish»';",
  }),
  { name: "assignment", mask: maskAssignments, example: "DB_PASS=«p@ss;w0rd&x»\nPORT=80" },
  definePattern({
    name: "secret told in words",
    pattern:
      /(\b(?:password|passphrase|(?:api|secret|access) key|token)(?: is:? |:\*\* |\*\*: |(?<=key): )["'`]?)([^\s"'`]{5,400}[^\s"'`.,;:)?])/gi,
    isSecret: (secret, before) =>
      !isPlaceholder(secret) && (/^pass/i.test(before) ? /[a-z]\d|\d[a-z]{3}/i.test(secret) : isKey(secret)),
    example: "the password is «hunter22».",
  }),
  { name: "token with a known prefix", mask: maskTokens, example: `use «ghp_${makeExample(36)}» here` },
  {
    name: "Microsoft Entra client secret",
    // The secret has no fixed start, so looking for its fixed middle first saves trying every word.
    mask: (text) => (text.includes("Q~") ? text.replace(ENTRA_SECRET, MASK) : text),
    example: `use «abc8Q~${makeExample(34)}» here`,
  },
  definePattern({
    name: "JWT",
    pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
    example: `is «eyJ${makeExample(20)}.eyJ${makeExample(30)}.${makeExample(43)}».`,
  }),
];
