/** `text` is never blank and has no white space at its ends. Times rise strictly, and none is in the future. */
export type Message = Readonly<{ role: "user" | "assistant"; text: string; at: number }>;

/**
 * A session as plain text, which any model accepts. Roles alternate, from a user's message to an assistant's. The last two
 * messages name the origin. They are recognised only if the agent's reader finds nothing but text before them.
 */
export type Conversation = Readonly<{ title: string; messages: readonly Message[] }>;
