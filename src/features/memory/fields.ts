import { basename } from "node:path";
import type { Value } from "../../command/result.ts";
import { getBaseName } from "../../model/paths.ts";
import { toDate } from "../../model/time-spec.ts";
import type { MemoryField } from "./declared.ts";
import type { MemoryFile } from "./file.ts";

export type SelectedFile = MemoryFile & Readonly<{ matched?: string }>;

export function formatProjectLabel(project: string | null): string {
  return project === null ? "(global)" : getBaseName(project);
}

export const MEMORY_GETTERS: Readonly<Record<MemoryField, (file: SelectedFile) => Value>> = {
  agent: ({ agent }) => agent,
  project: ({ project }) => formatProjectLabel(project),
  type: ({ type }) => type,
  name: ({ name }) => name,
  description: ({ parts }) => parts.description ?? null,
  modified_at: ({ modifiedAt }) => new Date(modifiedAt),
  created_at: ({ createdAt }) => toDate(createdAt),
  size: ({ size }) => size,
  lines: ({ text }) => text.split("\n").length - Number(text === "" || text.endsWith("\n")),
  file_name: ({ path }) => basename(path),
  path: ({ path }) => path,
  body: ({ parts }) => parts.body,
  matched: ({ matched }) => matched ?? null,
};
