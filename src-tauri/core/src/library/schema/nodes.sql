-- What a chat holds. `conversation_id` is always that of the branch on screen.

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

CREATE VIEW edits AS
SELECT nodes.conversation_id, nodes.id AS node_id, nodes.created_at,
       json_extract(part.value, '$.title') AS title,
       json_extract(part.value, '$.old') AS old,
       json_extract(part.value, '$.new') AS new
FROM nodes, json_each(nodes.parts) AS part
WHERE json_extract(part.value, '$.type') = 'edit';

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
