-- The messages and segments of each row of `conversations`. Only a database from `convert` has them.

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

-- Larger pieces of the index are built in memory, so that fewer must be merged on disk.
INSERT INTO messages_fts (messages_fts, rank) VALUES ('hashsize', 3000000), ('automerge', 8);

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
