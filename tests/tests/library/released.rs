//! What a release stored opens whole.

use std::path::Path;

use chatsift_tests::Scratch;

use crate::{bytes, column, found, open};

const SAME_TIME: &str = "--exported-at 2026-12-26T00:00:00Z";

/// Every value that the tables of version 1 hold.
const FIRST_VERSION: &str = r#"
    SELECT json_array(c.id, site, source_id, leaf, title, c.url, c.created_at, updated_at, message_count,
        m.id, m.position, role, content, m.created_at, model, s.position, type, text, language, s.url, headers, "rows")
    FROM conversations c JOIN messages m ON m.conversation_id = c.id JOIN segments s ON s.message_id = m.id
    ORDER BY c.id, m.position, s.position"#;

fn with_released_files() -> Scratch {
    let scratch = Scratch::default();
    for name in ["chats.sqlite", "chats.jsonl", "chat.md"] {
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("released").join(name);
        scratch.write(name, std::fs::read(released).expect("a released file"));
    }
    scratch
}

#[test]
fn json_and_markdown_are_read_and_written_as_before() {
    let scratch = with_released_files();
    for input in ["chats.jsonl", "$TOUR"] {
        let run = scratch.chatsift(&format!("convert {input} --details -f jsonl {SAME_TIME}")).exits(0);
        assert_eq!(run.stdout, scratch.read("chats.jsonl"));
    }
    for input in ["chat.md", "$TOUR --id t1"] {
        assert_eq!(scratch.chatsift(&format!("convert {input} -f md")).exits(0).stdout, scratch.read("chat.md"));
    }
}

#[test]
fn a_database_is_read_and_searched_untouched() {
    let scratch = with_released_files();
    let before = bytes(&scratch, "chats.sqlite");
    let mut stored = column(&scratch, "chats.sqlite", "SELECT content FROM messages");
    let mut read = scratch.chatsift("convert chats.sqlite --branches all -f jsonl").exits(0).contents();
    stored.sort();
    read.sort();
    assert_eq!(read, stored);
    assert_eq!(found(&scratch, "ziens --library chats.sqlite"), ["t2"]);
    assert!(bytes(&scratch, "chats.sqlite") == before);
}

#[test]
fn writing_migrates_a_database_and_keeps_its_rows() {
    for command in ["convert $TOUR new.txt -o", "add $TOUR new.txt --library"] {
        let scratch = with_released_files();
        scratch.write("new.txt", "User: Quince?\nAssistant: Yes.\n");
        let before = column(&scratch, "chats.sqlite", FIRST_VERSION);
        scratch.chatsift(&format!("{command} chats.sqlite")).exits(0);
        let after = column(&scratch, "chats.sqlite", FIRST_VERSION);
        assert_eq!((&after[..before.len()], after.len()), (&before[..], before.len() + 2));

        let recipe = "SELECT m.content FROM messages_fts JOIN messages m ON m.id = messages_fts.rowid
                      WHERE messages_fts MATCH 'ziens OR quince' ORDER BY m.id";
        assert_eq!(column(&scratch, "chats.sqlite", recipe), ["Tot ziens", "Quince?"]);
        assert_eq!(column(&scratch, "chats.sqlite", "SELECT 'v' || user_version FROM pragma_user_version"), ["v2"]);
        assert_eq!(scratch.chatsift("list chats.sqlite --branches all --json").documents().len(), 9);
    }
}

#[test]
fn a_failed_migration_changes_nothing() {
    let scratch = with_released_files();
    // Version 2 wants this name, after it has made other tables.
    open(&scratch, "chats.sqlite").execute_batch("CREATE TABLE pictures (mine)").unwrap();
    let before = bytes(&scratch, "chats.sqlite");
    for command in ["convert $TOUR -o", "add $TOUR --library"] {
        scratch.chatsift(&format!("{command} chats.sqlite")).exits(1).says("pictures");
        assert!(bytes(&scratch, "chats.sqlite") == before, "{command}");
    }
}
