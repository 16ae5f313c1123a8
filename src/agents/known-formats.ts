/** What each agent's store is known to hold, including what its reader ignores. */
import { asRecord, type Json } from "../model/json.ts";
import type { KnownFormat } from "./agent.ts";

const matchByType = (types: RegExp): KnownFormat["records"] => ({ getType: ({ type }) => type, types });
const matchByRole = (types: RegExp): KnownFormat["records"] => ({ getType: ({ role }) => role, types });

/** Each extension of an editor has a folder here. */
const EXTENSION_STORAGE = /\/globalStorage\/[\w-]+\.[\w.-]+$/;

export const claudeFormat: KnownFormat = {
  paths: [
    // Cowork also stores a second log of each session, its uploads and outputs, and its plugins.
    /\/local-agent-mode-sessions\/(skills-plugin|[^/]+\/[^/]+\/(cowork_plugins|rpm|local_[^/]+\/(audit\.jsonl|outputs|uploads)))$/,
    /\/projects\/[^/]+\/(memory|sessions-index\.json|[^/]+\/(tool-results|subagents|workflows))$/,
    /\/(history\.jsonl|file-history|session-env|telemetry|usage-data|sessions\/\d+\.json)$/,
  ],
  records: matchByType(
    /^(user|assistant|system|attachment|summary|progress|queue-operation|last-prompt|(custom|ai)-title|tag|pr-link|agent-.+|api-request.*|file-history-.+|(permission-)?mode|atis-latch|tools-used|(cost|worktree)-state|call-started|declined-call|.+-snapshot)$/,
  ),
};

function getRolloutType({ type, payload, record_type, id }: Json): unknown {
  if (type === "response_item") return asRecord(payload).type;
  // The oldest files have a header and state lines, which have no type.
  return type ?? ((record_type ?? id) && "session_meta");
}

export const codexFormat: KnownFormat = {
  paths: [
    /\/(history|session_index)\.jsonl$/,
    /\/(state|thread_history|logs|goals|memories|queue|turn_metadata)_\d+\.sqlite$/,
  ],
  records: {
    getType: getRolloutType,
    types:
      /^(session_meta|turn_context|event_msg|compact(ed|ion.*)|token_usage_record|world_state|inter_agent_.+|(agent_)?message|reasoning|.+_call|.+_output|additional_tools|ghost_snapshot)$/,
  },
};

export const geminiFormat: KnownFormat = {
  paths: [
    /\/tmp\/(bin|[^/]+\/(logs|logs\.json|checkpoints|checkpoint-.*\.json|tool-outputs|memory))$/,
    /\/\.gemini\/(history|antigravity.*)$/,
  ],
  records: {
    getType: (row) => row.type ?? (row.sessionId ? "header" : Object.keys(row)[0]),
    types: /^(header|user|gemini|info|warning|error|\$(set|patch|rewindTo))$/,
  },
};

export const opencodeFormat: KnownFormat = {
  tables: /^(session(_v2|_message|_input|_inbox|_part|_context_epoch|_share)?|message|part)$/,
  records: matchByType(/^(user|assistant|synthetic|system|skill|shell|compaction|idle|.+-switched)$/),
};

export const copilotFormat: KnownFormat = {
  paths: [/\/session-store\.db$/, /\/session-state\/[^/]+\/(session\.db|checkpoints|files|rewind-file-snapshots)$/],
  records: matchByType(/^(abort|(session|user|assistant|system|tool|model|subagent|hook|skill|permission)\..+)$/),
};

export const cursorFormat: KnownFormat = {
  paths: [/\/projects\/[^/]+\/(?!agent-transcripts$)[^/]+$/, EXTENSION_STORAGE, /\/prompt_history\.json$/],
  tables: /^(blobs|meta|ItemTable|cursorDiskKV|composerHeaders)$/,
  records: { getType: ({ role, type }) => role ?? type, types: /^(user|assistant|system|tool|turn_ended)$/ },
};

export const piFormat: KnownFormat = {
  records: matchByType(/^(session(_info)?|message|custom(_message)?|.+_change|branch_summary|compaction|label|usage)$/),
};

export const grokFormat: KnownFormat = {
  paths: [
    /\/sessions\/(session_search\.sqlite|[^/]+\/prompt_history\.jsonl|[^/]+\/[^/]+\/(events|rewind_points)\.jsonl)$/,
  ],
  records: {
    getType: ({ params, type }) => asRecord(asRecord(params).update).sessionUpdate ?? type,
    types:
      /^(user|assistant|system|reasoning|plan|.+_(chunk|update)|(tool|turn|subagent|compaction|auto_compact|background|rewind|hook|task|retry)_.+)$/,
  },
};

export const agyFormat: KnownFormat = {
  // The older conversations are encrypted, and their steps are also under `brain`.
  paths: [/\/history\.jsonl$/, /\/conversations\/[^/]+\.pb$/, /\/brain\/[^/]+\/(?!\.system_generated$)[^/]+$/],
  tables: /^(conversation_summaries|steps)$/,
  // Each tool has a type of its own.
  records: matchByType(/^[A-Z_]+$/),
};

export const kimiFormat: KnownFormat = {
  paths: [/\/session_index\.jsonl$/, /\/user-history$/],
  records: matchByType(
    /^(metadata|(context|agent|usage|llm|turn|prompt|profile|permission|runtime|plugin|config|subagent|tools|plan_mode|token_counting|file_history|full_compaction|interaction|task)\..+)$/,
  ),
};

/** The CLI and the IDE share `sessions`, so each one's listing also sees the other's session folders. */
export const kiroFormat: KnownFormat = {
  paths: [/\/sessions\/[^/]+\/sess_[^/]+$/],
  tables: /^(conversations(_v2)?|history)$/,
  records: {
    getType: ({ kind, payload, type, role }) => kind ?? asRecord(payload).type ?? type ?? role,
    types:
      /^(Prompt|AssistantMessage|ToolResults|Clear|Compaction|user|assistant|(tool|turn|session|usage|sub_agent|interaction|pending)_.+)$/,
  },
};

export const kiroIdeFormat: KnownFormat = { ...kiroFormat, paths: [/\/sessions\/(cli|[^/]+\/sess_[^/]+)$/] };

export const workbuddyFormat: KnownFormat = {
  paths: [/\/(history\.jsonl|file-history|workbuddy\.db|tool-results|memory|sessions\/\d+\.json)$/],
  records: matchByType(
    /^(message|reasoning|function_call(_result)?|(custom|ai)-title|topic|summary|file-history-snapshot|turn-metrics|session-meta)$/,
  ),
};

/** Roo Code uses Cline's timeline format. */
export const clineFormat: KnownFormat = {
  paths: [/\/(checkpoints|task_metadata\.json)$/],
  records: { getType: ({ role, type }) => role ?? type, types: /^(user|assistant|say|ask)$/ },
};

export const kiloFormat: KnownFormat = {
  // Kilo Code's earlier extension uses Cline's timeline format, and its engine may follow opencode to version 2.
  records: matchByType(new RegExp(`${opencodeFormat.records?.types.source}|^(say|ask)$`)),
  paths: [/\/(checkpoints|session-export\.db)$/],
  tables: new RegExp(`${opencodeFormat.tables?.source}|^kilo_board`),
};

/** Its database also serves mail and other parts of the application. */
export const odysseusFormat: KnownFormat = { tables: /^(sessions|chat_messages|(?!sessions?_|chat_|conversation).*)$/ };

export const qwenFormat: KnownFormat = {
  paths: [/\/(file-history|sessions\/\d+\.json|projects\/[^/]+\/memory)$/],
  records: matchByType(/^(user|assistant|tool_result|system)$/),
};

export const copilotVscodeFormat: KnownFormat = {
  // The other folders of a workspace, and the rest of `User`, belong to the editor and its extensions.
  paths: [/\/workspaceStorage\/[^/]+\/(?!chat(?!EditingSessions))[^/]+$/, /\/History$/, EXTENSION_STORAGE],
  records: { getType: ({ kind }) => kind, types: /^[0-3]$/ },
};

export const crushFormat: KnownFormat = { tables: /^(sessions|messages)$/ };

export const droidFormat: KnownFormat = {
  paths: [/\/(history|sessions-index)\.json$/],
  records: matchByType(/^(message|session_(start|end)|.+_state)$/),
};

export const vibeFormat: KnownFormat = {
  paths: [/\/unified\/[^/]+\/(generations|chunks|journal)$/],
  records: {
    getType: ({ role, type }) => role ?? type,
    types: /^(system|user|assistant|tool|reasoning|effect|callback|checkpoint|notice)$/,
  },
};

export const gooseFormat: KnownFormat = {
  paths: [/\/logs$/],
  tables: /^(sessions|messages|threads|thread_messages)$/,
  records: { getType: (row) => row.role ?? ("description" in row && "header"), types: /^(header|user|assistant)$/ },
};

export const ampFormat: KnownFormat = {
  paths: [/\/(history\.jsonl|session\.json)$/],
  records: matchByRole(/^(user|assistant|info)$/),
};

export const openclawFormat: KnownFormat = {
  paths: [
    /\/agents\/[^/]+\/(agent|qmd|session-sqlite-.+|sessions\/(cold|.+\.(trajectory|checkpoint|deleted|acp-stream)\b.*))$/,
    /\/(workspace[^/]*|state|logs|media|memory|cron|tasks|browser|extensions|sandboxes|session-sqlite-[^/]+|[^/]*delivery-queue)$/,
  ],
  tables:
    /^(transcript_events|conversations|conversation_deliveries|context_engine_turn_outbox|session_(conversations|members|suggestions|pending_inputs|progress_cards|transcript_.+))$/,
  records: matchByType(
    /^(session(_info)?|message|custom(_message)?|.+_change|branch_summary|compaction|label|leaf|reset|usage)$/,
  ),
};

export const hermesFormat: KnownFormat = {
  // `sessions` holds logs of requests, and the copies that older versions wrote beside the database.
  paths: [
    /\/(sessions|profiles|hermes-agent|checkpoints|state-snapshots|sandboxes|skills|cron|logs|kanban(\.db)?|\w+_store\.db|projects\.db)$/,
  ],
  tables: /^(sessions|messages|session_admissions)$/,
};

export const zedFormat: KnownFormat = {
  // `db` is the editor's own state, and `conversations` holds the text threads of an earlier panel.
  paths: [/\/(db|conversations|external_agents|extensions|languages|node)$/],
  tables: /^threads$/,
  records: {
    getType: (message) => message.role ?? Object.keys(message)[0],
    types: /^(User|Agent|Compaction|user|assistant|system)$/,
  },
};
