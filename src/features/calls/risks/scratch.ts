/** Recognizes paths that hold nothing of value: temporary folders and build output. */
import { isWindowsPath } from "../../../model/paths.ts";

const TEMPORARY = /^(?:[._]?temp|scratch(?:pad)?)$|(?:^|[._-])tmp(?:$|[._-])/i;
const SYSTEM_TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders\/[^/]+\/[^/]+\/T|dev\/shm)(?=\/|$)/;
const GENERATED = new Set(
  `node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .venv venv .cache .parcel-cache .next .nuxt .turbo
  .svelte-kit .astro .docusaurus .vite .gradle .dart_tool .build _build DerivedData Pods htmlcov test-results
  playwright-report package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb .DS_Store`.split(/\s+/),
);
/** Inside a source folder, a folder with one of these names is source too. */
const OUTPUT = /^(?:dist|build|out|target|coverage|obj)$/;
const SOURCE = /^(?:src|lib|cmd|internal|pkg|scripts|tools|app)$/;

/** Converts to forward slashes. In a Windows session, Git Bash's `/c/a` and `C:\a` are the same path. */
export function normalizeRiskPath(path: string, project: string): string {
  if (!isWindowsPath(project) && !isWindowsPath(path)) return path;
  return path
    .replaceAll("\\", "/")
    .replace(/^\/([a-z])(?=\/|$)/i, "$1:")
    .replace(/^[a-z]:/i, (drive) => drive.toLowerCase());
}

export const isUnderFolder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

/** The session's folder and the home folder, as `normalizeRiskPath` gives them. Empty where unknown. */
export type SessionRoots = Readonly<{ project: string; home: string }>;

/** A root may be in a temporary folder, so only the segments below it count. A root's ancestors have none. */
function splitBelow(path: string, { project, home }: SessionRoots): string[] {
  const roots = [project, home].filter((root) => root.replace(SYSTEM_TEMPORARY, "") !== "");
  if (roots.some((root) => isUnderFolder(root, path))) return [];
  const root = roots.find((each) => isUnderFolder(path, each));
  return (root ? path.slice(root.length) : path.replace(SYSTEM_TEMPORARY, "/tmp")).split("/");
}

/** Whether the path is the whole system temporary folder, which other programs use too. */
export function isSharedTemporary(path: string): boolean {
  return SYSTEM_TEMPORARY.test(path) && /^(?:\/(?:tmp\.?)?\*)?$/.test(path.replace(SYSTEM_TEMPORARY, ""));
}

export function isTemporary(path: string, roots: SessionRoots): boolean {
  const names = splitBelow(path, roots);
  // Claude Code gives each isolated subagent such a worktree.
  return names.some((name) => TEMPORARY.test(name)) || names.join("/").includes("/.claude/worktrees/agent-");
}

export function isGenerated(path: string, roots: SessionRoots): boolean {
  const names = splitBelow(path, roots);
  const source = names.findIndex((name) => SOURCE.test(name));
  // Outside the project, a folder called `build` may hold other projects.
  const isOutput = (name: string, i: number) =>
    OUTPUT.test(name) && (source < 0 || i < source) && (isUnderFolder(path, roots.project) || i === names.length - 1);
  return names.some(
    (name, i) => GENERATED.has(name) || /\.(?:egg-info|pyc|tsbuildinfo)$/.test(name) || isOutput(name, i),
  );
}
