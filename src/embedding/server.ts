/** A client for Ollama's `/api/embed`. Node's own client follows no redirect, so text goes only where the settings say. */
import type { SemanticSettings } from "../config/settings.ts";
import { asList, asRecord, asText, parseJson } from "../model/json.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import { describeError, getErrorCode } from "../model/user-error.ts";
import { getPrefix, type TextRole } from "./prefixes.ts";
import { toVector, type Vector } from "./vector.ts";

/** Room for a vector of 8,192 numbers, written out in full. */
const MAX_BYTES_EACH = 256 * 1024;

/** The server sent an unusable response. These particular texts may be the cause. */
export class BadResponseError extends Error {}

async function post(url: URL, body: string, maxBytes: number, signal: AbortSignal) {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const headers = { "content-type": "application/json" };
  const response = await new Promise<import("node:http").IncomingMessage>((resolve, reject) => {
    request(url, { method: "POST", headers, agent: false, signal }, resolve).on("error", reject).end(body);
  });
  const blocks: Buffer[] = [];
  let size = 0;
  for await (const block of response) {
    size += block.length;
    if (size > maxBytes) throw new BadResponseError(`${url.host} sent a response that is too large`);
    blocks.push(block);
  }
  return { status: response.statusCode ?? 0, answer: asRecord(parseJson(Buffer.concat(blocks).toString())) };
}

/** One vector for each text, which the caller has masked. */
export async function embed(
  { url: base, model }: SemanticSettings,
  input: readonly string[],
  { role = "query", seconds, signal }: Readonly<{ role?: TextRole; seconds: number; signal?: AbortSignal }>,
): Promise<Vector[]> {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/(\/api(\/embed)?)?\/*$/, "")}/api/embed`;
  const late = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const prefix = getPrefix(model, role);
  const body = JSON.stringify({ model, input: input.map((each) => prefix + each), truncate: true });
  const ended = AbortSignal.any(signal ? [late, signal] : [late]);
  const { status, answer } = await post(url, body, MAX_BYTES_EACH * input.length, ended).catch((error) => {
    if (error instanceof BadResponseError) throw error;
    const cause = getErrorCode(error) ?? describeError(error);
    throw new Error(`${url.host} ${late.aborted ? `did not answer in ${seconds} s` : `cannot be reached (${cause})`}`);
  });
  if (status >= 300 && status < 400) throw new Error(`${url.host} answered with a redirect, which is not followed`);
  const complaint = shorten(sanitizeLine(asText(answer.error) ?? ""), 120);
  if (status !== 200) throw new BadResponseError(`${url.host} answered ${status}${complaint && ` (${complaint})`}`);
  const vectors = asList(answer.embeddings).map(toVector);
  const isValid = (vector: Vector | null): vector is Vector => vector !== null && vector.length === vectors[0]?.length;
  if (vectors.length === input.length && vectors.every(isValid)) return vectors;
  throw new BadResponseError(`${url.host} did not answer with embeddings`);
}
