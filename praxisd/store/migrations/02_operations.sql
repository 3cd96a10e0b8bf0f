CREATE TABLE frames (
    journal TEXT NOT NULL,
    key TEXT NOT NULL,
    frame BLOB NOT NULL,  -- MessagePack
    PRIMARY KEY (journal, key)
);

-- Rewrites that have begun and not ended, and the files that they pushed aside.
CREATE TABLE pending (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    journal TEXT NOT NULL,
    work BLOB NOT NULL  -- MessagePack
);
CREATE INDEX pending_by_journal ON pending (journal);

CREATE TABLE archive_runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    journal TEXT NOT NULL,
    time REAL NOT NULL,
    untold INTEGER NOT NULL,  -- it was automatic, and no session has begun and ended since
    run BLOB NOT NULL  -- MessagePack
);
CREATE INDEX archive_runs_by_journal ON archive_runs (journal, untold);

CREATE TABLE indexed (
    number INTEGER PRIMARY KEY,  -- the rowid in `search`
    journal TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (journal, digest)
);
CREATE VIRTUAL TABLE search USING fts5(title, body, tokenize = 'porter unicode61 remove_diacritics 2');
