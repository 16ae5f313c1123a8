import type { Context } from "../../config/context.ts";
import { resolveRemote } from "../../history/remote-names.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { RemoteLink } from "./link.ts";

/** Runs `readPlainTranscript` on another machine. */
export async function fetchRemoteTranscript({ host, settings }: Context, remote: string, key: string): Promise<string> {
  const link = new RemoteLink(resolveRemote(settings, remote), host, false);
  try {
    link.send({ type: "transcript", key });
    const { transcript } = await link.receive();
    if (typeof transcript !== "string") throw link.createMalformedError();
    return sanitizeText(transcript);
  } finally {
    link.close();
  }
}
