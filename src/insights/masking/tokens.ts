/** Tokens that are known by their prefix. Each example is put together here, so that no scanner takes this file for a leak. */
import { isRandom, MASK } from "./heuristics.ts";

type TokenPattern = Readonly<{ name: string; source: string; example: string }>;

export function makeExample(length: number): string {
  return "a1B2c3D4e5".repeat(20).slice(0, length);
}

/** `sample` is one of the prefixes, for the example. */
function defineToken(name: string, prefixes: string, alphabet: string, shortest: number, sample: string): TokenPattern {
  const example = sample + makeExample(shortest).toLowerCase();
  return { name, source: `(?:${prefixes})${alphabet}{${shortest},}`, example };
}

/** For a prefix that base64 or a name can have by chance. The token must then be a whole word of the right length. */
function defineExactToken(name: string, pattern: string, example: string): TokenPattern {
  return { name, source: `(?<![+/_-])${pattern}(?![\\w+/=-])`, example };
}

export const TOKENS: readonly TokenPattern[] = [
  defineToken("OpenAI, Anthropic and the like", "sk-", "[\\w-]", 20, "sk-ant-api03-"),
  defineToken("Stripe", "[sr]k_(?:live|test|prod)_|whsec_", "[A-Za-z0-9+/=]", 16, "sk_live_"),
  defineToken("GitHub", "gh[pousr]_|github_pat_", "[\\w]", 20, "ghp_"),
  defineToken("GitLab", "gl(?:pat|dt|rt|ptt|ft|imt|cbt|oas|soat|agent|ffct)-|GR1348941", "[\\w.-]", 20, "glptt-"),
  defineToken("Grafana", "glsa_|glc_|eyJrIjoi", "[\\w+/=]", 30, "glsa_"),
  defineToken("Slack", "(?:xoxe\\.)?xox[abcdeoprs]-|xapp-", "[\\w-]", 10, "xoxb-"),
  defineToken("Google", "AIza|GOCSPX-|1//0", "[\\w-]", 20, "AIza"),
  defineToken("Google OAuth", "ya29\\.", "[\\w.-]", 20, "ya29."),
  defineToken("Alibaba Cloud", "LTAI", "[A-Za-z0-9]", 16, "LTAI"),
  defineToken("Amazon Bedrock", "ABSK|bedrock-api-key-", "[A-Za-z0-9+/=]", 60, "ABSK"),
  defineToken("npm, PyPI, Docker Hub", "npm_|pypi-|dckr_[op]at_", "[\\w-]", 26, "npm_"),
  defineToken("RubyGems, Clojars", "rubygems_|CLOJARS_", "[A-Za-z0-9]", 48, "rubygems_"),
  defineToken("Artifactory", "AKCp|cmVmdGtu", "[A-Za-z0-9]", 50, "AKCp"),
  defineToken("Model hosts", "hf_|api_org_|xai-|gsk_|pplx-|r8_", "[A-Za-z0-9]", 30, "hf_"),
  defineToken("NVIDIA, LangSmith, Pinecone, Tavily", "nvapi-|lsv2_(?:pt|sk)_|pcsk_|tvly-", "[\\w-]", 30, "nvapi-"),
  defineToken("Atlassian", "ATATT3|ATCTT3|ATBB", "[\\w=-]", 28, "ATATT3"),
  defineToken("Databricks", "dapi", "[a-f0-9-]", 32, "dapi"),
  defineToken("Doppler", "dp\\.(?:pt|st|sa|ct|scim|audit)\\.", "[\\w.-]", 40, "dp.pt."),
  defineToken("Sentry", "sntry[us]_", "[\\w+/=]", 40, "sntryu_"),
  defineToken("Pulumi", "pul-", "[a-f0-9]", 40, "pul-"),
  defineToken("PlanetScale", "pscale_(?:tkn|pw|oauth)_", "[\\w=.-]", 32, "pscale_tkn_"),
  defineToken("HashiCorp Vault", "hv[sbr]\\.", "[\\w-]", 24, "hvb."),
  defineToken("Terraform Cloud", "atlasv1\\.", "[\\w=-]", 50, "atlasv1."),
  defineToken("Supabase", "sbp_|sb_secret_", "[\\w-]", 24, "sb_secret_"),
  defineToken("DigitalOcean", "do[por]_v1_", "[a-f0-9]", 64, "dop_v1_"),
  defineToken("Shopify", "shp(?:at|ss|ca|pa)_", "[A-Za-z0-9]", 24, "shpat_"),
  defineToken("Square", "sq0(?:atp|csp)-", "[\\w-]", 22, "sq0atp-"),
  defineToken("Linear, Notion, Figma", "lin_api_|ntn_|figd_", "[\\w-]", 24, "lin_api_"),
  defineToken("Tailscale", "tskey-", "[\\w-]", 24, "tskey-"),
  defineToken("age", "AGE-SECRET-KEY-", "[A-Za-z0-9]", 24, "AGE-SECRET-KEY-"),
  defineToken("1Password", "ops_eyJ", "[\\w+/=-]", 60, "ops_eyJ"),
  defineToken("Postman", "PMAK-", "[\\w-]", 50, "PMAK-"),
  defineToken("New Relic", "NR(?:AK|II|AA)-", "[\\w-]", 27, "NRAK-"),
  defineToken("Dynatrace", "dt0c01\\.", "[A-Za-z0-9.]", 60, "dt0c01."),
  defineToken("Heroku, Netlify, Render, Fly.io", "HRKU-|nfp_|rnd_|fo1_", "[\\w-]", 28, "nfp_"),
  defineToken("Fly.io macaroons", "fm[12][ar]?_", "[\\w+/=]", 60, "fm2_"),
  defineToken("CircleCI, Buildkite, SonarQube", "CCIPAT_|bkua_|sq[upa]_", "[\\w]", 40, "bkua_"),
  defineToken("Brevo", "xkeysib-", "[\\w-]", 60, "xkeysib-"),
  defineToken("Sourcegraph", "sgp_", "[\\w]", 40, "sgp_"),
  defineToken("Prefect, PostHog", "pn[ub]_|phx_", "[A-Za-z0-9]", 36, "pnu_"),
  defineToken("OpenShift", "sha256~", "[\\w-]", 43, "sha256~"),
  defineToken("Shippo, Duffel", "(?:shippo|duffel)_(?:live|test)_", "[\\w-]", 40, "shippo_live_"),
  defineToken("Vercel", "vc[piark]_", "[A-Za-z0-9]", 20, "vcp_"),
  defineToken("Adobe, Infracost", "p8e-|ico-", "[A-Za-z0-9]", 32, "p8e-"),
  defineToken("EasyPost, ReadMe", "EZ[AT]K|rdme_", "[A-Za-z0-9]", 54, "EZAK"),
  defineToken("Frame.io, Scalingo, Defined Networking", "fio-u-|tk-us-|dnkey-", "[\\w=-]", 48, "fio-u-"),
  defineToken("Typeform", "tfp_", "[\\w.=-]", 50, "tfp_"),
  defineToken("Flutterwave", "FLWSECK(?:_TEST)?-", "[A-Za-z0-9-]", 12, "FLWSECK_TEST-"),
  defineToken("SettleMint", "sm_[aps]at_", "[A-Za-z0-9]", 16, "sm_pat_"),
  defineToken("Intra42", "s-s4t2(?:ud|af)-", "[a-f0-9]", 64, "s-s4t2ud-"),
  defineToken("Cloudflare Origin CA", "v1\\.0-", "[a-f0-9-]", 160, "v1.0-"),
  defineToken("Dropbox", "sl\\.(?:u\\.)?", "[\\w=-]", 130, "sl."),
  defineToken("Plaid", "access-(?:sandbox|development|production)-", "[a-f0-9-]", 36, "access-sandbox-"),
  defineToken("JWT in base64", "ZXlK(?:aGJHY2lP|MGVYQWlP|cmFXUWlP)", "[A-Za-z0-9+/=]", 40, "ZXlKaGJHY2lP"),
  defineExactToken("Facebook", "EAA[MC][A-Za-z0-9]{100,}", `EAAM${makeExample(100)}`),
  defineExactToken("Square access token", String.raw`EAAA[\w-]{60}`, `EAAA${makeExample(60)}`),
  defineExactToken("Yandex", String.raw`AQVN[\w-]{35,38}`, `AQVN${makeExample(36)}`),
  defineExactToken("Twilio", "SK[a-f0-9]{32}", `SK${makeExample(32).toLowerCase()}`),
  defineExactToken("Octopus Deploy", "API-[A-Z0-9]{26,32}", `API-${makeExample(26).toUpperCase()}`),
  defineExactToken(
    "Airtable",
    String.raw`pat[A-Za-z0-9]{14}\.[a-f0-9]{64}`,
    `pat${makeExample(14)}.${"a1".repeat(32)}`,
  ),
  defineExactToken(
    "Harness",
    String.raw`[ps]at\.[\w-]{22}\.\w{24}\.\w{20}`,
    `pat.${[22, 24, 20].map(makeExample).join(".")}`,
  ),
  defineExactToken(
    "1Password Secret Key",
    "A3-[A-Z0-9]{6}-[A-Z0-9-]{29,30}",
    `A3-${[6, 11, 5, 5, 5].map(makeExample).join("-").toUpperCase()}`,
  ),
  {
    name: "Authress",
    source: String.raw`(?:sc|ext|scauth|authress)_[A-Za-z0-9]{5,30}\.\w{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}`,
    example: `sc_${makeExample(8)}.a1b2.acc_${makeExample(10)}.${makeExample(40)}`,
  },
  {
    name: "AWS",
    source: String.raw`(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b`,
    example: `AKIA${makeExample(16).toUpperCase()}`,
  },
  {
    name: "SendGrid",
    source: String.raw`SG\.[\w-]{16,64}\.[\w-]{16,}`,
    example: `SG.${makeExample(22)}.${makeExample(43)}`,
  },
  { name: "Telegram", source: String.raw`\d{8,10}:AA[\w-]{30,}`, example: `123456789:AA${makeExample(33)}` },
];

/** The start of a word, which may follow a colour code or an escape such as `\n` or `%3D`. */
const START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`;
/** No token is shorter. Written out, and not as a repeat, this rules out most places three times as fast. */
const LONG_ENOUGH = `(?=${"[!-~]".repeat(15)})`;
/** One pass finds all of them. */
const ANY_TOKEN = new RegExp(`${LONG_ENOUGH}${START}(?:${TOKENS.map(({ source }) => source).join("|")})`, "g");

/** Branches and variables begin with some of the prefixes too, as in `sk-1234-fix-the-login-page`. */
function isName(token: string): boolean {
  return (
    /^(?:[_.-]?(?:[a-z]{1,15}|[A-Z]{1,15}|\d{1,6})(?![^_.-])){4,}[_.-]?$/.test(token.slice(0, 200)) &&
    !isRandom(token, 16)
  );
}

export function maskTokens(text: string): string {
  return text.replace(ANY_TOKEN, (token) => (isName(token) ? token : MASK));
}
