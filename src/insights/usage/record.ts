import type { Session } from "../../model/session.ts";

/** Input excludes cached tokens, and output includes reasoning. What a format does not record counts as 0. */
export type TokenCounts = Readonly<{ input: number; output: number; cacheRead: number; cacheWrite: number }>;

/** The responses of one session and model, in one quarter hour, at one price. */
export type UsageRecord = TokenCounts &
  Readonly<{
    /** The session that a person started. What its subagents used is part of it. */
    session: Session;
    /** The subagent that used these tokens, at any depth. */
    subagent: Session | null;
    subagentType: string | null;
    agent: string;
    project: string;
    model: string | null;
    /** Whose price list names the model. */
    provider: string | null;
    /** The time of the first response. Every time zone's hours start on a quarter hour. */
    at: number;
    responses: number;
    webSearches: number;
    /** More tokens were used than the agent recorded. */
    partial: boolean;
    /** Null if the model has no price. */
    costUsd: number | null;
    /** The cost is the agent's own figure. */
    recorded: boolean;
    /** The model of the same family whose price stands in for this one's. */
    estimatedFrom: string | null;
    /** The names of the charges that the cost leaves out because they have no price. */
    unpricedFees: readonly string[];
    /** What cached tokens would have cost as plain input, less what reading and writing them cost. Can be negative. */
    savedUsd: number;
  }>;
