/** Each script hands the words typed so far to `ah --complete`, and offers what comes back. See `reply.ts`. */
import { basename } from "node:path";
import type { Host } from "../../config/host.ts";
import { UserError } from "../../model/user-error.ts";
import { SHELLS, type Shell } from "../declarations.ts";

// COMP_WORDS is cut at every = and :, so the line is passed whole. Bash 3.2 has neither mapfile nor compopt.
const BASH = `# Completion for ah in bash.
_ah() {
  local kind line
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(command ah --complete bash "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    list) compopt -o nospace; compopt -o nosort ;;
    *) compopt -o nosort ;;
  esac 2>/dev/null
  return 0
}
complete -F _ah ah
`;

const ZSH = `#compdef ah
# Completion for ah in zsh.
_ah() {
  local -a lines offers expl
  lines=("\${(@f)$(command ah --complete zsh "\${(@Q)words[2,CURRENT-1]}" "$QIPREFIX$PREFIX" 2>/dev/null </dev/null)}")
  offers=("\${(@)lines[3,-1]}")
  [[ -n $lines[2] ]] && compset -P "\${(b)lines[2]}"
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    list) _describe -V value offers -q -S , ;;
    words) _describe -V value offers ;;
    *) return 1 ;;
  esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _ah "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _ah ah
fi
`;

const FISH = `# Completion for ah in fish.
function __ah_complete
    set -l earlier (commandline -opc)
    set -e earlier[1]
    set -l word (commandline -ct)
    set -l lines (command ah --complete fish $earlier "$word" 2>/dev/null </dev/null)
    set -l path (string sub -s (math 1 + (string length -- "$lines[2]")) -- "$word")
    set -l offers $lines[3..-1]
    switch "$lines[1]"
        case files
            set offers "$lines[2]"(complete -C "__ah_any_file $path")
        case folders
            set offers "$lines[2]"(complete -C "__ah_any_file $path" | string match -r '.*/$')
    end
    string join -- \\n $offers
end
complete -c ah -e
complete -c ah -f -k -a '(__ah_complete)'
`;

const SCRIPTS: Readonly<Record<Shell, string>> = { bash: BASH, zsh: ZSH, fish: FISH };

export function resolveShell(name: string, command = "completion"): Shell {
  const shell = SHELLS.find((each) => each === name.toLowerCase());
  if (shell) return shell;
  const fault =
    name === "" ? "No shell is named" : `There is no ${command === "init" ? "widget" : command} for '${name}'`;
  throw new UserError(`${fault}. Give one of ${SHELLS.join(", ")}, as in: ah ${command} zsh`);
}

export function getCompletionScript(shell: string | undefined, { env }: Host): string {
  return SCRIPTS[resolveShell(shell ?? basename(env.SHELL ?? ""))];
}
