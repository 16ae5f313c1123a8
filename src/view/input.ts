/** A key, paste or mouse event. Positions count from 0 at the top left. */
export type Input =
  /**
   * `enter`, `tab`, `escape`, `backspace`, `delete`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`,
   * `pagedown`, `f1` or a letter, after `ctrl+`, `alt+` and `shift+` in that order: `ctrl+j`, `shift+tab`.
   */
  | Readonly<{ type: "key"; name: string }>
  /** One printable code point, the space included. */
  | Readonly<{ type: "text"; text: string }>
  | Readonly<{ type: "paste"; text: string }>
  | Readonly<{ type: "mouse"; action: "click" | "wheel-up" | "wheel-down"; x: number; y: number }>;

export type Size = Readonly<{ columns: number; rows: number }>;
export type Point = Readonly<{ x: number; y: number }>;
