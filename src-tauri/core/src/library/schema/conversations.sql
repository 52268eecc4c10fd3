-- Each chat, and in a database from `convert` each of its branches.
CREATE TABLE conversations (
    id            INTEGER PRIMARY KEY,
    site          TEXT NOT NULL,
    source_id     TEXT,                 -- the service's own id
    leaf          TEXT,                 -- NULL for the branch that was on screen
    title         TEXT NOT NULL,
    url           TEXT NOT NULL,
    created_at    TEXT,                 -- times are ISO 8601, in UTC
    updated_at    TEXT,
    exported_at   TEXT NOT NULL,
    message_count INTEGER NOT NULL,
    key           TEXT NOT NULL UNIQUE, -- Chatsift's own
    digest        TEXT NOT NULL         -- of its rows in `messages`, by which a later save sees a change
);
