/** A loopback server that follows Ollama's `/api/embed`. Its "model" gives each topic a dimension. */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const TOPICS = [/flaky|intermittent/i, /colou?r|palette/i, /login|sign in/i];

function embedText(text) {
  const parts = TOPICS.map((topic) => Number(topic.test(text)));
  return [...parts, parts.includes(1) ? 0 : 1];
}

/** Set `answer` to take over: it is given the response, and a function that answers as usual. */
export async function startOllama() {
  const server = createServer(async (request, response) => {
    const { model, input } = await json(request);
    ollama.inputs.push(...input);
    if (request.method !== "POST" || request.url !== "/api/embed") return response.writeHead(404).end();
    ollama.answer(response, () => response.end(JSON.stringify({ model, embeddings: input.map(embedText) })), input);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}`;
  const settings = (more = "", model = "topics") => `[semantic]\nurl = "${url}"\nmodel = "${model}"\n${more}\n`;
  const ollama = { url, inputs: [], answer: (_, usual) => usual(), settings, stop };
  return ollama;
}
