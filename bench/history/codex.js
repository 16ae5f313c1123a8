import { drawBase64, drawChance, drawHex, drawInt, drawRandom, drawToken, pickZipf } from "./random.js";
import { makeParagraph, makeSentence } from "./text.js";
import { SyntheticTranscript } from "./transcript.js";
import { capitalize, NOUNS, VERBS } from "./words.js";

export class CodexTranscript extends SyntheticTranscript {
  model = pickZipf(["gpt-5-codex", "gpt-5.1-codex-max", "gpt-5"]);

  record(type, payload) {
    this.write({ timestamp: this.stamp(), type, payload });
  }

  message(role, text) {
    this.record("response_item", {
      type: "message",
      role,
      content: [{ type: role === "user" ? "input_text" : "output_text", text }],
    });
  }

  prompt(text) {
    const { cwd } = this.project;
    if (this.lines.length === 0) {
      this.project.instructions ??= makeParagraph(this.project, 5000);
      this.record("session_meta", {
        id: this.id,
        timestamp: new Date(this.start).toISOString(),
        cwd,
        originator: "codex_cli_rs",
        cli_version: "0.98.0",
        source: "cli",
        model_provider: "openai",
        base_instructions: { text: this.project.instructions },
        git: { commit_hash: drawHex(40), branch: this.branch },
      });
      this.message("user", `<environment_context>\n  <cwd>${cwd}</cwd>\n  <shell>bash</shell>\n</environment_context>`);
    }
    this.record("turn_context", {
      cwd,
      approval_policy: "on-request",
      sandbox_policy: { type: "workspace-write", network_access: false },
      model: this.model,
      effort: "medium",
      summary: "auto",
    });
    this.message("user", text);
    this.record("event_msg", { type: "user_message", message: text, images: [] });
  }

  say(text) {
    this.record("event_msg", { type: "agent_message", message: text });
    this.message("assistant", text);
  }

  /** Codex reports running totals, and its input count includes the cached part. */
  count() {
    const toUsage = (t) => ({
      input_tokens: t.input + t.cacheRead,
      cached_input_tokens: t.cacheRead,
      output_tokens: t.output,
      reasoning_output_tokens: 0,
      total_tokens: t.input + t.cacheRead + t.output,
    });
    const last = toUsage(this.spend(false));
    this.record("event_msg", {
      type: "token_count",
      info: { total_token_usage: toUsage(this.tokens), last_token_usage: last, model_context_window: 258400 },
      rate_limits: null,
    });
  }

  reply(text) {
    this.say(text);
    this.count();
  }

  tool(remark, call, output) {
    if (drawChance(0.35)) {
      const text = `**${capitalize(pickZipf(VERBS))} ${pickZipf(NOUNS)}**\n\n${makeSentence(this.project)}`;
      this.record("event_msg", { type: "agent_reasoning", text });
      this.record("response_item", {
        type: "reasoning",
        summary: [{ type: "summary_text", text }],
        content: null,
        encrypted_content: `gAAAAAB${drawBase64(drawInt(400, 900))}`,
      });
    }
    if (remark) this.say(remark);
    const call_id = `call_${drawToken(24)}`;
    this.record("response_item", { ...call, call_id });
    this.record("response_item", { type: `${call.type}_output`, call_id, output });
    this.count();
  }

  run(remark, cmd, output, failed) {
    this.tool(
      remark,
      { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd, workdir: this.project.cwd }) },
      `Chunk ID: ${drawHex(6)}\nWall time: ${(drawRandom() * 3).toFixed(4)} seconds\nProcess exited with code ${failed ? 1 : 0}\nOriginal token count: ${output.length >> 2}\nOutput:\n${output}`,
    );
  }

  read(remark, file, content) {
    this.run(remark, `cat ${file}`, content, false);
  }

  edit(remark, file, before, after) {
    const input = `*** Begin Patch\n*** Update File: ${file}\n@@\n${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}\n*** End Patch`;
    this.tool(
      remark,
      { type: "custom_tool_call", status: "completed", name: "apply_patch", input },
      JSON.stringify({
        output: `Success. Updated the following files:\nM ${file}\n`,
        metadata: { exit_code: 0, duration_seconds: 0 },
      }),
    );
  }
}
