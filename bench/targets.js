// Limits that depend on the history's size. A figure has no target at a size that is not listed for it.
// Times against a baseline are ratios, other times are milliseconds, and memory is bytes.
const BY_SESSIONS = {
  2000: {
    searchAfterChange: 1.8,
    rawSearch: 8,
    patternSearch: 1.5,
    command: 15,
    survey: 30,
    largeSession: 2,
    busyIndex: 2,
    paste: 1000,
    firstFrame: 6,
    firstFrameWithoutIndex: 1000,
    results: 30,
    settledPage: 60,
    find: 10,
    paint: 16,
    index: 3.5,
    indexMemory: 300e6,
    indexSize: 1 / 3,
    measureBrowserMemory: 200e6,
    vault: 1.5,
    log: 6,
    report: 12,
    mcp: 100,
    mcpMemory: 120e6,
  },
  20000: {
    search: 0.4,
    searchAfterChange: 0.5,
    firstFrame: 8,
    results: 100,
    settledPage: 200,
    paint: 16,
    index: 3.5,
    commandMemory: 400e6,
    indexMemory: 400e6,
    indexSize: 1 / 3,
    measureBrowserMemory: 300e6,
  },
};

export const getTargets = ({ sessions, tiny }) => (tiny ? undefined : BY_SESSIONS[sessions]) ?? {};
