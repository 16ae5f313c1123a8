/** The escape sequences that ring a terminal's bell or raise its desktop notification. */

import type { BrowserSettings } from "../../config/browser-settings.ts";
import type { Host } from "../../config/host.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import { isInsideTmux } from "../../system/tmux.ts";

export type Notification = Readonly<{ method: BrowserSettings["notify"]; title: string; body: string }>;

const BELL = "\x07";
const MAX_LENGTH = 120;

/** Each has a fixed start, since some terminals read an OSC 9 that begins with a number as a command. */
const FORMATS = {
  osc9: (title: string, body: string) => `\x1b]9;ah: ${title}: ${body}${BELL}`,
  osc777: (title: string, body: string) =>
    `\x1b]777;notify;${`ah: ${title}`.replaceAll(";", ",")};${body.replaceAll(";", ",")}${BELL}`,
  osc99: (title: string, body: string) => `\x1b]99;;ah: ${title}: ${body}\x1b\\`,
};

function detectFormat({ env }: Host): keyof typeof FORMATS {
  if (env.KITTY_WINDOW_ID || env.TERM === "xterm-kitty") return "osc99";
  return env.VTE_VERSION || env.KONSOLE_VERSION || /^(foot|rxvt)/.test(env.TERM ?? "") ? "osc777" : "osc9";
}

export function formatNotification({ method, title, body }: Notification, host: Host): string {
  if (method === "off") return "";
  if (method === "bell") return BELL;
  const clean = (text: string) => shorten(sanitizeLine(text), MAX_LENGTH);
  const sequence = FORMATS[method === "desktop" ? detectFormat(host) : method](clean(title), clean(body));
  // tmux drops the sequence unless `allow-passthrough` is set, so the bell goes with it and marks the window.
  return isInsideTmux(host) ? `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\${BELL}` : sequence;
}
