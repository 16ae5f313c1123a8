/** What secrets look like. Each example is put together here, so that no scanner takes this file for a leak. */

export type SecretPattern = Readonly<{
  name: string;
  /** Global. Its last group, if it has any, is the secret; what comes before that stays. */
  pattern: RegExp;
  /** Given the secret and what stands before it, for patterns that also match ordinary code. */
  holds?(secret: string, before: string): boolean;
  /** The secret in it is whatever lies between `«` and `»`. */
  example: string;
}>;

const body = (length: number) => "a1B2c3D4e5".repeat(20).slice(0, length);

/** The start of a word, which may follow a colour code or an escape such as `\n` or `%3D`. */
const START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`;

function token(name: string, start: string, rest: RegExp, example: string): SecretPattern {
  return {
    name,
    pattern: new RegExp(`${START}(?:${start})${rest.source}`, "g"),
    example: `use «${example}» here`,
  };
}

/** It stands for a secret that is elsewhere, or shows where one would go. */
const STAND_IN =
  /^(?:[<…]|\*{3}|\.{3}|\[redacted|[$%]?[{(]|\[[\w"'\] ]*$|%\w+%$|%[sd](?:\W|$)|\\?\$(?:\w+(?:$|[\s"'/:.$)}\]-])|[{(])|[.~]{1,2}\/|\/(?!(?=.*\d)[a-z\d+/=]{39,}$)|(?:process|import\.meta|os|env|self|this|config|settings|secrets|var)\.|(?:your|my|example|placeholder|dummy)(?:[_ -]|[a-z]*$)|changeme|x{3}|(?:true|false|null|none|undefined|string|required|optional|password|secret|token|bearer|basic)$)/i;
const isValue = (secret: string) => !STAND_IN.test(secret);
const isMixed = (secret: string) => /\d/.test(secret) && /[a-z]/i.test(secret);
/** Made by a machine: letters and digits take turns. */
const isRandom = (secret: string) =>
  secret.length >= 16 &&
  (secret.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3 &&
  !secret.includes("://") &&
  isValue(secret);
/** Many keys have the form of a commit hash or a UUID, so only what stands before one tells which it is. */
const isIdentifier = (secret: string, before: string) =>
  /^(?:[\da-f]{40}|[\da-f]{8}-[\da-f-]{27})$/i.test(secret) && /^auth\W*$|_(?:commit|rev|ref|uuid)\W*$/i.test(before);

/** Code assigns to such names all the time, so a value without quotes must not read as an expression or a word. */
function isAssigned(secret: string, before: string): boolean {
  const isPassword = /(?:pass(?:word|wd|phrase)?|pwd)\W*$/i.test(before);
  if (!isValue(secret) || (/^\d{1,7}$/.test(secret) && !/passw/i.test(before))) return false;
  if (/["'`]$/.test(before)) return isPassword || isMixed(secret) || secret.length >= 20;
  if (/^[\w$.]+[([]|^[a-z_$]\w*(?:\.[a-z_$]\w*)+$/i.test(secret)) return false;
  return (
    /^[A-Z0-9_]+=$/.test(before) ||
    (isPassword && /=$/.test(before)) ||
    (/^PASSWORD: *$/.test(before) && /^[a-z]+$/.test(secret) && !/^(?:str|text|varchar|any)$/.test(secret)) ||
    (isMixed(secret) && (isPassword || secret.length >= 8))
  );
}

/** What follows `password:` in a type, in code, on a form or in a message. */
const NOT_A_PASSWORD = [
  /^(?:str|text|(?:n?var)?char|any|unknown|never|number|int|integer|bool|boolean|bytes|buffer|object|nil|yes|off)\W*$/i,
  /^(?:hash|hashed|plain|plaintext|raw|value|input|pwd|pass|passwd|passphrase|files|compat|empty|blank|hidden|masked)$/i,
  /^(?:the|this|that|what|why|how|when|where|which|not|please|can|does|should)$/i,
  /^(?:set|unset|missing|invalid|incorrect|wrong|correct|valid|expired|changed|unchanged|updated|redacted|encrypted|n\/a|todo|tbd)\W*$/i,
  /^(?:[A-Z][a-z]+)*(?:Str|String|Bytes|Field|Type|Input|Control|Schema|Hash)\W*$|^(?:Password|Secret)[A-Z][a-z]+$/,
  /^[a-z]+(?:[A-Z][a-z]+)*(?:Pass(?:word|phrase)?|Pwd|Hash|Secret)$|^(?:[a-z]+_)+(?:pass(?:word)?|pwd|hash|secret)$/,
  /^[\w$.:]+[([<]|^[a-z_$]\w*(?:\??\.[a-z_$]\w*)+!?$|^[!&*|>:@][\w+-]*$|[,;:{(]$|^\W+$/i,
];

/** Code assigns variables in the same way, so after `=` their names are spared too. */
const isSetting = (secret: string, before: string) =>
  isValue(secret) &&
  !NOT_A_PASSWORD.some((form) => form.test(secret)) &&
  !(before.includes("=") && /^[a-z]*(?:_[a-z]+|[A-Z][a-z]+)+$|^[A-Z_]+$/.test(secret));

/** The start of a line, also inside a string, and then what a list, a comment, a diff, `cat -n`, `grep` or a shell puts there. */
const LINE_START = String.raw`(?:^\ufeff?|\\n|["'${"`"}]|\d[:→]|\.ya?ml:)[ \t#>|+\d-]{0,80}(?:\\t){0,8}(?:export )?`;

const NAME = `(?:secret|passw(?:or)?d|passphrase|[_-]pass|[_;-]pwd|token|credentials?|(?:api|access|secret|private|signing|encryption|account|auth|license)[_-]?key)`;
const KEY_EDGE = "-----(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
const KEY_LINE = String.raw`(?:\\[rn]|[\s"'>|+-]|\d{1,6}[→\t:]){1,16}[A-Za-z0-9+/=]{20,}`;
const edge = (word: string) => `-----${word} RSA PRIVATE KEY-----`;

export const SECRET_PATTERNS: readonly SecretPattern[] = [
  {
    name: "private key",
    pattern: new RegExp(
      `${KEY_EDGE.replace("(?:BEGIN|END)", "BEGIN")}(?:(?=[^]{0,200}?[A-Za-z0-9+/]{40})[^]{0,20000}?${KEY_EDGE}|(?:${KEY_LINE})+)`,
      "g",
    ),
    example: `key: «${edge("BEGIN")}\n${body(64)}\nab==\n${edge("END")}» done`,
  },
  token("OpenAI, Anthropic and the like", "sk-", /(?=[\w-]{0,200}\d)[\w-]{20,}/, `sk-ant-api03-${body(40)}`),
  token("Stripe", "[sr]k_(?:live|test)_|whsec_", /[A-Za-z0-9]{16,}/, `sk_live_${body(24)}`),
  token("GitHub", "gh[pousr]_|github_pat_", /\w{20,}/, `ghp_${body(36)}`),
  token("GitLab, Grafana", "gl(?:pat|dt|rt)-|glsa_", /[\w.-]{20,}/, `glpat-${body(20)}`),
  token("Slack", "xox[abeoprs]-|xapp-", /[\w-]{10,}/, `xoxb-1234-${body(24)}`),
  token("AWS", "AKIA|ASIA", /[A-Z0-9]{16}\b/, `AKIA${body(16).toUpperCase()}`),
  token("Google", "AIza|GOCSPX-|ya29\\.", /[\w-]{20,}/, `AIza${body(35)}`),
  token("package registries", "npm_|pypi-|dckr_pat_", /(?=[\w-]{0,200}\d)[\w-]{26,}/, `npm_${body(36)}`),
  token("model hosts", "hf_|xai-|gsk_|pplx-|r8_", /[A-Za-z0-9]{30,}/, `hf_${body(34)}`),
  token(
    "other services",
    "do[por]_v1_|shp(?:at|ss|ca)_|lin_api_|sbp_|hvs\\.|tskey-|ntn_|AGE-SECRET-KEY-",
    /[\w-]{24,}/,
    `dop_v1_${body(64)}`,
  ),
  token("SendGrid", "SG\\.", /[\w-]{16,64}\.[\w-]{16,}/, `SG.${body(22)}.${body(43)}`),
  token("Telegram", "\\d{8,10}:AA", /[\w-]{30,}/, `123456789:AA${body(33)}`),
  {
    name: "JWT",
    pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
    example: `is «eyJ${body(20)}.eyJ${body(30)}.${body(43)}».`,
  },
  {
    name: "webhook",
    pattern: /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{20,})/g,
    example: `https://hooks.slack.com/services/«T000/B000/${body(24)}»`,
  },
  {
    name: "password in a URL",
    pattern:
      /(:\/\/[^\s:/@"']{0,100}:)((?!\d{1,5}[/?#])[^\s/"'<>]{1,200}|(?!\d{1,5}[/?#,)])[^\s@"'<>]{1,100}|\d{1,5}#[^\s/"'<>]{1,200})(?=@)/g,
    holds: (secret) => !/^(?:[<{*[]|\$(?:[{(]|\w+$)|%(?:[({]|\w$|\w+%$))/.test(secret),
    example: "postgres://app:«p@ss.word»@db:5432/shop",
  },
  {
    name: "token in a URL",
    pattern: /(:\/\/(?=[\w-]{16,200}:?@)|[?&](?:key|sig|signature|x-(?:amz|goog)-signature)=)([\w%+/=-]{16,})/gi,
    holds: (secret, before) => isRandom(secret) || (before === "://" && isMixed(secret)),
    example: `https://«${body(32)}»@git.test/shop.git`,
  },
  {
    name: "signed authorization header",
    pattern:
      /(\bauthorization\\?["']?[:=] ?\\?["']?(?:AWS4-[\w-]{1,20}|digest|oauth|signature) )(\w{1,30}=[^\n']{8,2000})/gi,
    example: `Authorization: Digest «username="a", response="${body(32)}"»\nHost: x`,
  },
  {
    name: "authorization header",
    pattern:
      /(\bauthorization\\?["']?\s{0,3}[:=,]\s{0,3}\\?["']?(?:(?:bearer|basic|token|digest|api-?key|key|bot|negotiate|ntlm|oauth|ssws|splunk) {1,3}|(?!AWS4-))|\bbearer (?=[\w.~+/=|-]{16}))([\w.~+/=-][\w.~+/=|:-]{5,})/gi,
    holds: (secret, before) => isValue(secret) && (/\d|=$/.test(secret) || /authorization.*\w $/i.test(before)),
    example: `-H "Authorization: Basic «dXNlcjpwYXNz»"`,
  },
  {
    name: "cookie header",
    pattern: /(\b(?:set-)?cookie: ?)([\w.-]{1,60}=[^\n"'\\]{8,})/gi,
    example: `Cookie: «session=${body(20)}; theme=dark»\nHost: x`,
  },
  {
    name: "option",
    pattern: new RegExp(
      String.raw`(--[\w-]{0,30}?${NAME} ["']?|\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,60}:|\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p|\bsshpass -p ?["']?|\b(?:docker|podman|az) login [^\n]{0,200}?(?<= )-p ["']?|\bredis-cli [^\n]{0,200}?(?<= )-a ["']?|\b(?:machine|login) \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password )([^\s"'\\-][^\s"'\\]{3,})`,
      "gi",
    ),
    holds: (secret, before) => isValue(secret) && (!before.startsWith("--") || /[^a-z.,;:)]/.test(secret)),
    example: "mysql -u root -p«hunter22» shop",
  },
  {
    name: "quoted assignment",
    pattern: new RegExp(
      String.raw`(${NAME}(?:: ?(?:str|string|&str)(?= ?=))?\\?["']?\]?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20}\\?["'\`])((?<=")(?:[^\n"\\]|\\[^\n"nr]){4,400}(?=\\?")|(?<=')[^\n']{4,400}?(?=\\?')|(?<=\`)[^\n\`]{4,400}(?=\`))`,
      "gi",
    ),
    holds: (secret, before) =>
      isAssigned(secret, before.replace(/: ?&?str(?:ing)?/i, "")) &&
      !(/ /.test(secret) && !/pass(?:phrase|word)\W*$/i.test(before)),
    example: `{ "client_secret": "«${body(12)}»" }`,
  },
  {
    name: "password in SQL, XML or a definition",
    pattern:
      /(\b(?:(?:with|encrypted|login) password|identified by) '|<(?:password|secret|token|api_?key)>(?=[^\n<]{4,400}<\\?\/)|\bdefine\( ?'\w{0,30}(?:password|secret|_key|_salt)', ?')([^\n'<]{4,400})(?=['<])/gi,
    holds: isValue,
    example: "CREATE USER app WITH PASSWORD '«swordfish»';",
  },
  {
    name: "line of an environment file",
    pattern: /((?:PASSWORD|_PASS|SECRET)=)([^\s"'`\\][^\s"'`\\]{2,400})(?<![;,&])(?=\r?\n|$)/g,
    holds: (secret) => isValue(secret) && !/^\d{1,3}$|^[\w.]+[([]|^[a-z_]+\.[a-z_.]+$|[;&]\w+=/i.test(secret),
    example: "DB_PASS=«p@ss;w0rd&x»\nPORT=80",
  },
  {
    name: "random value under a name that may be a secret's",
    pattern:
      /((?:(?:[Ss]ecret|SECRET|[Tt]oken|TOKEN|PASSWORD|API_KEY|api_key)(?:_[A-Za-z\d]{1,12}){1,2}(?<!_(?:id|ID|hash|HASH|name|NAME|sha|SHA))|(?<!PUBLIC|CACHE|BUILD|COMMIT|PARTITION|SORT|FOREIGN|IDEMPOTENCY|PRIMARY)_KEY|key-data|(?:_|\b)auth)\\?["']?[ \t]{0,20}[:= ][ \t]{0,20}\\?["']?)((?:base64:)?[\w+/=-]{16,})/g,
    holds: (secret, before) => isRandom(secret) && !isIdentifier(secret, before),
    example: `STRIPE_KEY=«${body(32)}»`,
  },
  {
    name: "secret told in words",
    pattern:
      /(\b(?:password|passphrase|(?:api|secret|access) key|token)(?: is:? |:\*\* |\*\*: |(?<=key): )["'`]?)([^\s"'`]{5,400}[^\s"'`.,;:)?])/gi,
    holds: (secret, before) =>
      isValue(secret) && (/^pass/i.test(before) ? /[a-z]\d|\d[a-z]{3}/i.test(secret) : isRandom(secret)),
    example: "the password is «hunter22».",
  },
  // Before the next, which would end the secret at a `&`, `,` or `;` in it.
  {
    name: "setting on a line of its own",
    pattern: new RegExp(
      String.raw`(pass(?:word|wd|phrase)(?::| {1,20}[:=])(?<=${LINE_START}[\w.-]{1,60} {0,20}[:=])[ \t]{1,20})([^\s"'\`\\]{3,200})(?=[ \t]{0,40}(?:$|\\[rn])|[ \t]{1,40}#|["'\`](?!\w))`,
      "gim",
    ),
    holds: isSetting,
    example: "db:\n  password: «c0rrect&horse»\n  port: 5432",
  },
  {
    name: "assignment",
    pattern: new RegExp(String.raw`(${NAME}[ \t]{0,20}[:=][ \t]{0,20})([^\s"'\`\\,;&=:>][^\s"'\`\\,;&]{3,})`, "gi"),
    holds: isAssigned,
    example: "DB_PASSWORD=«swordfish»\nPORT=80",
  },
];
