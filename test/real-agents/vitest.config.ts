import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/real-agents/*.check.ts"],
    globalSetup: ["test/support/build.ts", "test/support/remove-homes.ts", "test/real-agents/install.ts"],
    reporters: ["verbose"],
    testTimeout: 600_000,
    hookTimeout: 120_000,
  },
});
