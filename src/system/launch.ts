/** A program to start. In `env`, null unsets a variable. */
export type Launch = Readonly<{
  program: string;
  args: readonly string[];
  cwd: string | null;
  env: Readonly<Record<string, string | null>>;
}>;

/** Characters that would act on a terminal, break the line or reorder it, so they are never printed as they are. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** A backslash goes outside the quotes too, since fish reads it as an escape inside them. */
export function quotePosix(word: string): string {
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

function toOctalEscapes(text: string): string {
  return Array.from(Buffer.from(text), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** Has `printf` build the whole command. For one word, `$(…)` would drop a final line feed, and dash lacks `$'…'`. */
function wrapInPrintf(command: string): string {
  // No word can hold a NUL, and a shell that drops it would name another folder.
  const format = command.replaceAll("\0", "\ufffd").replace(/['\\%!]/g, toOctalEscapes);
  return `eval "$(printf '${format.replace(UNPRINTABLE, toOctalEscapes)}')"`;
}

function formatPosixCommand({ program, args, cwd, env }: Launch): string {
  const variables = Object.entries(env);
  const unset = variables.flatMap(([name, value]) => (value === null ? ["-u", name] : []));
  const command = [
    // Quotes do not stop `cd` from reading a word as an option.
    ...(cwd === null ? [] : ["cd", quotePosix(/^[-+]/.test(cwd) ? `./${cwd}` : cwd), "&&"]),
    ...variables.flatMap(([name, value]) => (value === null ? [] : `${name}=${quotePosix(value)}`)),
    ...(unset.length > 0 ? ["env", ...unset] : []),
    ...[program, ...args].map(quotePosix),
  ].join(" ");
  return command.search(UNPRINTABLE) < 0 ? command : wrapInPrintf(command);
}

/** PowerShell treats typographic quotes as plain ones. */
function quotePowerShell(word: string): string {
  const quoted = `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
  const spelled = quoted.replace(UNPRINTABLE, (character) => `' + [char]${character.charCodeAt(0)} + '`);
  return spelled === quoted ? quoted : `(${spelled})`;
}

function formatPowerShellCommand({ program, args, cwd, env }: Launch): string {
  return [
    ...(cwd === null ? [] : [`Set-Location -LiteralPath ${quotePowerShell(cwd)} -ErrorAction Stop`]),
    ...Object.entries(env).map(
      ([name, value]) => `$env:${name} = ${value === null ? "$null" : quotePowerShell(value)}`,
    ),
    `& ${[program, ...args].map(quotePowerShell).join(" ")}`,
  ].join("; ");
}

/** Formats a launch as one shell line, or a PowerShell line on Windows. The result is safe to print. */
export function formatShellCommand(launch: Launch, platform: NodeJS.Platform): string {
  return platform === "win32" ? formatPowerShellCommand(launch) : formatPosixCommand(launch);
}
