import { drawBase64, drawChance, drawInt, drawLogNormal, drawToken, drawUuid, pickZipf } from "./random.js";
import { getSourceText, makeParagraph } from "./text.js";
import { SyntheticTranscript } from "./transcript.js";
import { capitalize, NOUNS, VERBS } from "./words.js";

export class ClaudeTranscript extends SyntheticTranscript {
  model = pickZipf(["claude-sonnet-4-5-20250929", "claude-opus-4-5-20251101", "claude-haiku-4-5-20251001"]);
  last = null;

  record(type, message, extra) {
    const parentUuid = this.last;
    this.last = drawUuid();
    this.write({
      parentUuid,
      isSidechain: Boolean(this.agentId),
      userType: "external",
      cwd: this.project.cwd,
      sessionId: this.id,
      version: "2.1.80",
      gitBranch: this.branch,
      agentId: this.agentId,
      type,
      message,
      uuid: this.last,
      timestamp: this.stamp(),
      ...extra,
    });
  }

  prompt(text) {
    if (!this.agentId) {
      const messageId = drawUuid();
      this.write({
        type: "file-history-snapshot",
        messageId,
        snapshot: { messageId, trackedFileBackups: {}, timestamp: this.stamp() },
        isSnapshotUpdate: false,
      });
    }
    const makeImage = () => ({
      type: "image",
      source: { type: "base64", media_type: "image/png", data: drawBase64(drawLogNormal(40000, 0.6, 300000)) },
    });
    this.record("user", { role: "user", content: drawChance(0.012) ? [{ type: "text", text }, makeImage()] : text });
  }

  /** One API response is written as one line per block, each repeating the message id and usage. */
  respond(blocks) {
    if (drawChance(0.2))
      blocks.unshift({
        type: "thinking",
        thinking: makeParagraph(this.project, drawLogNormal(250, 0.8, 4000)),
        signature: drawBase64(drawInt(200, 600)),
      });
    const spent = this.spend(true);
    const usage = {
      input_tokens: spent.input,
      cache_creation_input_tokens: spent.cacheWrite,
      cache_read_input_tokens: spent.cacheRead,
      cache_creation: { ephemeral_5m_input_tokens: spent.cacheWrite, ephemeral_1h_input_tokens: 0 },
      output_tokens: spent.output,
      service_tier: "standard",
    };
    const [id, requestId] = [`msg_01${drawToken(22)}`, `req_011${drawToken(21)}`];
    for (const block of blocks) {
      this.record(
        "assistant",
        {
          model: this.model,
          id,
          type: "message",
          role: "assistant",
          content: [block],
          stop_reason: null,
          stop_sequence: null,
          usage,
        },
        { requestId },
      );
    }
  }

  reply(text) {
    this.respond([{ type: "text", text }]);
  }

  tool(remark, name, input, content, toolUseResult, failed = false) {
    const id = `toolu_01${drawToken(22)}`;
    this.respond([...(remark ? [{ type: "text", text: remark }] : []), { type: "tool_use", id, name, input }]);
    this.record(
      "user",
      { role: "user", content: [{ tool_use_id: id, type: "tool_result", content, is_error: failed }] },
      { toolUseResult },
    );
  }

  run(remark, command, stdout, failed) {
    const output = failed ? `Exit code 1\n${stdout}` : stdout;
    this.tool(
      remark,
      "Bash",
      { command, description: `${capitalize(pickZipf(VERBS))} ${pickZipf(NOUNS)}` },
      output,
      failed ? `Error: ${output}` : { stdout, stderr: "", interrupted: false, isImage: false },
      failed,
    );
  }

  read(remark, file, content) {
    const [filePath, lines] = [`${this.project.cwd}/${file}`, content.split("\n")];
    this.tool(
      remark,
      "Read",
      { file_path: filePath },
      lines.map((line, i) => `${String(i + 1).padStart(6)}→${line}`).join("\n"),
      { type: "text", file: { filePath, content, numLines: lines.length, startLine: 1, totalLines: lines.length } },
    );
  }

  edit(remark, file, before, after) {
    const filePath = `${this.project.cwd}/${file}`;
    this.tool(
      remark,
      "Edit",
      { file_path: filePath, old_string: before, new_string: after },
      `The file ${filePath} has been updated successfully.`,
      {
        filePath,
        oldString: before,
        newString: after,
        originalFile: getSourceText(this.project, file),
        structuredPatch: [],
        userModified: false,
        replaceAll: false,
      },
    );
  }
}
