import { defineConfig } from "vitest/config";
import { INK_PACKAGES, inkAliasesForVite } from "./scripts/ink-aliases.js";

export default defineConfig({
  plugins: [inkAliasesForVite],
  // Ink ships source maps without their sources, and Vite would warn about each one.
  logLevel: "error",
  test: {
    // Aliases reach only the packages that vitest loads itself.
    server: { deps: { inline: [INK_PACKAGES] } },
    include: ["test/**/*.test.{ts,tsx}"],
    globalSetup: ["test/support/build.ts", "test/support/remove-homes.ts"],
    setupFiles: ["test/support/platforms.ts"],
    env: { TZ: "UTC" },
    // Most tests wait for other processes.
    maxWorkers: 3,
    // The limits are generous, because no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
