import { type Digest, digestOf } from "../insights/digest.ts";
import type { Session } from "../model/session.ts";
import type { History } from "./history.ts";
import { Transcript } from "./transcript.ts";

/** A session's digest. The files that its subagents changed count as its own. */
export function sessionDigest(history: History, session: Session): Digest {
  const stepsOf = (key: string) => {
    const subagent = history.catalog.withKey(key);
    return subagent ? Transcript.of(history, subagent).all() : [];
  };
  return digestOf(Transcript.of(history, session).all(), stepsOf, session.ending);
}
