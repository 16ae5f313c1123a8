import type { Context } from "../../config/context.ts";
import { remoteNamed } from "../../history/remote-names.ts";
import { safeText } from "../../model/safe-text.ts";
import { Link } from "./link.ts";

/** Runs `plainTranscript` on another machine. */
export async function remoteTranscript({ host, settings }: Context, remote: string, key: string): Promise<string> {
  const link = new Link(remoteNamed(settings, remote), host, false);
  try {
    link.send({ type: "transcript", key });
    const { transcript } = await link.receive();
    if (typeof transcript !== "string") throw link.malformed();
    return safeText(transcript);
  } finally {
    link.close();
  }
}
