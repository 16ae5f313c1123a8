import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    globalSetup: "test/support/build.ts",
    env: { TZ: "UTC" },
    // Generous, since no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
