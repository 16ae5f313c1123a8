/** A made-up history, newest first. Each subject has several sessions that share its words, and the later ones mostly only mention it. */
import { aiTitle, bash, edit, prompt, reply, tool } from "../../support/claude-rows.ts";

const session = (title, asked, ...rest) => [
  prompt(asked),
  ...rest.map((each) => (typeof each === "string" ? reply(each) : each)),
  aiTitle(title),
];
const failed = (command, output) => bash(command, output, { exitCode: 1 });
const changed = (path, text) => edit(`/work/app/${path}`, "", text);
const read = (path, text) => tool("Read", { file_path: `/work/app/${path}` }, text);

export const SESSIONS = {
  releaseNotes: session(
    "Draft the release notes",
    "write release notes for 2.4 from the git log",
    bash(
      "git log --oneline",
      "a1 Refresh the token before it expires\nb2 Fix memory leak in worker\nc3 Add dark mode\nd4 Rate limit the login route\ne5 Retry webhooks\nf6 Fix flaky checkout test\n07 Export orders as CSV",
    ),
    "The notes list dark mode, the CSV export and four fixes.",
  ),
  tour: session(
    "Tour of the repository",
    "I'm new here, explain how the code is laid out and where the tests are",
    bash(
      "git ls-files",
      "src/auth/session.ts\nsrc/auth/oauth.ts\nsrc/cart/total.ts\nsrc/hooks/useDebounce.ts\nDockerfile\nMakefile\ndocker-compose.yml\nnginx.conf\n.github/workflows/ci.yml",
    ),
    "Login lives in session.ts, prices in total.ts. The Dockerfile builds the image and the Makefile wraps the usual commands. Postgres is the database and Redis the cache.",
  ),
  planning: session(
    "Plan the next sprint",
    "sort this backlog by effort: the docker docs are out of date, search is slow on mobile, the build badge is broken, users want bigger image previews, login page copy, the cart icon, a test for the admin export, memory of recent filters, the timezone picker, and someone says the roof of the office has a leak",
    "Start with the badge and the copy; both take minutes.",
  ),
  authorPage: session(
    "Author pages for the blog",
    "add an author page with a short biography and a list of posts",
    changed("src/blog/author.tsx", "export function Author() {}"),
    "Each author has a page now.",
  ),
  blocklist: session(
    "Blocklist for disposable email",
    "block signups from throwaway mail domains, and report how many we reject",
    changed("src/signup/blocklist.ts", "export const BLOCKED = new Set(domains)"),
    "Signups from 3,000 domains are refused.",
  ),
  tokens: session(
    "Design tokens for spacing",
    "move the spacing values into design tokens and refresh the storybook",
    changed("src/theme/tokens.css", "--space-2: 8px"),
    "The tokens are in place. The old variables expire with the next major version.",
  ),
  dockerQuestion: session(
    "What does the Dockerfile do",
    "explain the Dockerfile line by line, and how the Makefile calls it",
    read("Dockerfile", "FROM node:20-slim AS build\nRUN npm ci"),
    "It has a build stage and a runtime stage.",
  ),
  redisDown: session(
    "Worker fails on start",
    "the worker dies right away on my laptop",
    failed(
      "npm run worker",
      "Error: connect ECONNREFUSED 127.0.0.1:6379\n    at TCPConnectWrap.afterConnect (node:net:1555:16)",
    ),
    read(".env", "DATABASE_URL=postgres://localhost:5432/shop"),
    "Redis was not running. Start it with docker compose.",
  ),
  lengthCrash: session(
    "Wishlist page is blank",
    "the wishlist is blank for new accounts",
    failed(
      "npm test wishlist",
      "TypeError: Cannot read properties of undefined (reading 'length')\n    at Wishlist (src/Wishlist.tsx:18:22)",
    ),
    changed("src/Wishlist.tsx", "const items = data?.items ?? []; return items.map(row)"),
    "A new account has no list yet.",
  ),
  loginButton: session(
    "Restyle the login button",
    "make the login button match the new brand colours, users find it hard to see",
    changed("src/auth/LoginButton.tsx", "className='primary'"),
    "The button is blue, also when logged out.",
  ),
  testSpeed: session(
    "Speed up the test suite",
    "the tests take nine minutes, can we shard them",
    changed(".github/workflows/ci.yml", "strategy: { matrix: { shard: [1, 2, 3] } }"),
    "Three shards. The checkout step is cached, and nothing looked flaky.",
  ),
  indexPage: session(
    "New index page",
    "the index page should show featured products and recent orders",
    changed("src/pages/index.tsx", "<Featured />"),
    "Done. The query for it is not slow.",
  ),
  zhDocs: session(
    "翻译部署文档",
    "把部署文档翻译成中文，包括数据库和缓存两章",
    "已翻译。连接字符串和超时设置保持英文。",
  ),
  jaCopy: session(
    "ボタンの文言を修正",
    "ログイン画面のボタンの文言を直して",
    "「認証する」を「ログイン」に変更しました。エラーはありません。",
  ),
  koReadme: session(
    "문서 정리",
    "결제 모듈 문서를 정리해 줘",
    "문서를 정리했습니다. 배포 절차와 오류 코드 표도 넣었습니다.",
  ),
  bump: session(
    "Bump dependencies",
    "update everything that has a minor release",
    bash(
      "npm outdated",
      "stripe 14.1 14.9\nreact 18.2 18.3\nwebpack 5.88 5.90\nkubernetes-client 9.0 9.1\nelasticsearch 8.1 8.4",
    ),
    changed("package.json", '"stripe": "^14.9.0"'),
    "Five packages are updated.",
  ),
  totalQuestion: session(
    "How are discounts applied",
    "walk me through total.ts, where do coupons come in",
    read("src/cart/total.ts", "export function total(lines) { return round(sum(lines) - discount) }"),
    "Coupons come off before tax, then it rounds to a cent.",
  ),
  rollbackDeploy: session(
    "Roll back the Friday deploy",
    "production is broken, roll back to the previous image",
    bash("kubectl rollout undo deploy/shop", "deployment.apps/shop rolled back"),
    "Rolled back. No migration was involved.",
  ),
  csvImport: session(
    "Import products from CSV",
    "suppliers send a csv of products, load it into the catalogue",
    changed("src/import/products.ts", "export function parse(csv) {}"),
    "Rows with no SKU are skipped.",
  ),
  emailRetry: session(
    "Retry failed emails",
    "when the mail server is down the receipt is lost",
    changed("src/mail/queue.ts", "attempts: 5, backoff: 'exponential'"),
    "Mail is retried five times, as the webhook sender does.",
  ),
  tokenRefresh: session(
    "Fix early session expiry",
    "users get logged out after about an hour even while they are active",
    read("src/auth/session.ts", "const TTL = 3600"),
    "The refresh token was never used, so the access token expired.",
    changed("src/auth/session.ts", "if (expiresSoon(token)) await refresh(token)"),
  ),
  oauth: session(
    "Sign in with Google",
    "add google login with oauth",
    failed("curl localhost:3000/auth/callback", "Error 400: redirect_uri_mismatch"),
    changed("src/auth/oauth.ts", "redirect_uri: base + '/auth/callback'"),
    "The callback address had a trailing slash.",
  ),
  rateLimit: session(
    "Throttle password guessing",
    "somebody is brute forcing passwords, we need rate limiting on login",
    changed("src/auth/limiter.ts", "slidingWindow(5, '1m')"),
    "Five attempts a minute for each address, counted in Redis.",
  ),
  postgresDown: session(
    "Integration tests cannot reach the database",
    "integration tests fail in CI but pass here",
    failed(
      "npm run test:integration",
      "Error: connect ECONNREFUSED 127.0.0.1:5432\n    at TCPConnectWrap.afterConnect (node:net:1555:16)",
    ),
    changed("docker-compose.yml", "healthcheck: { test: pg_isready }"),
    "The tests started before Postgres was ready.",
  ),
  mapCrash: session(
    "Order history crashes",
    "white screen on the order history page",
    failed(
      "npm test orders",
      "TypeError: Cannot read properties of undefined (reading 'map')\n    at OrderList (src/OrderList.tsx:42:17)",
    ),
    changed("src/OrderList.tsx", "(orders ?? []).map(row)"),
    "The list rendered before the response came.",
  ),
  leak: session(
    "Worker grows until it is killed",
    "the image worker uses more and more RAM overnight",
    failed("node worker.js", "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"),
    "This is a memory leak: each job adds a listener that is never removed.",
    changed("src/worker/resize.ts", "emitter.once('done', finish)"),
  ),
  flaky: session(
    "Checkout test fails now and then",
    "the checkout test is flaky, about one run in ten",
    failed("npx playwright test", "TimeoutError: locator.click: Timeout 30000ms exceeded."),
    "A race with the cookie banner. The test now waits for it.",
  ),
  slowOrders: session(
    "Orders endpoint takes four seconds",
    "listing orders is really slow for big customers",
    bash("psql -c 'explain analyze select 1'", "Seq Scan on orders (cost=0.00..48211.00)"),
    "The query needs a composite index on customer and date.",
    changed("migrations/0042_orders_index.sql", "CREATE INDEX CONCURRENTLY"),
  ),
  deadlock: session(
    "Stock updates hang",
    "two purchases at once sometimes hang",
    failed(
      "npm run load",
      "ERROR: deadlock detected\nDETAIL: Process 8121 waits for ShareLock on transaction 99120; blocked by process 8133.",
    ),
    "Each took its row lock in a different order. They now lock by product id.",
  ),
  migration: session(
    "Undo the address migration",
    "the migration that split the address column lost flat numbers, revert it",
    changed("migrations/0039_address.down.sql", "ALTER TABLE customers ADD address text"),
    "I wrote a rollback that restores the column from the audit table.",
  ),
  rounding: session(
    "Totals are off by a cent",
    "the invoice and the cart disagree by one cent",
    "Floating point rounding on each line. Prices are now integers.",
    changed("src/cart/total.ts", "const cents = Math.round(price * 100)"),
  ),
  webhook: session(
    "Customers charged twice",
    "stripe sends the same webhook again and we create a duplicate order",
    changed("src/pay/webhook.ts", "if (await seen(event.id)) return"),
    "The handler is idempotent now.",
  ),
  signature: session(
    "Payment events are rejected",
    "payments stay pending since the body parser change",
    failed(
      "stripe trigger charge.succeeded",
      "StripeSignatureVerificationError: No signatures found matching the expected signature for payload",
    ),
    "The webhook route needs the raw body.",
  ),
  darkMode: session(
    "Add a dark theme",
    "add dark mode that follows the system setting, with a toggle",
    changed("src/theme/ThemeProvider.tsx", "matchMedia('(prefers-color-scheme: dark)')"),
    "The choice is saved, and there is no flash on load.",
  ),
  debounce: session(
    "Search box fires on every key",
    "we send a request for each keystroke in the search box",
    changed("src/hooks/useDebounce.ts", "export function useDebounce(value, ms) {}"),
    "Requests are debounced by 250 ms.",
  ),
  renderLoop: session(
    "Profile page freezes",
    "the profile page locks up the tab",
    failed(
      "npm test profile",
      "Warning: Maximum update depth exceeded. This can happen when a component calls setState inside useEffect",
    ),
    "An infinite loop: the effect depended on an object made on each render.",
  ),
  imageSize: session(
    "Shrink the container",
    "our docker image is 1.8 GB, make it smaller",
    changed("Dockerfile", "FROM node:20-slim AS build"),
    "With a multi-stage build its size is 210 MB.",
  ),
  makeTarget: session(
    "One command to seed data",
    "I want a single command that resets and seeds my local data",
    changed("Makefile", "seed:\n\tnode scripts/seed.js"),
    "Run make seed.",
  ),
  crashLoop: session(
    "Pods keep restarting",
    "the kubernetes pods restart every minute on staging",
    bash("kubectl get pods", "shop-7d9f 0/1 CrashLoopBackOff 12"),
    "The liveness probe fired before the server was listening.",
  ),
  upload: session(
    "Large uploads fail",
    "photos over a megabyte cannot be uploaded",
    bash("curl -F f=@big.jpg localhost/upload", "<h1>413 Request Entity Too Large</h1>"),
    changed("deploy/nginx.conf", "client_max_body_size 20m;"),
    "The proxy had the default limit.",
  ),
  cors: session(
    "Storefront cannot call the API",
    "browser says: Access to fetch at 'https://api.example.com/cart' from origin 'https://shop.example.com' has been blocked by CORS policy",
    changed("src/server/cors.ts", "origin: [STOREFRONT]"),
    "The preflight request was not answered.",
  ),
  certificate: session(
    "Staging shows a warning",
    "the https certificate on staging expired last night",
    bash("certbot renew", "Congratulations, all renewals succeeded"),
    "Renewed, and the timer is enabled again.",
  ),
  timezone: session(
    "Daily report is a day off",
    "customers in Sydney see yesterday's date on the daily report",
    changed("src/report/daily.ts", "startOfDay(now, shop.zone)"),
    "Days were cut in UTC. They now follow the shop's timezone, daylight saving included.",
  ),
  csvExport: session(
    "Download orders as a spreadsheet",
    "accounting wants to export orders to csv, and umlauts must survive in Excel",
    changed("src/export/orders.ts", "write(BOM)"),
    "The file starts with a byte order mark.",
  ),
  rebase: session(
    "Recover lost commits",
    "I force pushed after a rebase and my commits are gone",
    bash("git reflog", "9fe1 HEAD@{4}: commit: Add coupons"),
    "They were in the reflog. The branch is restored.",
  ),
  pythonImport: session(
    "Forecast script will not run",
    "the forecast script broke on the new laptop",
    failed(
      "python forecast.py",
      "Traceback (most recent call last):\n  File \"/home/kim/forecast.py\", line 3, in <module>\nModuleNotFoundError: No module named 'pandas'",
    ),
    "The virtual environment was not active.",
  ),
  borrow: session(
    "Thumbnailer does not compile",
    "help with this rust error in the thumbnailer",
    failed(
      "cargo build",
      "error[E0502]: cannot borrow `queue` as mutable because it is also borrowed as immutable\n --> src/main.rs:57:9",
    ),
    "Collect the ids first, then change the queue.",
  ),
  elastic: session(
    "Synonyms in product search",
    "searching for sofa should find couch, we use elasticsearch",
    changed("search/synonyms.txt", "sofa, couch"),
    "The analyzer reads the synonyms at query time.",
  ),
  accessible: session(
    "Audit the forms",
    "check the accessibility of the checkout form with a screen reader in mind",
    changed("src/cart/Form.tsx", "aria-describedby={errorId}"),
    "Every field has a label, and errors are announced.",
  ),
  zhPool: session("接口偶尔超时", "高峰期数据库连接超时，帮我查一下原因", "连接池太小，已从 10 调到 50。"),
  zhCache: session("商品价格不更新", "改了价格以后页面还是旧的，是不是缓存没有失效", "更新商品时现在会清除缓存。"),
  jaAuth: session(
    "ログインできない",
    "パスワード変更後に認証エラーになります",
    "古いセッションが残っていました。変更時に破棄します。",
  ),
  jaGarbled: session("請求書のPDF", "請求書のPDFで日本語が文字化けする", "フォントを埋め込みました。"),
  koPayment: session("카드 승인 실패", "모바일에서 결제 오류가 나요", "리디렉션 주소가 잘못되어 있었습니다."),
};
