import { expect, test } from "vitest";
import { defineMovableHome } from "../../../src/agents/shared/profile.ts";

const agent = defineMovableHome("AGENT_HOME", ".agent");
const hostWith = (value) => ({ env: { AGENT_HOME: value }, home: "/home/a", cwd: "/work", platform: "linux" });

test.each([
  [undefined, "/home/a/.agent"],
  ["", "/home/a/.agent"],
  ["/data/agent/", "/data/agent"],
  ["~/second", "/home/a/second"],
  ["second", "/work/second"],
])("with the variable at %j the root is %s", (value, root) => {
  expect(agent.roots(hostWith(value))).toEqual([root]);
});

test.each([
  { root: "/home/a/.agent", value: undefined, want: {} },
  { root: "/home/a/.agent", value: "/home/a/.agent", want: {} },
  { root: "/home/a/.agent", value: "/second", want: { AGENT_HOME: null } },
  { root: "/second", value: undefined, want: { AGENT_HOME: "/second" } },
  { root: "/work/second", value: "second", want: { AGENT_HOME: "/work/second" } },
])("a session in $root resumes there with the variable at $value", ({ root, value, want }) => {
  expect(agent.profile(root, hostWith(value))).toEqual(want);
});
