/** Reads and changes the lessons, which are stored in one file. */

import { join } from "node:path";
import { createScopeRules } from "../config/same-folder.ts";
import { cleanEvidence, hashWording, listWordingHashes, mergeEvidence } from "../insights/lessons/duplicates.ts";
import { screenLesson } from "../insights/lessons/screening.ts";
import { coversScope } from "../insights/lessons/serving.ts";
import type { Groups, Lesson, LessonProposal } from "../model/lesson.ts";
import { collapseWhitespace } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";
import { readForgottenKeys } from "./forgotten.ts";
import { isLesson } from "./lesson-shape.ts";

const FILE = "lessons.json";

/** A damaged file is rejected entirely, since the next write would lose any lessons that were skipped. */
function parseLessons(vault: string, value: unknown = []): Lesson[] {
  if (Array.isArray(value) && value.every(isLesson)) return value;
  const fault = Array.isArray(value)
    ? `lesson ${value.findIndex((each) => !isLesson(each)) + 1} lacks a field or has a wrong one`
    : "it is not a list";
  throw new UserError(`${join(vault, FILE)} is damaged: ${fault}. Fix it or remove it.`);
}

/** Returns lessons in every state, oldest first. Those sent to an agent must pass `selectLessonsToServe` or `mayServe`. */
export const readLessons = (vault: string): Lesson[] => parseLessons(vault, readVaultFile(vault, FILE));

/** If `change` throws, nothing is written. */
export function changeLessons(vault: string, change: (lessons: Lesson[]) => readonly Lesson[]): Promise<void> {
  return changeVaultFile(vault, FILE, (value) => change(parseLessons(vault, value)));
}

export function createLessonId(taken: (id: string) => boolean): string {
  const id = (2 ** 32 + Math.floor(Math.random() * 2 ** 32)).toString(16).slice(1);
  return taken(id) ? createLessonId(taken) : id;
}

/** `known` means that it duplicates `lesson`, which keeps its state and gains the evidence. `reason` follows "It". */
export type ProposalOutcome =
  Readonly<{ outcome: "new" | "known"; lesson: Lesson }> | Readonly<{ outcome: "refused"; reason: string }>;

function createCandidate(proposal: LessonProposal, id: string, now: number): Lesson {
  const { scope, origin, tool, trigger, alwaysOn, enforce } = proposal;
  const wanted = {
    ...(tool && { tool }),
    ...(trigger && { trigger }),
    ...(alwaysOn && { alwaysOn }),
    ...(enforce && { enforce }),
  };
  const rule = collapseWhitespace(proposal.rule);
  return { id, rule, scope, state: "candidate", origin, ...wanted, evidence: [], createdAt: now };
}

/** Assumes that the wording is equal. A bundle can have one rule for several calls, and each is its own lesson. */
function isRepeat(proposal: LessonProposal, held: Lesson, groups: Groups): boolean {
  if (!coversScope(held.scope, proposal.scope, createScopeRules(groups))) return false;
  if (proposal.origin !== "imported" || held.state === "rejected") return true;
  return (["tool", "trigger"] as const).every((key) => !proposal[key] || proposal[key] === held[key]);
}

/** Adds proposals as candidates, never as approved lessons. Returns an outcome for each, in order. */
export async function proposeLessons(
  vault: string,
  proposals: readonly LessonProposal[],
  { now = Date.now(), groups = {} }: Readonly<{ now?: number; groups?: Groups }> = {},
): Promise<ProposalOutcome[]> {
  const reasons = proposals.map((proposal) => screenLesson(proposal));
  if (reasons.every((reason) => reason !== null)) return reasons.map((reason) => ({ outcome: "refused", reason }));
  let outcomes: ProposalOutcome[] = [];
  await changeLessons(vault, (lessons) => {
    const byId = new Map<string, Lesson>();
    const byWording = new Map<number, number[]>();
    const register = (lesson: Lesson, at: number) => {
      byId.set(lesson.id, lesson);
      for (const wording of listWordingHashes(lesson)) byWording.set(wording, [...(byWording.get(wording) ?? []), at]);
    };
    lessons.forEach(register);
    // A hook reads its transcript directly, so it can cite a session that the index excludes.
    const forgotten = readForgottenKeys(vault);
    const isTaken = (id: string) => byId.has(id);
    outcomes = proposals.map((proposal, i): ProposalOutcome => {
      const reason = reasons[i];
      if (reason) return { outcome: "refused", reason };
      if (proposal.evidence.some(({ session = "" }) => forgotten.has(session)))
        return { outcome: "refused", reason: "comes from a forgotten session" };
      const alike = byWording.get(hashWording(proposal.rule)) ?? [];
      const at = alike.find((each) => lessons[each] && isRepeat(proposal, lessons[each], groups)) ?? lessons.length;
      const held = lessons[at];
      const base = held ?? createCandidate(proposal, createLessonId(isTaken), now);
      const lesson = mergeEvidence(base, proposal.evidence.map(cleanEvidence));
      lessons[at] = lesson;
      if (!held) register(lesson, at);
      return { outcome: held ? "known" : "new", lesson };
    });
    return lessons;
  });
  return outcomes;
}

/** Removes these sessions' evidence, and each unapproved lesson that may quote them. */
export async function dropLessonTraces(vault: string, sessions: readonly string[]): Promise<void> {
  const isGone = (session: string | undefined) => session !== undefined && sessions.includes(session);
  const hasForgottenEvidence = (lesson: Lesson) => listSessions(lesson).some(isGone);
  const dropEvidence = (lesson: Lesson): Lesson => ({
    ...lesson,
    evidence: lesson.evidence.filter(({ session }) => !isGone(session)),
    olderSessions: lesson.olderSessions?.filter((session) => !isGone(session)),
  });
  const shouldStay = ({ state, origin }: Lesson) =>
    state === "approved" || origin === "person" || origin === "imported";
  if (!readLessons(vault).some(hasForgottenEvidence)) return;
  const clean = (lesson: Lesson) =>
    !hasForgottenEvidence(lesson) ? lesson : shouldStay(lesson) ? dropEvidence(lesson) : [];
  await changeLessons(vault, (lessons) => lessons.flatMap(clean));
}

const listSessions = ({ evidence, olderSessions = [] }: Lesson) => [
  ...olderSessions,
  ...evidence.flatMap(({ session }) => session ?? []),
];

/** The keys of the sessions that lessons come from. A damaged file stops only the commands that are about lessons. */
export function readLessonSessions(vault: string): string[] {
  try {
    return readLessons(vault).flatMap(listSessions);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** `keys` maps each session's old key to its new one. */
export async function renameLessonSessions(vault: string, keys: ReadonlyMap<string, string>): Promise<void> {
  if (!readLessonSessions(vault).some((key) => keys.has(key))) return;
  const rename = (key: string) => keys.get(key) ?? key;
  await changeLessons(vault, (lessons) =>
    lessons.map((lesson) => ({
      ...lesson,
      evidence: lesson.evidence.map((each) => ({ ...each, session: each.session && rename(each.session) })),
      olderSessions: lesson.olderSessions?.map(rename),
    })),
  );
}
