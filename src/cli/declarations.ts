/** Every command of the command line: those of the registry, and those that only describe `ah` and need no index. */
import type { Command, Declaration } from "../command/declaration.ts";
import { mcp } from "../mcp/declaration.ts";
import { GROUPS } from "../registry/commands.ts";

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** Zsh and fish leave it unbound, bash has a rarely used search on it, and it needs no Meta key. */
export const DEFAULT_WIDGET_KEY = "ctrl-]";

const SHELL = {
  type: "text",
  place: "argument",
  value: "SHELL",
  choices: SHELLS,
  help: "bash, zsh or fish. Without one, the shell in $SHELL",
} as const;

export const init: Declaration = {
  name: "init",
  summary: "Print a shell widget that opens the browser on a key",
  shortSummary: "a key in your shell",
  details: [
    "Enter in the browser then puts the resume command on the command line, without running it. Esc leaves the line as it was.",
  ],
  examples: [
    ['eval "$(ah init zsh)"', "in ~/.zshrc"],
    ['eval "$(ah init bash --key alt-a)"', "in ~/.bashrc, with another key"],
    ["ah init fish | source", "in ~/.config/fish/config.fish"],
  ],
  options: {
    shell: SHELL,
    key: { type: "text", value: "KEY", help: `The key, such as ctrl-o, alt-a or 'ctrl-x a' (${DEFAULT_WIDGET_KEY})` },
  },
  formats: [],
};

export const completion: Declaration = {
  name: "completion",
  summary: "Print a shell's Tab completion script",
  shortSummary: "Tab completion",
  details: [
    "Commands, options and their values complete, session ids included. The script asks ah each time, so it stays current after an upgrade.",
    "For zsh, .zshrc also needs: fpath=(~/.zfunc $fpath); autoload -Uz compinit && compinit",
  ],
  examples: [
    ["ah completion bash > ~/.local/share/bash-completion/completions/ah", "install for bash"],
    ["ah completion zsh > ~/.zfunc/_ah", "install for zsh"],
    ["ah completion fish > ~/.config/fish/completions/ah.fish", "install for fish"],
    ['eval "$(ah completion bash)"', "for this shell only"],
  ],
  options: { shell: SHELL },
  formats: [],
};

export const man: Declaration = {
  name: "man",
  summary: "Print the manual page, as roff",
  shortSummary: "the manual page",
  examples: [
    ["ah man | man -l -", "read it"],
    ["ah man > ~/.local/share/man/man1/ah.1", "install it"],
    ["ah man log > ~/.local/share/man/man1/ah-log.1", "install the page of one command"],
  ],
  options: { command: { type: "text", place: "argument", value: "COMMAND", help: "Print only this command's page" } },
  formats: [],
};

/** main.ts runs it, from a bundle of its own. */
export const hook: Declaration = {
  name: "hook",
  summary: "Answer an agent's hook event, given as JSON on standard input",
  shortSummary: "answer an agent's hook",
  details: [
    "At SessionStart it gives the agent the top lessons and a short, masked record of this repository's other sessions; at SubagentStart, the lessons alone. At PreToolUse it warns of a matching lesson, or of a command that failed before. At Stop and SessionEnd it updates the index and the vault, and proposes lessons, in the background.",
    "On any error it prints nothing and exits 0, within three seconds. --debug says why.",
    "To search for the word, run: ah -- hook",
  ],
  examples: [[`echo '{"hook_event_name":"SessionStart"}' | ah hook`, "what an agent that starts here is told"]],
  options: {},
  formats: [],
};

export const ALL_GROUPS: Readonly<Record<string, readonly Declaration[]>> = {
  ...GROUPS,
  Lessons: [...(GROUPS.Lessons ?? []), hook],
  "Set up": [...(GROUPS["Set up"] ?? []), mcp, init, completion, man],
};

export const DECLARATIONS: readonly Declaration[] = Object.values(ALL_GROUPS).flat();

export function findDeclaration(name: string): Declaration | undefined {
  return DECLARATIONS.find((each) => each.name === name || each.aliases?.includes(name));
}

export function isCommand(declaration: Declaration): declaration is Command {
  return "run" in declaration;
}
