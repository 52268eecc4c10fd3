-- What version 3 has besides conversations.sql and nodes.sql.

-- A chat with all its branches.
CREATE TABLE trees (
    conversation_id INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    chat_id         TEXT NOT NULL UNIQUE, -- what commands print and take; it never changes
    parent_id       TEXT,                 -- of a sub-agent's chat: the source's id of the chat that started it
    project         TEXT NOT NULL,        -- an agent's folder, or a service's project or custom assistant
    current         INTEGER NOT NULL,     -- the position of the last node of the branch on screen
    has_branch_rows INTEGER NOT NULL,     -- whether its other branches have rows in `conversations` too
    shows_tools     INTEGER NOT NULL,     -- whether `messages` has its tool calls
    words           INTEGER,              -- how many the search index has of it; NULL until it is indexed
    digest          TEXT NOT NULL,        -- by which a later save sees a change
    notices         TEXT NOT NULL,        -- JSON: what was left out of it, and what to check
    preamble        TEXT,                 -- text before the first label of a paste
    training        TEXT                  -- JSON: the tools and the weights of training data
);
CREATE INDEX trees_of_sub_agents ON trees (parent_id) WHERE parent_id IS NOT NULL;

CREATE VIEW tool_calls AS
SELECT nodes.conversation_id, nodes.id AS node_id, nodes.created_at,
       json_extract(part.value, '$.name') AS name,
       json_extract(part.value, '$.input') AS input,
       json_extract(part.value, '$.output') AS output,
       json_extract(part.value, '$.is_error') AS is_error
FROM nodes, json_each(nodes.parts) AS part
WHERE json_extract(part.value, '$.type') = 'tool';

-- Every id that a chat answers to: its own, its sources', and those of chats that were merged into it.
CREATE TABLE chat_ids (
    id              TEXT NOT NULL,
    conversation_id INTEGER NOT NULL,
    PRIMARY KEY (id, conversation_id)
) WITHOUT ROWID;
CREATE INDEX chat_ids_by_conversation ON chat_ids (conversation_id);

-- What its owner did to a chat. Each change is a row, so that two programs cannot undo each other's.
CREATE TABLE changes (
    conversation_id INTEGER NOT NULL,
    id              INTEGER NOT NULL,     -- rises with time
    change          TEXT NOT NULL,        -- JSON. A redaction has only a digest of its words.
    PRIMARY KEY (conversation_id, id)
) WITHOUT ROWID;

CREATE VIEW notes AS
SELECT conversation_id,
       coalesce((SELECT json_extract(change, '$.starred') FROM changes AS star
                 WHERE star.conversation_id = changes.conversation_id AND json_extract(change, '$.kind') = 'star'
                 ORDER BY id DESC LIMIT 1), 0) AS starred,
       json_group_array(json(change)) FILTER (WHERE json_extract(change, '$.kind') NOT IN ('star', 'tag')) AS changes
FROM changes GROUP BY conversation_id;

CREATE VIEW tags AS
SELECT conversation_id, tag.value AS name FROM glances, json_each(glance, '$.tags') AS tag;

-- What `add` was given. The agents' folders have an empty path.
CREATE TABLE sources (
    path    TEXT NOT NULL,
    options TEXT NOT NULL,                -- JSON: its filter, and its format and labels if named
    PRIMARY KEY (path, options)
);

-- The files that were read. A file's name can be a chat's title, so only a digest of its path is kept.
CREATE TABLE source_files (
    id     INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    stamp  TEXT NOT NULL                  -- JSON, by which a refresh sees how the file has changed
);

-- Each different copy of a chat, as it was read. The chat is what they give when they are merged.
CREATE TABLE readings (
    conversation_id INTEGER NOT NULL,
    digest          TEXT NOT NULL,
    outline         TEXT,                 -- JSON that points into `nodes`; NULL if it is the chat itself
    UNIQUE (conversation_id, digest)
);

-- Which file gives which reading. One that no file gives any more stays until another has all of it.
CREATE TABLE found_in (
    file_id         INTEGER NOT NULL,
    conversation_id INTEGER NOT NULL,     -- negative for a removed chat
    reading         TEXT NOT NULL,
    place           INTEGER NOT NULL,     -- among the file's chats; -1 if a filter chose them
    first_message   INTEGER NOT NULL,     -- a digest
    PRIMARY KEY (file_id, conversation_id, reading)
) WITHOUT ROWID;
CREATE INDEX found_in_by_conversation ON found_in (conversation_id);

-- Digests by which the copies of a chat are found.
CREATE TABLE copy_keys (
    key             TEXT NOT NULL,
    conversation_id INTEGER NOT NULL,     -- negative for a removed chat
    kind            INTEGER NOT NULL,     -- 0: its id or address, 1: its words, 2: its opening, 3: a later message
    PRIMARY KEY (key, conversation_id)
) WITHOUT ROWID;
CREATE INDEX copy_keys_by_conversation ON copy_keys (conversation_id);

-- The length and a digest of a removed chat's words, by which it is known when it has grown.
CREATE TABLE removed (
    conversation_id INTEGER PRIMARY KEY,  -- negative
    bytes           INTEGER NOT NULL,
    digest          TEXT NOT NULL
);

-- While it has a row, words that were removed or redacted may still stand in the file's free space.
CREATE TABLE unwiped (
    chat_id TEXT NOT NULL
);

-- The search index has a row for each run of a chat's nodes, so a chat that grows costs only its new end.
CREATE TABLE sections (
    id         INTEGER PRIMARY KEY,       -- conversation_id * 4096, plus its number
    digest     INTEGER NOT NULL,
    words      INTEGER NOT NULL,
    first_node INTEGER NOT NULL,
    turns      TEXT NOT NULL              -- JSON: each node's message index without tool calls and with them
);

-- It holds words in a form of Chatsift's own. SQLite before 3.43 cannot open it, so no trigger touches it.
CREATE VIRTUAL TABLE search_index USING fts5 (
    title, shown, other, private, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#.'"
);
INSERT INTO search_index (search_index, rank) VALUES ('hashsize', 8000000), ('automerge', 8);
CREATE VIRTUAL TABLE search_places USING fts5vocab (search_index, instance);
CREATE VIRTUAL TABLE search_words USING fts5vocab (search_index, row);

-- The indexed words by their first two letters, in which a search looks for other forms of a word.
CREATE TABLE vocabulary (
    start TEXT PRIMARY KEY,
    words TEXT NOT NULL                   -- in order, each between two line ends
);

-- Most clients leave foreign keys off, so deleting does not rely on them.
CREATE TRIGGER trees_deleted AFTER DELETE ON conversations BEGIN
    DELETE FROM trees WHERE conversation_id = old.id;
    DELETE FROM branches WHERE branch_id = old.id OR conversation_id = old.id;
    DELETE FROM nodes WHERE conversation_id = old.id;
    DELETE FROM pictures WHERE conversation_id = old.id;
    DELETE FROM glances WHERE conversation_id = old.id;
    DELETE FROM chat_ids WHERE conversation_id = old.id;
    DELETE FROM changes WHERE conversation_id = old.id;
    DELETE FROM readings WHERE conversation_id = old.id;
    DELETE FROM found_in WHERE conversation_id = old.id;
    DELETE FROM copy_keys WHERE conversation_id = old.id;
END;
