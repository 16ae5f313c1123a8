/** `text` is never blank and has no white space at its ends. Times rise strictly, and none is in the future. */
export type Message = Readonly<{ role: "user" | "assistant"; text: string; at: number }>;

/**
 * A session as plain text, which any model accepts. Roles alternate, from a user's message to an assistant's. That last
 * message ends with the line that names the origin, which is recognised only if every message is read back as written.
 */
export type Conversation = Readonly<{ title: string; messages: readonly Message[] }>;
