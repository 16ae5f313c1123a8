import { basename } from "node:path";
import { isatty } from "node:tty";
import { type AnyValues, pickValues } from "../command/options.ts";
import type { Host } from "../config/host.ts";
import { loadContext } from "../config/load-settings.ts";
import { SERVE } from "../features/remote/wire.ts";
import { addRemoteSupport } from "../features/remote/with-remotes.ts";
import { find } from "../features/sessions/find.ts";
import { log } from "../features/sessions/log.ts";
import { status } from "../features/status/status.ts";
import { addTracing } from "../features/why/with-tracing.ts";
import { listRequestedRemotes } from "../history/remote-names.ts";
import { mcp } from "../mcp/declaration.ts";
import { asText, asTexts } from "../model/json.ts";
import { findNearestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { COMMANDS } from "../registry/commands.ts";
import { buildQueryFromArgs } from "../search/query.ts";
import { ESCAPED, unescapeWords } from "../system/ssh.ts";
import { detectAudience } from "./audience.ts";
import { getCompletionScript, resolveShell } from "./completion/scripts.ts";
import { completion, hook, init, isCommand, man } from "./declarations.ts";
import { type StartOptions, withExitStatus } from "./entry.ts";
import { PREVIEW_FLAG } from "./flags.ts";
import { renderHelp } from "./help.ts";
import { findCommand, parseLine } from "./parse.ts";
import { runCommand, runStandalone } from "./run-command.ts";
import { warn, writeOut } from "./streams.ts";
import { UsageError } from "./values.ts";

async function openBrowser(values: AnyValues, host: Host): Promise<number> {
  const { browse, browseDemo } = await import("../browser/browse.ts");
  const liveOnly = values.watch === true;
  const query = liveOnly
    ? (await import("./watch-board.ts")).prepareBoard(values, host)
    : buildQueryFromArgs(asTexts(values.words));
  const shown = values.no_color ? { ...host, env: { ...host.env, NO_COLOR: "1" } } : host;
  if (values.demo) return browseDemo(await loadContext(shown), query);
  const context = { ...(await loadContext(shown)), audience: detectAudience(values, host) };
  return browse(context, query, listRequestedRemotes(values, context.settings), {
    liveOnly,
    prints: values.print === true,
  });
}

async function print(output: string): Promise<number> {
  await writeOut(output);
  return 0;
}

async function dispatch(args: readonly string[], { host, version, onRun }: StartOptions): Promise<number> {
  if (args[0] === ESCAPED) return dispatch(unescapeWords(args.slice(1)), { host, version, onRun });
  if (args[0] === SERVE) {
    onRun("remote");
    return (await import("./serve-remote.ts")).serveRemote(host, version);
  }
  if (args[0] === "--complete") {
    onRun(args[0]);
    return print(await (await import("./completion/reply.ts")).buildCompletionReply(args.slice(1), host));
  }
  if (args[0] === PREVIEW_FLAG)
    return (await import("./interactive/selector.ts")).printPreview(args.slice(1), await loadContext(host));
  const isHook = args.includes(hook.name) && findCommand(args)?.command === hook;
  const asked = args.find((arg) => ["--help", "-h", "--version", "-V"].includes(arg));
  // A person gets help. An agent comes here only with flags before the name, and would take a usage error as a veto.
  if (isHook && !asked && !isatty(0)) return 0;
  const { command, values, ignoredOptions } = parseLine(isHook ? [hook.name, asked ?? "--help"] : args);
  const runs = !values.help && !values.version;
  const [refused] = ignoredOptions;
  if (runs && refused && command?.changes)
    throw new UsageError(`ah ${command.name} does not take ${refused}. See ah ${command.name} --help.`);
  if (runs && command === mcp) {
    onRun(mcp.name);
    const own = pickValues(values, mcp.options);
    return (await import("../mcp/serve.ts")).serveMcp(own, await loadContext(host), { version, log: warn });
  }
  for (const spelling of ignoredOptions) warn(`${spelling} has no effect on ah ${command?.name}.`);
  if (values.help) return print(`${renderHelp(command, values.filters === true).join("\n")}\n`);
  if (values.version) return print(`ah ${version}\n`);
  if (command === man) return print((await import("./man.ts")).renderManPage(asText(values.command), version));
  // A shell may run these at every start.
  if (command === init || command === completion) onRun(command.name);
  if (command === init) {
    const shell = resolveShell(asText(values.shell) ?? basename(host.env.SHELL ?? ""), init.name);
    return print((await import("./shell-widgets.ts")).getWidgetScript(shell, asText(values.key)));
  }
  if (command && !isCommand(command)) return print(getCompletionScript(asText(values.shell), host));
  const browses = command
    ? command.name === status.name && values.watch === true
    : values.print || (isatty(1) && host.env.TERM !== "dumb");
  if (command || browses) onRun(command && !browses ? command.name : "browser");
  if (browses) return openBrowser(values, host);
  if (command?.runAlone) return runStandalone(command, command.runAlone, values, host);
  if (command && values.interactive && !values.list_fields)
    return (await import("./interactive/run.ts")).runInteractive(command, values, await loadContext(host));
  if (command) return runCommand(command, values, await loadContext(host));
  const context = values.demo
    ? (await import("../browser/demo.ts")).openDemo(host, Date.now()).context
    : await loadContext(host);
  if (!values.words) return runCommand(addRemoteSupport(log), { ...values, all: true }, context);
  const names = COMMANDS.map(({ name }) => name);
  const nearest = findNearestName(asTexts(values.words)[0] ?? "", names);
  // A mistyped command must fail, not find the rest of its words.
  const query = { ...values, all: true, ...(nearest && { exact: true }) };
  return runCommand(addTracing(addRemoteSupport(find)), query, context).catch((error) => {
    if (!(error instanceof UserError && nearest)) throw error;
    throw new UserError(`${error.message} Did you mean the command ${nearest}?`);
  });
}

export function main(args: readonly string[], start: StartOptions): Promise<void> {
  return withExitStatus(args, () => dispatch(args, start));
}
