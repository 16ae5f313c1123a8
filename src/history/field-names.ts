import type { Options } from "../command/options.ts";

export const SESSION_FIELDS = {
  agent: "The agent that wrote it",
  project: "The name of its folder",
  project_raw: "The agent's own name for the project",
  modified_at: "The time of its last message",
  created_at: "The time it began",
  title: "Its given name, else the heading of its plan or the first informative prompt",
  first_prompt: "The first thing you typed",
  last_prompt: "The last thing you typed",
  prompts: "All your prompts, as a list",
  responses: "The agent's replies, as a list",
  messages: "Prompts and replies in order, as a list of {role, text}",
  transcript: "The start of the conversation, as text",
  matched: "The first passage that matches the query",
  path: "Its file, or FILE/ID inside a file of many",
  cwd: "The folder that it resumes in",
  id: "The agent's id for it",
  resume_cmd: "The shell command that resumes it",
  turns: "The number of prompts",
  size: "The size of its source in bytes",
  state: "working, input, approval, idle, done, stopped or unknown, as in ah status",
  running: "Whether it is open in its agent now; null if a sandbox hides that",
  pid: "The process that has it open",
  out_of_quota: "Whether its last turn ended because the plan's quota or its credit was used up",
  quota_resets_at: "When that limit ends, if its agent said so",
  archived: "Whether the agent has archived it",
  kept: "Whether only the copy in the vault is left",
  pinned: "Whether you pinned it",
  hidden: "Whether you hid it from the browser and from agents",
  tags: "The tags that you gave it, as a list",
  parent_id: "For a subagent, the session that started it",
  thread_id: "The id of the first session of the work that it is part of",
  continues:
    "The id of the session that it was forked, copied, imported or handed off from, or whose plan it carries out",
  commits: "The hashes of the commits that it made, as a list",
  pull_requests: "The URLs of the pull requests that it opened, as a list",
  branch: "The git branch that it ran on",
  model: "The model that it last used",
  tool_calls: "The number of tool calls",
  tool_errors: "The number of tool calls that failed, were refused or were cancelled",
  files_edited: "The files that it changed, as a list",
  input_tokens: "Input tokens, without cached ones",
  output_tokens: "Output tokens, with reasoning",
  cache_read_tokens: "Tokens read from the cache",
  cache_write_tokens: "Tokens written to the cache",
  cost_usd: "Estimated cost, with that of its subagents unless they are listed too",
  unpriced_models: "The models that cost_usd leaves out because they have no price, as a list",
  estimated_models: "The models that cost_usd prices as another of their family, as a list",
  cost_is_lower_bound: "Whether cost_usd leaves out a model, a fee or unrecorded tokens",
  tokens_are_lower_bound: "Whether the agent recorded fewer tokens than it used",
  remote: "The remote machine that has it, if any",
} as const;
export type SessionField = keyof typeof SESSION_FIELDS;

const { agent, id, title, path, cwd } = SESSION_FIELDS;

/** What tells the session in an answer about one. */
export const IDENTITY_FIELDS = { agent, id, title, path, cwd } as const;

export const FIELD_LIMITS = {
  title_limit: { type: "count", value: "N", help: "Cut a title made from a prompt to N characters (50; 0: no limit)" },
  transcript_limit: { type: "count", value: "N", help: "Cut the transcript field to N characters (500; 0: no limit)" },
} as const satisfies Options;
