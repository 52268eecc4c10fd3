-- What version 2 adds to version 1. `conversation_id` is always that of the branch on screen.

-- A conversation with all its branches.
CREATE TABLE trees (
    conversation_id INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    chat_id         TEXT NOT NULL,      -- what commands print and take: the source's id, or one derived for it
    project         TEXT NOT NULL,      -- an agent's folder, or a service's project or custom assistant
    current         INTEGER NOT NULL,   -- the position of the last node of the branch on screen
    preamble        TEXT,               -- text before the first label of a paste
    has_branch_rows INTEGER NOT NULL,   -- whether its other branches have rows in `conversations` too
    shows_tools     INTEGER NOT NULL,   -- whether `messages` has its tool calls
    digest          TEXT NOT NULL       -- by which a later save sees a change
);
CREATE INDEX trees_by_chat_id ON trees (chat_id);

-- The rows of `conversations` that are other branches.
CREATE TABLE branches (
    branch_id       INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    conversation_id INTEGER NOT NULL
);
CREATE INDEX branches_by_conversation ON branches (conversation_id);

-- Each message of each branch once, as the source stores it.
CREATE TABLE nodes (
    id                 INTEGER PRIMARY KEY,
    conversation_id    INTEGER NOT NULL,
    position           INTEGER NOT NULL, -- from 0; parents come first
    parent             INTEGER,          -- a position
    source_id          TEXT,
    role               TEXT NOT NULL,    -- user, assistant or system
    created_at         TEXT,
    model              TEXT,
    input_tokens       INTEGER,
    output_tokens      INTEGER,
    cache_read_tokens  INTEGER,
    cache_write_tokens INTEGER,
    separate           INTEGER NOT NULL, -- a reply that is shown apart from a reply before it
    parts              TEXT NOT NULL,    -- JSON, as in chatsift/tree@1
    UNIQUE (conversation_id, position)
);

CREATE VIEW tool_calls AS
SELECT nodes.conversation_id, nodes.id AS node_id, nodes.created_at,
       json_extract(part.value, '$.name') AS name,
       json_extract(part.value, '$.input') AS input,
       json_extract(part.value, '$.output') AS output,
       json_extract(part.value, '$.is_error') AS is_error
FROM nodes, json_each(nodes.parts) AS part
WHERE json_extract(part.value, '$.type') = 'tool';

CREATE VIEW edits AS
SELECT nodes.conversation_id, nodes.id AS node_id, nodes.created_at,
       json_extract(part.value, '$.title') AS title,
       json_extract(part.value, '$.old') AS old,
       json_extract(part.value, '$.new') AS new
FROM nodes, json_each(nodes.parts) AS part
WHERE json_extract(part.value, '$.type') = 'edit';

-- Digests of what tells the copies of a conversation. Those without a conversation are of removed ones.
CREATE TABLE copy_keys (
    key             TEXT PRIMARY KEY,
    conversation_id INTEGER
) WITHOUT ROWID;
CREATE INDEX copy_keys_by_conversation ON copy_keys (conversation_id);

CREATE TABLE pictures (
    conversation_id INTEGER NOT NULL,
    url             TEXT NOT NULL,      -- as it stands in the messages
    bytes           BLOB NOT NULL,
    UNIQUE (conversation_id, url)
);

-- What the window's list shows of a conversation, as JSON.
CREATE TABLE glances (
    conversation_id INTEGER PRIMARY KEY,
    glance          TEXT NOT NULL
);

-- What its owner did to a conversation in the window. The other tables have it as it was read.
CREATE TABLE notes (
    conversation_id INTEGER PRIMARY KEY,
    starred         INTEGER NOT NULL,
    changes         TEXT NOT NULL       -- JSON: ticks, corrections and redactions, oldest first
);

-- The files and folders that `add` was given.
CREATE TABLE sources (
    path            TEXT PRIMARY KEY,
    with_sub_agents INTEGER NOT NULL
);

-- The files that were read from them.
CREATE TABLE source_files (
    id    INTEGER PRIMARY KEY,
    path  TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL                 -- its size and time, by which a refresh sees a change
);

CREATE TABLE found_in (
    file_id         INTEGER NOT NULL,
    conversation_id INTEGER NOT NULL,
    PRIMARY KEY (file_id, conversation_id)
) WITHOUT ROWID;
CREATE INDEX found_in_by_conversation ON found_in (conversation_id);

-- The index of `chatsift search`, with a row for each conversation. It holds words in a form of Chatsift's own.
-- SQLite before 3.43 cannot open it, so no trigger touches it.
CREATE VIRTUAL TABLE search_index USING fts5 (
    title, shown, other, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'"
);

-- Larger pieces of the indexes are built in memory, so that fewer must be merged on disk.
INSERT INTO search_index (search_index, rank) VALUES ('hashsize', 3000000), ('automerge', 8);
INSERT INTO messages_fts (messages_fts, rank) VALUES ('hashsize', 3000000), ('automerge', 8);

CREATE TRIGGER trees_deleted AFTER DELETE ON conversations BEGIN
    DELETE FROM trees WHERE conversation_id = old.id;
    DELETE FROM branches WHERE branch_id = old.id OR conversation_id = old.id;
    DELETE FROM nodes WHERE conversation_id = old.id;
    DELETE FROM copy_keys WHERE conversation_id = old.id;
    DELETE FROM pictures WHERE conversation_id = old.id;
    DELETE FROM found_in WHERE conversation_id = old.id;
    DELETE FROM glances WHERE conversation_id = old.id;
    DELETE FROM notes WHERE conversation_id = old.id;
END;
