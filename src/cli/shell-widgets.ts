/** The scripts of `ah init`. Each binds a key that runs `ah --print`, and puts what that prints on the command line. */
import { UserError } from "../model/user-error.ts";
import { DEFAULT_WIDGET_KEY, type Shell } from "./declarations.ts";

/** Ctrl-C and Ctrl-Z never reach the shell's editor, and the others are Tab and Enter. */
const RESERVED = /^ctrl-[cijmz]$/;

function toBytes(key: string, isFirst: boolean): number[] | undefined {
  const [, modifier, character] = /^(?:(ctrl|alt)-)?([a-z\]])$/.exec(key) ?? [];
  if (!character || RESERVED.test(key) || key === "alt-]" || (isFirst && !modifier)) return undefined;
  const code = character.charCodeAt(0);
  return modifier === "ctrl" ? [code & 0x1f] : modifier === "alt" ? [0x1b, code] : [code];
}

/** All three shells read `\xNN`, so nothing that the user typed becomes part of the script. */
function toEscapes(typed: string): string {
  const keys = typed.toLowerCase().trim().split(/\s+/);
  const bytes = keys.flatMap((key, place) => {
    const own = toBytes(key, place === 0);
    if (own) return own;
    const fault = RESERVED.test(key) ? `The terminal needs ${key}` : `'${typed}' is not a key that ah init can bind`;
    throw new UserError(`${fault}. Give one such as ctrl-o, alt-a or 'ctrl-x a'.`);
  });
  return bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
}

const SCRIPTS: Readonly<Record<Shell, (key: string) => string>> = {
  bash: (key) => `# The widget of ah for bash.
__ah_widget() {
  local picked
  picked=$(command ah --print </dev/tty) || picked=
  # The browser turns bracketed paste off as it leaves.
  if [[ $(bind -v) == *'enable-bracketed-paste on'* ]]; then printf '\\e[?2004h' >/dev/tty; fi
  [[ -n $picked ]] || return 0
  READLINE_LINE=$picked
  # Bash 4 counts bytes and bash 5 characters, and both stop at the end of the line.
  READLINE_POINT=1000000
}
if ((BASH_VERSINFO[0] < 4)); then
  echo 'ah init: the widget needs bash 4 or later.' >&2
elif [[ $- == *i* ]]; then
  bind -m emacs -x '"${key}": __ah_widget'
  bind -m vi-insert -x '"${key}": __ah_widget'
  bind -m vi-command -x '"${key}": __ah_widget'
fi
`,
  zsh: (key) => `# The widget of ah for zsh.
ah-widget() {
  emulate -L zsh
  local picked
  if picked=$(command ah --print </dev/tty) && [[ -n $picked ]]; then
    BUFFER=$picked
    CURSOR=$#BUFFER
  fi
  # The browser turns bracketed paste off as it leaves.
  print -rn -- "\${zle_bracketed_paste[1]}" >/dev/tty
  zle reset-prompt
}
zle -N ah-widget
bindkey -M emacs '${key}' ah-widget
bindkey -M viins '${key}' ah-widget
bindkey -M vicmd '${key}' ah-widget
`,
  fish: (key) => `# The widget of ah for fish.
function __ah_widget
    set -l picked (command ah --print </dev/tty)
    and test -n "$picked"
    and commandline --replace -- "$picked"
    # The browser turns bracketed paste off as it leaves.
    printf '\\e[?2004h' >/dev/tty
    commandline -f repaint
end
bind ${key} __ah_widget
bind -M insert ${key} __ah_widget
`,
};

export function getWidgetScript(shell: Shell, key = DEFAULT_WIDGET_KEY): string {
  return SCRIPTS[shell](toEscapes(key));
}
