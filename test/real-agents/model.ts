/** A scripted model on loopback, which speaks Anthropic's Messages API and OpenAI's Responses API. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const createId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function* streamMessage({ model }, answer) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = { id: createId("msg"), type: "message", role: "assistant", model, content: [], usage };
  const isText = typeof answer === "string";
  const content_block = isText
    ? { type: "text", text: "" }
    : { type: "tool_use", id: createId("toolu"), name: answer.name, input: {} };
  const delta = isText
    ? { type: "text_delta", text: answer }
    : { type: "input_json_delta", partial_json: JSON.stringify(answer.input) };
  yield { type: "message_start", message };
  yield { type: "content_block_start", index: 0, content_block };
  yield { type: "content_block_delta", index: 0, delta };
  yield { type: "content_block_stop", index: 0 };
  yield { type: "message_delta", delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage };
  yield { type: "message_stop" };
}

/** Codex's models call each tool from a script. */
function* streamResponse(answer) {
  const id = createId("resp");
  const script = `text(await tools.${answer.name}(${JSON.stringify(answer.input)}));`;
  const item =
    typeof answer === "string"
      ? { type: "message", id: createId("msg"), role: "assistant", content: [{ type: "output_text", text: answer }] }
      : { type: "custom_tool_call", id: createId("ctc"), call_id: createId("call"), name: "exec", input: script };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  yield { type: "response.created", response: { id } };
  yield { type: "response.output_item.done", output_index: 0, item };
  yield { type: "response.completed", response: { id, usage } };
}

/** The agents also ask for titles and for suggested prompts, which are not part of the conversation. */
function isSideRequest({ input, messages, text, tools }) {
  if (input) return text?.format !== undefined;
  return !tools?.length || JSON.stringify(messages.slice(-2)).includes("SUGGESTION MODE");
}

/** Starts the model until the test ends. An answer is a text, a call as `{name, input}`, or a function of the request. */
export async function startModel() {
  let answers = [];
  let sent = "";
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (!body || !/^\/v1\/(messages|responses)(\?|$)/.test(request.url)) return response.writeHead(404).end("{}");
    const asked = JSON.parse(body);
    const next = isSideRequest(asked) ? undefined : answers.shift();
    const answer = typeof next === "function" ? next(body) : next;
    if (answer) sent = JSON.stringify(asked.input ?? asked.messages);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of asked.input ? streamResponse(answer ?? "Nothing") : streamMessage(asked, answer ?? "Nothing"))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Sets the next answers. */
    script(...next) {
      answers = next;
      sent = "";
    },
    /** The conversation in the last request that got a scripted answer, as JSON. */
    getSent: () => sent,
  };
}
