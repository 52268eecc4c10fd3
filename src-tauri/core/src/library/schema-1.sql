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
    key           TEXT NOT NULL UNIQUE, -- by which a later save finds this row
    digest        TEXT NOT NULL         -- by which it sees a change
);

CREATE TABLE messages (
    id              INTEGER PRIMARY KEY,
    conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position        INTEGER NOT NULL,   -- from 0
    role            TEXT NOT NULL,
    content         TEXT NOT NULL,
    created_at      TEXT,
    model           TEXT,
    UNIQUE (conversation_id, position)
);

CREATE TABLE segments (
    id         INTEGER PRIMARY KEY,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    position   INTEGER NOT NULL,        -- from 0
    type       TEXT NOT NULL,
    text       TEXT,                    -- text, thinking, code
    language   TEXT,                    -- code
    url        TEXT,                    -- image
    alt        TEXT,
    caption    TEXT,
    headers    TEXT,                    -- table, as JSON
    "rows"     TEXT,
    UNIQUE (message_id, position)
);

CREATE VIRTUAL TABLE messages_fts USING fts5 (
    content, content = 'messages', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);

-- Most clients leave foreign keys off, so deleting does not rely on them.
CREATE TRIGGER conversations_deleted AFTER DELETE ON conversations BEGIN
    DELETE FROM messages WHERE conversation_id = old.id;
END;

CREATE TRIGGER messages_deleted AFTER DELETE ON messages BEGIN
    DELETE FROM segments WHERE message_id = old.id;
    INSERT INTO messages_fts (messages_fts, rowid, content) VALUES ('delete', old.id, old.content);
END;

CREATE TRIGGER messages_updated AFTER UPDATE ON messages BEGIN
    INSERT INTO messages_fts (messages_fts, rowid, content) VALUES ('delete', old.id, old.content);
    INSERT INTO messages_fts (rowid, content) VALUES (new.id, new.content);
END;
