export const split = (text) => text.trim().split(/\s+/);
export const GLUE = split(`the to a and is in of that it for this with not on we be so as are but when if now from by
  should can will all then only also which there no an at was has have does because before after into each still
  need use one first same new already instead more any both just here what why how where without again never`);
export const VERBS = split(`get set add fix update create run check read write load parse build remove handle find test
  render fetch send validate make use move change refactor implement start stop open close save delete merge resolve
  format convert apply register init reset retry compute encode decode filter sort map emit connect deploy migrate
  install import export serialize normalize schedule cancel flush verify debug review rename replace extract wrap
  mount subscribe publish upload download compile lint rebase revert investigate explain optimize simplify document`);
export const NOUNS =
  split(`error file test user data config value type request response function name path result code id
  state server client message session token key list index query cache event handler module service component table
  route model schema field option context string item line database api auth build version package method class
  status log input output header body url timeout connection worker pool queue job task buffer stream socket port
  migration column row transaction lock thread memory leak payload callback promise hook prop store reducer action
  view page layout button form modal dialog theme style color font icon image video upload account profile password
  email login logout permission role admin tenant team project workspace repository branch commit diff patch release
  pipeline container cluster node pod deployment secret certificate proxy gateway middleware controller adapter
  provider factory registry plugin parser lexer compiler bundle chunk asset manifest dependency fixture mock snapshot
  assertion coverage benchmark metric trace span alert dashboard report invoice payment order cart product price
  customer subscription webhook notification template locale translation timezone date duration interval cursor
  offset limit batch shard replica backup bucket object blob hash signature cookie scope claim policy rule flag
  feature experiment variant dataset tensor gradient checkpoint embedding vector matrix layer optimizer sample label
  graph edge tree parent child sibling root leaf depth width height size count total average threshold budget quota
  latency throughput deadline backoff failure exception warning regression deadlock race overflow boundary encoding
  authentication authorization configuration initialization pagination validation serialization documentation
  OAuth Redis Postgres Docker Kubernetes React TypeScript Python Rust GraphQL SQLite Terraform Stripe Kafka JWT CORS`);
export const ADJECTIVES =
  split(`new current empty missing invalid default local remote failing existing old next last main
  stale pending active optional required async slow flaky broken unused duplicate expired internal public private
  shared global nested temporary unexpected deprecated concurrent recursive immutable readonly partial strict lazy`);
export const SYLLABLES =
  split(`ba be bi bo ca co cu da de di do fa fe fi ga ge go ha he in ka ke la le li lo lu ma me mi mo
  na ne ni no or pa pe pi po ra re ri ro ru sa se si so ta te ti to un va ve vi wa ant ent ion ter ble str pro con ex al`);
export const CJK =
  split(`認証 エラー を 修正 して ください テスト が 失敗 します 設定 ファイル の 確認 データベース 接続 実装 追加
  ユーザー 画面 表示 変更 処理 問題 原因 数据库 连接 错误 请 修复 这个 测试 配置 文件 用户 登录 接口 返回 缓存 性能 优化
  部署 服务 日志 需要 检查 代码 函数 로그인 오류 수정 테스트 설정`);
export const capitalize = (word) => word[0].toUpperCase() + word.slice(1);
