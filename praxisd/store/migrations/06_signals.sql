-- One row for each entry that was scored, in the order of writing. It holds no text.
CREATE TABLE scores (
    number INTEGER PRIMARY KEY,
    journal TEXT NOT NULL,
    entry TEXT NOT NULL,
    role TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the version that was scored
    time REAL NOT NULL,
    score BLOB NOT NULL,  -- MessagePack
    UNIQUE (journal, entry)
);

CREATE TABLE signal_marks (
    journal TEXT PRIMARY KEY,
    scored_to INTEGER NOT NULL DEFAULT 0,  -- the last of `versions` that scoring has looked at
    alarmed INTEGER NOT NULL DEFAULT 0,  -- whether its level was ever worse than HEALTHY
    outcomes_revision INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    journal TEXT NOT NULL,
    time REAL NOT NULL,
    intended TEXT NOT NULL,
    result TEXT NOT NULL,
    happened TEXT NOT NULL,
    lesson TEXT NOT NULL,
    type TEXT NOT NULL,
    domain TEXT NOT NULL,
    confidence REAL,
    session TEXT NOT NULL,
    cost TEXT,  -- JSON
    origin TEXT,  -- identifies one that was imported
    UNIQUE (journal, origin)
);
CREATE INDEX outcomes_by_time ON outcomes (journal, time);
CREATE INDEX outcomes_by_session ON outcomes (session);

-- A session whose transcript has been counted, and what no outcome has taken of that.
CREATE TABLE spending (
    session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    ended REAL NOT NULL,  -- the end that was counted; a resumed session has a later one
    cost TEXT  -- JSON
);
CREATE INDEX ended_sessions ON sessions (ended) WHERE ended IS NOT NULL;

-- Hashes of the ids of replies and tool calls that have been counted.
CREATE TABLE charges (
    key INTEGER PRIMARY KEY,
    day INTEGER NOT NULL
);
