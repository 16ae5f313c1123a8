import { reasonOf, UserError } from "../../model/user-error.ts";

/** Only a problem fails the check. `message` is a sentence, or a short phrase about the file if `path` is set. */
export type Finding = Readonly<{ level: "problem" | "warning"; path: string | null; message: string }>;

export const problem = (message: string, path: string | null = null): Finding => ({ level: "problem", path, message });
export const warning = (message: string, path: string | null = null): Finding => ({ level: "warning", path, message });

export const countProblems = (findings: readonly Finding[]) =>
  findings.filter(({ level }) => level === "problem").length;

/** Our own messages name their file already. */
export function problemFrom(error: unknown, path: string): Finding {
  return error instanceof UserError ? problem(error.message) : problem(reasonOf(error), path);
}

/** Returns the findings of a check of `path`, or the error that stopped the check. */
export function findingsOf(path: string, check: () => readonly Finding[]): readonly Finding[] {
  try {
    return check();
  } catch (error) {
    return [problemFrom(error, path)];
  }
}

export function distinctFindings(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [`${finding.path}\n${finding.message}`, finding])).values()];
}
