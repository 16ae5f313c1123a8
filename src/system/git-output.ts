/** Parses what git prints. */

export type Commit = Readonly<{
  hash: string;
  /** The first parent. */
  parent: string | null;
  author: string;
  /** An amend or a rebase keeps this time and updates `committedAt`. */
  authoredAt: number;
  committedAt: number;
  subject: string;
  /** Such as `Co-authored-by: NAME`, each on one line. */
  trailers: readonly string[];
}>;

/** Paths start at the top of the repository. `oldPath` differs for a renamed file. */
export type GitChangedFile = Readonly<{ path: string; oldPath: string }>;

/** A commit that changed a file, with the name that the file had then. */
export type Revision = Readonly<{ commit: Commit; path: string }>;

/** The format that `parseRevisions` parses. It must be used with `-z`. */
export const LOG_FORMAT = "--format=%x00%H%n%P%n%an%n%at%n%ct%n%s%n%(trailers:only,unfold)";

/** Each commit of a log, with the names that follow it. */
export function parseRevisions(log: string): Revision[] {
  return log
    .slice(1)
    .split("\0\0")
    .filter(Boolean)
    .map((record) => {
      const [head = "", name = ""] = record.split("\0");
      const [hash = "", parents = "", author = "", authored, committed, subject = "", ...rest] = head.split("\n");
      const times = { authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000 };
      const parent = parents.split(" ")[0] || null;
      const commit = { hash, parent, author, ...times, subject, trailers: rest.filter(Boolean) };
      return { commit, path: name.slice(1) };
    });
}

export function parseChangedFiles(statuses: string): GitChangedFile[] {
  const matches = statuses.matchAll(/(?:R\d+\0([^\0]+)|[A-Z]\d*)\0([^\0]+)\0/g);
  return Array.from(matches, ([, oldPath, path = ""]) => ({ path, oldPath: oldPath ?? path }));
}

export function unquoteName(name: string): string {
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
      const control = "abtnvfr".indexOf(code);
      if (code.length === 3) return String.fromCharCode(Number.parseInt(code, 8));
      return control < 0 ? code : String.fromCharCode(7 + control);
    });
  return Buffer.from(bytes, "latin1").toString();
}
