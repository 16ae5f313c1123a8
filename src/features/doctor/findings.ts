import { describeError, UserError } from "../../model/user-error.ts";

/** Only a problem fails the check. `message` is a sentence, or a short phrase about the file if `path` is set. */
export type DoctorFinding = Readonly<{ level: "problem" | "warning"; path: string | null; message: string }>;

export function createProblem(message: string, path: string | null = null): DoctorFinding {
  return { level: "problem", path, message };
}

export function createWarning(message: string, path: string | null = null): DoctorFinding {
  return { level: "warning", path, message };
}

export const countProblems = (findings: readonly DoctorFinding[]) =>
  findings.filter(({ level }) => level === "problem").length;

/** Our own messages name their file already. */
export function toProblem(error: unknown, path: string): DoctorFinding {
  return error instanceof UserError ? createProblem(error.message) : createProblem(describeError(error), path);
}

/** Returns the findings of a check of `path`, or the error that stopped the check. */
export function runCheck(path: string, check: () => readonly DoctorFinding[]): readonly DoctorFinding[] {
  try {
    return check();
  } catch (error) {
    return [toProblem(error, path)];
  }
}

export function dedupeFindings(findings: readonly DoctorFinding[]): DoctorFinding[] {
  return [...new Map(findings.map((finding) => [`${finding.path}\n${finding.message}`, finding])).values()];
}
