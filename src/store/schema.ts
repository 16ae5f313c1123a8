import { COLUMN_DEFINITIONS } from "./session-columns.ts";

export const SCHEMA = `
CREATE TABLE roots (id INTEGER PRIMARY KEY, agent TEXT NOT NULL, path TEXT NOT NULL, UNIQUE (agent, path));

CREATE TABLE listings (root INTEGER PRIMARY KEY, notes BLOB NOT NULL);

-- A source that is read whole gets a new row, and the old one goes when the new one is complete.
-- Until then the fingerprint is null, so that what a crash left behind can be found.
CREATE TABLE sources (
  id INTEGER PRIMARY KEY AUTOINCREMENT, root INTEGER NOT NULL, key TEXT NOT NULL, path TEXT NOT NULL,
  fingerprint TEXT, needs TEXT, problem TEXT, written_at REAL,
  -- The ids of the subagents inside its file, as JSON.
  parts TEXT,
  -- A checksum of key, path and fingerprint.
  stamp INTEGER,
  -- The fingerprint that the vault is known to hold.
  copied TEXT
);
CREATE INDEX sources_by_key ON sources (root, key);
-- These cover the queries that every command runs, so that it need not read the table.
CREATE INDEX source_stamps ON sources (root, stamp);
CREATE INDEX uncopied_sources ON sources (root, written_at) WHERE copied IS NOT fingerprint;
CREATE INDEX unfinished_sources ON sources (id) WHERE fingerprint IS NULL;
CREATE INDEX needy_sources ON sources (root) WHERE needs IS NOT NULL;
CREATE INDEX sources_with_parts ON sources (root, key) WHERE parts IS NOT NULL;
CREATE INDEX faulty_sources ON sources (root) WHERE problem IS NOT NULL;
-- The state needed to resume reading a source after an append.
CREATE TABLE progress (source INTEGER PRIMARY KEY, unverified INTEGER NOT NULL, state BLOB NOT NULL);
CREATE INDEX unverified_progress ON progress (source) WHERE unverified;

-- Where each session's rows lie in a prompt log: see prompt-logs.ts.
CREATE TABLE logged_sessions (
  root INTEGER, id TEXT, log TEXT, size INTEGER NOT NULL, checksum INTEGER NOT NULL, prompts INTEGER NOT NULL,
  last_at INTEGER NOT NULL, spans TEXT NOT NULL, PRIMARY KEY (root, id, log)
) WITHOUT ROWID;

CREATE TABLE sessions (
  source INTEGER PRIMARY KEY, revision INTEGER NOT NULL DEFAULT 0,
  ${COLUMN_DEFINITIONS},
  -- What the reader marked as inherited. The derived fields also cover unmarked copies, whose original is copied_from.
  marked_entries INTEGER NOT NULL, marked_usage INTEGER NOT NULL, copied_from TEXT
);
CREATE INDEX sessions_by_time ON sessions (modified_at);
CREATE INDEX sessions_by_id ON sessions (id);
CREATE INDEX copied_sessions ON sessions (copied_from) WHERE copied_from IS NOT NULL;
-- Lists of numbers, as JSON, that few queries need: rewound ranges of entries, and quarter hours with activity.
CREATE TABLE timelines (source INTEGER PRIMARY KEY, rewound TEXT NOT NULL, activity TEXT NOT NULL);

CREATE TABLE prompts (source INTEGER, entry INTEGER, at INTEGER, PRIMARY KEY (source, entry)) WITHOUT ROWID;

-- result is the entry that answered the call; it and failed are null until there is one.
-- interim is an earlier result that it replaced. A failed call without a cause is an error. result_kind is the result's text kind.
CREATE TABLE calls (
  source INTEGER, entry INTEGER, at INTEGER, name TEXT NOT NULL, action TEXT NOT NULL, command TEXT, folder TEXT,
  result INTEGER, interim INTEGER, failed INTEGER, cause TEXT, exit_code INTEGER, child_id TEXT,
  result_kind INTEGER, answered_at INTEGER, running INTEGER,
  PRIMARY KEY (source, entry)
) WITHOUT ROWID;
-- Finds the runs of a command without holding every command twice.
CREATE INDEX calls_by_command ON calls (length(command), substr(command, -24)) WHERE command IS NOT NULL;
CREATE TABLE files (source INTEGER, entry INTEGER, path TEXT, PRIMARY KEY (source, entry, path)) WITHOUT ROWID;
-- See model/link.ts.
CREATE TABLE links (
  source INTEGER, kind TEXT, value TEXT, entry INTEGER NOT NULL, label TEXT, PRIMARY KEY (source, kind, value)
) WITHOUT ROWID;
CREATE INDEX links_by_value ON links (kind, value);
CREATE TABLE edited_names (source INTEGER PRIMARY KEY, names BLOB NOT NULL);

-- entry is how many entries came before it. response is a hash of the response's id. own is 0 for a copy.
CREATE TABLE usage (
  source INTEGER, number INTEGER, entry INTEGER NOT NULL, response INTEGER, own INTEGER NOT NULL DEFAULT 1,
  at INTEGER, model TEXT, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost_usd REAL,
  cache_write_hour INTEGER NOT NULL, summed INTEGER NOT NULL,
  tier TEXT, web_searches INTEGER NOT NULL, partial INTEGER NOT NULL, background INTEGER NOT NULL,
  PRIMARY KEY (source, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX usage_by_response ON usage (response, source) WHERE response IS NOT NULL;
-- Derived: a source's own usage by model and quarter hour, with the range of its times and of its requests' sizes.
CREATE TABLE usage_sums (
  source INTEGER NOT NULL, model TEXT, first_at INTEGER, largest INTEGER, responses INTEGER, input INTEGER, output INTEGER,
  cache_read INTEGER, cache_write INTEGER, cache_write_hour INTEGER, cost_usd REAL,
  tier TEXT, web_searches INTEGER, partial INTEGER, last_at INTEGER, smallest INTEGER
);
CREATE INDEX usage_sums_by_source ON usage_sums (source);
-- A source's last reading of each window of its plan. See model/limits.ts.
CREATE TABLE limits (
  source INTEGER, minutes INTEGER, resets_at INTEGER, used_percent REAL NOT NULL, at INTEGER NOT NULL,
  PRIMARY KEY (source, minutes, resets_at)
) WITHOUT ROWID;
CREATE INDEX limits_by_time ON limits (at);
CREATE INDEX limits_by_reset ON limits (minutes, resets_at);
-- The agent's own latest totals for each model. They repeat rows of usage, also those of other sources.
CREATE TABLE running_totals (
  source INTEGER, run TEXT, model TEXT, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
  web_searches INTEGER NOT NULL, cost_usd REAL,
  PRIMARY KEY (source, run, model)
) WITHOUT ROWID;
CREATE INDEX running_totals_by_run ON running_totals (run);
-- Sources that hold no session but used tokens for one, as a subagent does that was only warmed up.
CREATE TABLE unlisted_usage (source INTEGER PRIMARY KEY, parent_id TEXT NOT NULL);
CREATE INDEX unlisted_usage_by_parent ON unlisted_usage (parent_id);

-- Ids are never reused, so a Bloom filter or a cached chunk can never refer to other text.
CREATE TABLE chunks (
  id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, lane INTEGER NOT NULL,
  first INTEGER NOT NULL, last INTEGER NOT NULL, full INTEGER NOT NULL, body BLOB NOT NULL
);
CREATE INDEX chunks_by_source ON chunks (source, lane, first, last, full);

CREATE TABLE fresh_signatures (chunk INTEGER PRIMARY KEY, source INTEGER NOT NULL, lane INTEGER NOT NULL, bits BLOB NOT NULL);
CREATE TABLE segments (first_chunk INTEGER PRIMARY KEY, last_chunk INTEGER NOT NULL, size INTEGER NOT NULL, dead INTEGER NOT NULL);
CREATE TABLE slices (id INTEGER PRIMARY KEY, bits BLOB NOT NULL);
CREATE TABLE triples (id INTEGER PRIMARY KEY, rests BLOB NOT NULL);

-- The word index: see word-documents.ts.
CREATE TABLE word_documents (
  id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, field INTEGER NOT NULL, origin INTEGER NOT NULL,
  length INTEGER NOT NULL
);
CREATE INDEX word_documents_by_source ON word_documents (source);
CREATE VIRTUAL TABLE words USING fts5(
  "0", "1", "2", "3", "4", "5", "6", "7", content = '', contentless_delete = 1, detail = column, tokenize = ascii
);
INSERT INTO words (words, rank) VALUES ('automerge', 8), ('hashsize', 8000000);
CREATE VIRTUAL TABLE word_counts USING fts5vocab(words, row);
CREATE VIRTUAL TABLE word_instances USING fts5vocab(words, instance);
`;

/** The tables whose rows are deleted with their source, apart from chunks and Bloom filters. */
export const TABLES_BY_SOURCE =
  "progress sessions timelines prompts calls files links edited_names usage usage_sums limits running_totals unlisted_usage".split(
    " ",
  );
