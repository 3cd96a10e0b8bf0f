CREATE TABLE journals (
    root TEXT PRIMARY KEY,
    revision TEXT NOT NULL DEFAULT '',  -- changes with every write to its sheets or entries
    movements INTEGER NOT NULL DEFAULT 0,
    last_movement REAL,
    graduations INTEGER NOT NULL DEFAULT 0,
    dissolutions INTEGER NOT NULL DEFAULT 0,
    archival_ops INTEGER NOT NULL DEFAULT 0,
    frozen_sessions INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE sheets (
    journal TEXT NOT NULL,
    path TEXT NOT NULL,
    sheet BLOB NOT NULL,  -- MessagePack
    PRIMARY KEY (journal, path)
);

CREATE TABLE entries (
    journal TEXT NOT NULL,
    id TEXT NOT NULL,
    record BLOB NOT NULL,  -- MessagePack
    PRIMARY KEY (journal, id)
) WITHOUT ROWID;

CREATE TABLE versions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    journal TEXT NOT NULL,
    entry TEXT NOT NULL,
    time REAL NOT NULL,
    change TEXT NOT NULL,
    path TEXT NOT NULL,
    section TEXT NOT NULL,
    title TEXT NOT NULL,
    closed TEXT NOT NULL,
    digest TEXT NOT NULL
);
CREATE INDEX versions_by_entry ON versions (journal, entry);

CREATE TABLE texts (
    number INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    text BLOB NOT NULL
);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,  -- the host's id for the conversation
    host TEXT NOT NULL,
    directory TEXT NOT NULL,
    transcript TEXT NOT NULL,  -- its path
    started REAL NOT NULL,
    last_seen REAL NOT NULL,
    ended REAL
);
CREATE INDEX open_sessions ON sessions (last_seen) WHERE ended IS NULL;

CREATE TABLE baselines (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    journal TEXT NOT NULL,
    tally TEXT NOT NULL,  -- JSON
    review TEXT,  -- JSON, once the session has ended
    PRIMARY KEY (session, journal)
);
CREATE INDEX baselines_by_journal ON baselines (journal);

-- What a model's context holds. A subagent has a context of its own.
CREATE TABLE contexts (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    agent TEXT NOT NULL,
    digest TEXT NOT NULL,
    told TEXT NOT NULL,  -- JSON
    PRIMARY KEY (session, agent)
);

-- News that is for one hearing only, whichever session gets it.
CREATE TABLE mentions (
    key TEXT PRIMARY KEY,
    time REAL NOT NULL
);
