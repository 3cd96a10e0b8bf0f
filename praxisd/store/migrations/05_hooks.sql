-- When each hook last fired, to the minute.
CREATE TABLE hook_firings (
    host TEXT NOT NULL,
    event TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (host, event)
) WITHOUT ROWID;

-- Sessions whose context has just begun again, so that a second install of the hooks can tell.
CREATE TABLE context_resets (
    session TEXT PRIMARY KEY,
    time REAL NOT NULL
) WITHOUT ROWID;
