import { expect } from "vitest";

export const RESTORE = "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?25h\x1b[?7h\x1b[?1049l";

/** A script for `openPty` that runs the program, then prints its status and whether the line settings are as before. */
export const CHECKING_SHELL = `before=$(/bin/stty -g); /bin/sh -c 'echo $$ >pid; exec "$@"' sh "$@"; status=$?
[ "$before" = "$(/bin/stty -g)" ] && echo "status $status, settings kept"`;

export function expectRestored(pty) {
  expect(pty.terminal.buffer.active.type).toBe("normal");
  expect(pty.terminal.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: "none",
    wraparoundMode: true,
    synchronizedOutputMode: false,
  });
  expect(pty.output().lastIndexOf("\x1b[?25h")).toBeGreaterThan(pty.output().lastIndexOf("\x1b[?25l"));
}
