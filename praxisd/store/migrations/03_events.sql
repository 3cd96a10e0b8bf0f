-- One row for each time that a condition became true.
CREATE TABLE events (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    time REAL NOT NULL,
    message TEXT NOT NULL,
    source TEXT NOT NULL,  -- the journal's or the project's folder
    key TEXT NOT NULL,
    scope TEXT NOT NULL,  -- what must be readable to know whether it is still true
    silent INTEGER NOT NULL,
    ended REAL
);
CREATE UNIQUE INDEX standing_events ON events (source, key) WHERE ended IS NULL;
CREATE INDEX ended_events ON events (ended) WHERE ended IS NOT NULL;

CREATE TABLE outbox (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    receiver TEXT NOT NULL,
    message TEXT,  -- the id that it travels under, from the first attempt on
    PRIMARY KEY (event, receiver)
) WITHOUT ROWID;

CREATE TABLE receivers (
    id TEXT PRIMARY KEY,
    delivered REAL,  -- when it last took a message
    error TEXT NOT NULL,  -- of the last attempt
    not_before REAL NOT NULL,  -- from its Retry-After
    halted INTEGER NOT NULL,
    dropped INTEGER NOT NULL  -- messages given up on since it last took one
);

-- The file that $PRAXIS_ECHO_QUEUE last named for a journal.
CREATE TABLE named_queues (
    journal TEXT PRIMARY KEY,
    path TEXT NOT NULL
);

CREATE TABLE queued_questions (
    journal TEXT NOT NULL,
    entry TEXT NOT NULL,
    untouched_since TEXT NOT NULL,
    PRIMARY KEY (journal, entry)
);
