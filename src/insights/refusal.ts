const REFUSAL = new RegExp(
  [
    "\\buser (has )?(rejected|denied|declined|did not allow|doesn't want to|specified a rule)",
    "\\b(rejected|denied|declined|blocked) by (the )?(user|policy)",
    "^(exec command|patch) rejected",
    "^Permission (to use|for this) ",
    "^\\w+ requested permissions to ",
    "^This command requires approval",
    "^PreToolUse:\\S+ hook",
  ].join("|"),
  "i",
);

/** Whether the text of a failed call says that a person, a rule or a hook kept it from starting. */
export function isRefusal(text: string): boolean {
  return REFUSAL.test(text.slice(0, 300).replace(/^<tool_use_error>|^Error: /, ""));
}
