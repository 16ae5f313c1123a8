/** A failure that the caller or the user can fix, such as a bad filter or a full disk. The message says how. */
export class HistoryError extends Error {
  override readonly name = "HistoryError";
}
