-- The projects that a hook or a command found enabled, so that the daemon can watch them.
CREATE TABLE projects (
    root BLOB PRIMARY KEY,
    fingerprints BLOB  -- MessagePack; spares a new process the hashing, and may be dropped
);
