/** The keys of less, for every pane that is read. */
export const SCROLLING = {
  line: {
    keys: ["j", "down", "ctrl+n", "ctrl+j"],
    back: ["k", "up", "ctrl+p", "ctrl+k"],
    help: "next / previous line",
  },
  page: { keys: ["space", "pagedown", "ctrl+f"], back: ["b", "pageup", "ctrl+b"], help: "next / previous page" },
  half: { keys: ["d", "ctrl+d"], back: ["u", "ctrl+u"], help: "half a page down / up" },
  edge: { keys: ["G", "end"], back: ["g", "home"], help: "end / start; the end follows a live session" },
} as const;
