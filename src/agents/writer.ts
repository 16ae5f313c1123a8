/** How an agent takes in a new session. Its members only describe the work, and `src/features/resume/` does it. */
import type { Host } from "../config/host.ts";
import type { Conversation } from "../model/conversation.ts";
import type { Prompt } from "../model/event.ts";
import type { Session } from "../model/session.ts";

/** Where a new session goes. */
export type Destination = Readonly<{
  /** The agent's home folder. It may not exist yet. */
  root: string;
  /** The folder that the session will work in, with links resolved. Imports and the agent run there. */
  cwd: string;
  /** A new random UUID. */
  id: string;
  now: number;
  /** What the installed program prints for `--version`. */
  version: string;
  /** What it prints for the writer's `settingsArgs`. */
  settings?: string;
  /** The user's first prompt. If the arguments leave it out, nothing is written and the user is told. */
  prompt?: string;
  /** The user's further arguments for the agent, from the settings and the command line. They are added to `args`. */
  extraArgs?: readonly string[];
  host: Host;
}>;

/** Lines for the standard input of the agent's program, which stays open until the program prints the answer. */
export type ServerRequest = Readonly<{ args: readonly string[]; input: string; isAnswer(line: string): boolean }>;

/** A file's contents. Large ones come in pieces, which are read once. */
export type Contents = string | Iterable<string | Uint8Array>;

/** One new file among the agent's own, written atomically. `args` open the session. */
type NewFile = Readonly<{
  type: "file";
  path: string;
  contents: Contents;
  /** A second new file, without which the agent does not see the session. It is written last. */
  companion?: Readonly<{ path: string; contents: Contents }>;
  args: readonly string[];
  /** What to ask of the agent once the file is there. The session must also open without it. */
  finish?: ServerRequest;
}>;

/** A private temporary file called `name`, which the agent's import command reads. */
type Import = Readonly<{
  type: "import";
  name: string;
  contents: Contents;
  command(file: string): Readonly<{ args: string[]; env?: Record<string, string> }>;
  /** If the command can fail halfway: the variables that point a trial run at a new database in this folder. */
  redirect?(folder: string): Record<string, string>;
  /** Returns the new session's id, given the command's output. Throws if the import did not happen. */
  readId(output: string): string;
  args(id: string): string[];
}>;

/** A private temporary file called `name`, which the agent copies as it starts. It is removed when the agent ends. */
type StartOnFile = Readonly<{ type: "start"; name: string; contents: Contents; args(file: string): string[] }>;

export type NewSession = NewFile | Import | StartOnFile;

/** The last turn that a fork keeps. */
export type Turn = Readonly<{
  /** Counts the reader's prompts from 1, with inherited and rewound ones, and without remarks. */
  number: number;
  prompt: Prompt;
  /** The prompt after it in that count, which is the first thing left out. */
  next: Prompt | undefined;
}>;

export type Writer = Readonly<{
  /** The versions that were tried, such as `2.1.358`. One with another major or minor number gives a warning. */
  tested: readonly string[];
  /** How many tokens of history its usual models can take and still work. The default is 100,000. */
  budget?: number;
  /** The arguments that make the agent print its settings for that folder, if `write` needs them. */
  settingsArgs?(to: Destination): readonly string[] | undefined;
  /** Writes nothing itself. It may read the agent's settings, and throw an `Error` that says what is wrong. */
  write(conversation: Conversation, to: Destination): NewSession;
  /** Copies one of its own sessions to the end of a turn, in its own format. If undefined, `write` is used. */
  forkAt?(session: Session, turn: Turn, to: Destination): NewSession | undefined;
  /** For an agent that is `boundToFolder`: copies a whole session in its own format. If undefined, `write` is used. */
  copyToFolder?(session: Session, to: Destination): NewSession | undefined;
}>;
