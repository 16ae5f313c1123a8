import type { Host } from "../config/host.ts";
import { findProgram } from "./find-program.ts";
import type { Launch } from "./launch.ts";
import { pipeToProgram } from "./run.ts";

type ClipboardTool = Readonly<{
  program: string;
  args: readonly string[];
  fits(host: Host): unknown;
  encoding?: "utf16le";
}>;

const TOOLS: readonly ClipboardTool[] = [
  { program: "pbcopy", args: [], fits: (host) => host.platform === "darwin" },
  { program: "wl-copy", args: [], fits: (host) => host.env.WAYLAND_DISPLAY },
  { program: "xclip", args: ["-selection", "clipboard"], fits: (host) => host.env.DISPLAY },
  { program: "xsel", args: ["--clipboard", "--input"], fits: (host) => host.env.DISPLAY },
  {
    program: "clip.exe",
    args: [],
    fits: (host) => host.platform === "win32" || host.env.WSL_DISTRO_NAME,
    // clip.exe reads any other encoding in the console's code page.
    encoding: "utf16le",
  },
];

/** Whether a clipboard tool accepted the text. None is tried over SSH, where it would fill the wrong clipboard. */
export async function copyWithTool(text: string, host: Host): Promise<boolean> {
  if (host.env.SSH_CONNECTION || host.env.SSH_TTY) return false;
  for (const { program, args, fits, encoding } of TOOLS) {
    if (!fits(host) || findProgram(program, host) === undefined) continue;
    // pbcopy takes the text's encoding from the locale.
    const env: Launch["env"] = program === "pbcopy" ? { LC_ALL: "en_US.UTF-8" } : {};
    const launch = { program, args, cwd: null, env };
    if (await pipeToProgram(launch, Buffer.from(text, encoding), host)) return true;
  }
  return false;
}

/** The OSC 52 sequence, which asks the terminal to copy. The terminal never confirms it. */
export function formatOsc52(text: string): string {
  return `\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`;
}
