import fc from "fast-check";
import { expect, test } from "vitest";
import { TOKENS } from "../../src/insights/masking/tokens.ts";
import { SECRET_PATTERNS } from "../../src/insights/secret-patterns.ts";
import { MASK, maskSecrets, maskTruncated } from "../../src/insights/secrets.ts";
import { History } from "../../src/search/history.ts";
import { Occurrences } from "../../src/search/occurrences.ts";
import { RegexMatcher } from "../../src/search/regex-matcher.ts";
import { Transcript } from "../../src/search/transcript.ts";
import { bash, edit, prompt, writeSession } from "../support/claude-rows.ts";
import { openTestHistory, runTestQuery } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const plain = (example) => example.replace(/[«»]/g, "");
const masked = (example) => example.replace(/«[^»]*»/g, MASK);

test("a colour code hides no secret, and stays where there is none", () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  expect(maskSecrets(`\x1b[31m${token.slice(0, 6)}\x1b[0m${token.slice(6)}`)).toBe(MASK);
  expect(maskSecrets("DB_\x1b[31mPASSWORD\x1b[m\x1b[K=swordfish")).toBe(`DB_PASSWORD=${MASK}`);
  expect(maskSecrets("\x1b[32mall passed\x1b[0m")).toBe("\x1b[32mall passed\x1b[0m");
});

const LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

test.each([
  ...SECRET_PATTERNS.map(({ example }) => example),
  ...TOKENS.map(({ example }) => `use «${example}» here`),
  '{ "client_secret": "«a1B2c3D4e5a1»" }',
  "db:\n  password: «c0rrect&horse»\n  port: 5432",
  "DB_PASSWORD=«swordfish»\nPORT=80",
  'EMAIL_PASS="«lamp oven fern desk»"\npassword: «purple monkey dish washer»',
  "AWS Secret Access Key [None]: «wJalrXUtnFEMI/K7MDENG/bPxRfiCY»",
  "- name: DB_PASSWORD\n  value: «swordfish»\n- name: PORT\n  value: 5432",
  '{"SecretString": "«{\\"user\\":\\"app\\",\\"pin\\":\\"1234\\"}»"}',
  "kind: Secret\nstringData:\n  conf: |\n    «a: b»\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  mode: fast",
  '{"data": {"dsn": "«c3dvcmQ=»"}, "kind": "Secret"}',
  "AccountName=a;AccountKey=«Zm9v+x7Qk2/Jq9Lw==»;EndpointSuffix=x.test",
  "mysql -u root -p'«two words»' shop",
  `«-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n+${LINE}\n+${LINE}»\n… cut off`,
  `{"private_key": "«-----BEGIN ${"PRIVATE"} KEY-----\\n${LINE}\\n-----END PRIVATE KEY-----»\\n"}`,
  "export AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG/bPxRfiCY»",
  "password: «hunter2»",
  "password = '«correct horse»'",
  '{\\"api_key\\":\\"«f00ba4f00ba4»\\"}',
  "https://x.test/cb?access_token=«9f8e7d6c5b4a»&state=1",
  "curl -s -u admin:«letmein» https://x.test",
  "deploy --api-key «k3y-0f-m1n3» --force",
  "headers = { Authorization: 'Bearer «abcdef0123456789»' }",
  "x-api-key: «3f2a9c1e-5e6f-4a8b-9c0d-e1f2a3b4c5d6»",
  ...[
    'OPENAI_KEY="«KEY»"',
    "SECRET_KEY_BASE=«KEY» API_KEY_PROD=«KEY» GITHUB_TOKEN_2=«KEY»",
    "APP_KEY=«base64:KEY=»",
    "AWS_SECRET_ACCESS_KEY=«/KEY» aws s3 ls",
    "aws configure set aws_secret_access_key «KEY»",
    "ENV API_KEY «KEY»",
    "client-key-data: «KEY»",
    '{"auth": "«KEY==»"}',
    "https://x.test/a?sv=1&sig=«KEY%3D»&key=«KEY»",
    "Proxy-Authorization: Negotiate «KEY»",
    "Authorization: Bot «KEY»",
    "Authorization: Bearer «12|KEY»",
    "Authorization: Bearer «myKEY»",
    "Authorization: AWS4-HMAC-SHA256 «Credential=x/2020, Signature=KEY»",
    'const apiKey: string = "«KEY»"',
    "my api key is «KEY», use it",
    "a\\n«ghp_KEY» \x1b[32m«ghp_KEY»\x1b[0m t%3D«ghp_KEY»",
  ].map((text) => text.replace(/(«[^»]*)KEY/g, `$1${"a1B2c3D4e5".repeat(4).replace("a", "z")}`)),
  ...["DATADOG_APP_KEY=«HEX»", 'WANDB_KEY: "«HEX»"', "GITHUB_TOKEN_2=«HEX»", "my api key is «HEX»"].map((text) =>
    text.replace("HEX", "3f2a9c1e5e".repeat(4)),
  ),
  "POSTMARK_KEY=«3f2a9c1e-5e6f-4a8b-9c0d-e1f2a3b4c5d6»",
  "STRIPE_KEY=«syxuyum886kfykn94ulkroyi»\nMAPS_KEY=«j-p@uejm6akdmkadr_(gonb(st»",
  "https://acme.webhook.office.com/webhookb2/«3f2a9c1e-5e6f@4a8b9c0d/IncomingWebhook/a1b2c3»",
  "DB_PASSWORD=«123456»",
  "FB_PAGE_TOKEN=«a1B2c3D4e5f6»",
  "DB_PASSWORD=«mysecretpass1» npm start",
  "PASSWORD='«$ecr3t!x»' password=«.Xk29!a»",
  "SECRET_KEY = '«django-insecure-*x(1`2)abc»'",
  'password: str = "«hunter22»"',
  "  POSTGRES_PASSWORD: «swordfish»",
  "https://u:«pa/ss»@host/db postgres://u:«%40bc123»@h/db",
  "Server=x;Uid=sa;Pwd=«hunter22»;",
  "<password>«hunter22»</password> define('DB_PASSWORD', '«hunter22»');",
  "machine x.test login me password «hunter22»",
  "docker login -u a -p «hunter22» && redis-cli -a «hunter22»",
  "**Password:** «hunter22»",
  "password: «correcthorse»",
  "  - password: «postgres»  # local\r\n    db_password: «123456»\r\n    adminPassword: «CorrectHorse»\r\n",
  "+  password: «supersecret»\n    12→  passphrase: «correct-horse»\napp.yml:7:  password: «p@ss,word!»",
  "spring.datasource.password: «sécurité»\n# password: «letmein»\nPassword: «swordfish»",
  '{"content":"db:\\n  password: «correcthorse»\\n"} and echo "password: «letmein»" >> db.yml',
  "[client]\npassword = «swordfish»\n",
  "password : «correcthorse»\nexport DB_PASSWORD = «correcthorse»",
  '{"content":"db:\\n\\t\\tpassword: «correcthorse»\\n"}',
])("masks %j", (example) => {
  expect(maskSecrets(plain(example))).toBe(masked(example));
});

test.each([
  "commit 3f2a9c1e5e6f4a8b9c0de1f2a3b4c5d6a7b8c9d0 and session 3f2a9c1e-5e6f-4a8b-9c0d-e1f2a3b4c5d6",
  "Never commit an API key or a password. Rotate the token: it leaked. Use a Bearer token, or --token instead.",
  "A file that starts with -----BEGIN PRIVATE KEY----- is a key, and ends with -----END PRIVATE KEY-----.",
  "const token = getToken(user); password: string; secret = process.env.SECRET; apiKey: config.key1",
  'API_KEY=$API_KEY PASSWORD="$DB_PASS" TOKEN=<your-token> Authorization: Bearer $TOKEN',
  'max_tokens: 4096, input_tokens=120000, token: "word", if (password === other) {}',
  "git clone ssh://git@host:22/repo.git, http://localhost:3000/@me, redis://:$PASS@cache",
  "task-management-and-scheduling-system uses sk-learn-style-estimators-everywhere",
  "Authorization: required for this route. PWD=/home/me/app",
  "The password is wrong, the token is expired, and the API key is read from SECRET_NAME=prod-db-1.",
  "TOKEN_URL=https://a1b2c3.test/4d5e PASS=12 FAIL=0 tests_pass: true TOKEN_FILE=/run/secrets/a1b2c3d4e5",
  "BUILD_KEY=3f2a9c1e5e6f4a8b9c0de1f2a3b4c5d6a7b8c9d0 token_id: 3f2a9c1e-5e6f-4a8b-9c0d-e1f2a3b4c5d6",
  'API_KEY=your-api-key-here password: "my_password" SECRET=./secret.txt TOKEN=%TOKEN% secret=[a, b]',
  "http://localhost:8080/users/a@b.test https://x.test/?key=user-settings-page",
  "* feature/auth 3f2a9c1e5e6f4a8b9c0de1f2a3b4c5d6a7b8c9d0 Add login",
  "def login(user, password=None):\nconnect(user=user, password=db_pass)",
  '"resetPassword": "Reset your password"',
  "privateKey: Uint8Array, signingKey: ed25519Seed, private_key: Option<Vec<u8>>, let api_key = vec![0u8; 32];",
  "accessToken = step2Token",
  `R0lG/EAAA${"Qm9v".repeat(15)}+AAAA\nEAAA${"Qm9v".repeat(18)}`,
  "mysql -u root -P3306 -h db && git switch -c sk-4321-repair-the-signup-form",
  "user_pass = '%s:%s' % (user, word)",
  ...["string", "str", "String!", "SecretStr", "Option<String>", "Optional[str]", "string | null", "string;", "bytes"]
    .concat(["hashedPassword", "new_password", "body.password", "z.string()", "entered,", "!vault", "*shared", "|-"])
    .concat(["required", "incorrect.", "the one that you chose", "$DB_PASSWORD", "{{ db_password }}", "********"])
    .map((value) => `user:\n  password: ${value}\n`),
  "It then asks for a password: anything\nThe hint says forgotten password: retry",
  "password = read_line\nself.password = password\npassword = DEFAULT\npassword:\n  secretKeyRef:",
])("leaves %j", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test.each([
  "use db: user: app password: «correcthorse» port: 5432",
  "use db_password: «correctho…»",
  "reset password: the link is dead, and password: string is the type",
])("a title has lost its line ends: %j", (example) => {
  expect(maskTruncated(plain(example))).toBe(masked(example));
});

test("a secret is masked whatever surrounds it, and masking again changes nothing", () => {
  const filler = fc.string({ unit: fc.constantFrom(..."ab 認\n.,()"), maxLength: 20 });
  const property = fc.property(filler, fc.constantFrom(...SECRET_PATTERNS), filler, (before, { example }, after) => {
    const once = maskSecrets(`${before}\n${plain(example)}\n${after}`);
    expect(once).toBe(`${before}\n${masked(example)}\n${after}`);
    expect(maskSecrets(once)).toBe(once);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const BASE62 = `${LOWER}${LOWER.toUpperCase()}0123456789`;
const ALPHABETS = [
  "0123456789abcdef",
  `${LOWER}0123456789`,
  BASE62,
  `${BASE62}+/`,
  `${BASE62}-_`,
  `${LOWER}0123456789!@#$%^&*(-_=+)`,
  `${BASE62}!#$%&()*+,-./:;<=>?@[]^_{|}~`,
];

test.each([
  "SECRET_KEY=«»\nPORT=1",
  "export API_TOKEN=«» && run",
  "SECRET_KEY = '«»'",
  'DB_PASSWORD="«»"',
  'docker run -e "JWT_SECRET=«»" app',
  '{"client_secret": "«»", "port": 1}',
  '{\\"apiKey\\":\\"«»\\"}',
  "db:\n  password: «»\n  port: 1",
  "api_key: «»",
  "aws_secret_access_key = «»",
  "AWS Secret Access Key [None]: «»",
  "STRIPE_KEY=«»",
  '- name: API_SECRET\n  value: "«»"',
  "kind: Secret\ndata:\n  anything: «»",
  "deploy --token '«»' --force",
  "Server=db;User Id=sa;Password=«»;Encrypt=true",
])("no random value leaks from %j", (context) => {
  const [before, after] = context.split("«»");
  for (const alphabet of ALPHABETS) {
    const values = fc.noBias(
      fc.string({ unit: fc.constantFrom(...alphabet), minLength: 24, maxLength: 64, size: "max" }),
    );
    const property = fc.property(values, (value) => {
      // A last `,` or `;` cannot be told from the punctuation around a value.
      expect(maskSecrets(before + value + after).replace(/\][,;]+/, "]")).toBe(
        (before + MASK + after).replace(/\][,;]+/, "]"),
      );
    });
    fc.assert(property, { seed: 16, numRuns: 300, endOnFailure: true });
  }
});

test.each([
  "sk-",
  "eyJ",
  "token=",
  "://a:",
  "-----BEGIN PRIVATE KEY-----",
  "curl ",
  "--",
  "a",
  "SECRET=",
  "secret_",
  "token='",
  "password is ",
  "?key=",
  "password: ",
  "1password:",
  "token=a.b(",
  'token=\\"a ',
  'kind: Secret "data":{',
  "LS0tLS1CRUdJTi",
  ":a",
  "mysql ",
  "key ",
  `\n${" ".repeat(70)}password: ${"Ab".repeat(99)}_`,
])("a megabyte of %s is got through", (piece) => {
  expect(maskSecrets(piece.repeat(1e6 / piece.length)).length).toBeGreaterThan(0);
});

test("a masked history neither shows nor finds a secret", async () => {
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const home = makeHome();
  writeSession(home, [
    prompt(`${"word ".repeat(29)}${key}`),
    bash("cat db.yml", "password: correcthorse"),
    bash(`login ${key}`, `hello ${key}`),
    edit("/a", "x", key),
  ]);
  const open = await openTestHistory(home);
  const history = new History(open.context, open.index, { masked: true });
  const [session] = history.catalog.sessions;
  expect(JSON.stringify([session, [...Transcript.get(history, session).streamSteps()]])).not.toMatch(
    /a1B2|correcthorse/,
  );
  const found = (each) => [
    ...["'ghp_a1", "re:ghp_a", "cmd:ghp_a", "hello"].map((query) => runTestQuery(each, query).numbers.length),
    [...new Occurrences(each.texts, new RegexMatcher("ghp_a")).findAll(session)].length,
  ];
  expect([found(open), found(history)]).toEqual([
    [1, 1, 1, 1, 4],
    [0, 0, 0, 1, 0],
  ]);
});
