//! What a release stored opens whole.

use std::path::Path;

use chatsift_tests::Scratch;

use super::{bytes, column, found, open};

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
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("released/75298bf").join(name);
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
        assert_eq!(column(&scratch, "chats.sqlite", "SELECT 'v' || user_version FROM pragma_user_version"), ["v3"]);
        assert_eq!(scratch.chatsift("list chats.sqlite --branches all --json").documents().len(), 9);
        assert_eq!(found(&scratch, "quince --library chats.sqlite").len(), 1);

        let after = column(&scratch, "chats.sqlite", FIRST_VERSION);
        assert_eq!((&after[..before.len()], after.len()), (&before[..], before.len() + 2));
        let recipe = "SELECT m.content FROM messages_fts JOIN messages m ON m.id = messages_fts.rowid
                      WHERE messages_fts MATCH 'ziens OR quince' ORDER BY m.id";
        assert_eq!(column(&scratch, "chats.sqlite", recipe), ["Tot ziens", "Quince?"]);
    }
}

fn second_release(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("released/9509028").join(name)).expect("a released file")
}

#[test]
fn a_library_of_the_second_version_has_its_edits_before_and_after_it_is_migrated() {
    let scratch = Scratch::default();
    scratch.write("library.sqlite", second_release("library.sqlite"));
    scratch.write("conversations.json", second_release("exports/conversations.json"));
    scratch.write("codex.jsonl", second_release("logs/codex.jsonl"));
    let tokens = || scratch.chatsift("stats --id x --json").exits(0).documents()[0]["tokens"].clone();
    for is_migrated in [false, true] {
        assert_eq!(scratch.chatsift("list --starred --json").each("title"), ["Old oaks"]);
        assert_eq!(
            scratch.chatsift("list --json").each("id"),
            ["oaks", "work", "garden", "shop", "x", "chat-44b0439a8e"]
        );
        assert_eq!(scratch.chatsift("list --id oaks --branches all --json").documents().len(), 2);
        // That release stored one id for a corrected paste, and printed another.
        assert_eq!(scratch.chatsift("convert --id chat-dca28c0a8d -f jsonl").contents().len(), 2);
        assert!(scratch.chatsift("convert --id garden --images embed").stdout.contains("data:image/png"));
        let work = |more: &str| scratch.chatsift(&format!("convert --id work -f jsonl {more}")).exits(0).contents();
        assert_eq!(work("").len() + 1, work("--with private").len());
        assert!(!work("--with private").concat().contains("Initech"));
        assert_eq!(tokens(), if is_migrated { 550 } else { 1650 });
        assert_eq!(bytes(&scratch, "library.sqlite") == second_release("library.sqlite"), !is_migrated);
        scratch.chatsift("add conversations.json codex.jsonl").exits(0);
    }
    assert!(!String::from_utf8_lossy(&bytes(&scratch, "library.sqlite")).to_lowercase().contains("initech"));
}

#[test]
fn a_file_that_is_now_read_otherwise_stays_the_chat_of_the_second_version() {
    let scratch = Scratch::default();
    scratch.write("library.sqlite", second_release("library.sqlite"));
    let walk = String::from_utf8(second_release("walk.txt")).unwrap();
    let [prompt, reply] = Vec::from_iter(walk.lines().filter(|line| !line.is_empty()))[..] else { panic!("{walk}") };
    scratch.write("walk.txt", format!("You said:\n{prompt}\nChatGPT said:\n{reply}\n"));
    let path = scratch.path("walk.txt").canonicalize().unwrap();
    let moved = "UPDATE source_files SET path = ? WHERE path = '/home/ann/walk.txt'";
    open(&scratch, "library.sqlite").execute(moved, [path.to_str()]).unwrap();
    scratch.chatsift("add walk.txt --site claude");
    scratch.chatsift("add walk.txt").exits(0).says("0 new, 1 updated");
    assert_eq!(scratch.chatsift("list --id chat-44b0439a8e --json").each("site"), ["chatgpt"]);
}

#[test]
fn a_removal_of_the_second_version_takes_no_other_chat_with_it() {
    let scratch = Scratch::default();
    let chat = |topic: &str| {
        let exchanges = ["sow", "water"]
            .map(|verb| format!("User: How do I {verb} {topic}?\nAssistant: You {verb} {topic} early.\n"));
        format!("User: Hi\nAssistant: Hello! How can I help you today?\n{}", exchanges.concat())
    };
    scratch.write("chat.txt", chat("peas"));
    scratch.chatsift("add chat.txt").exits(0);
    let id = scratch.chatsift("list --json").each("id").remove(0);
    scratch.chatsift(&format!("remove {id}")).exits(0);
    // A migration leaves only the key.
    let forget =
        "DELETE FROM removed; DELETE FROM copy_keys WHERE kind = 3; DELETE FROM found_in; DELETE FROM source_files";
    open(&scratch, "library.sqlite").execute_batch(forget).unwrap();
    scratch.chatsift("add chat.txt").says("0 new");
    scratch.write("chat.txt", chat("beans"));
    scratch.chatsift("add chat.txt").exits(0).says("1 new");
}

#[test]
fn a_log_of_openclaw_is_the_chat_that_was_kept_as_one_of_pi() {
    let scratch = Scratch::default();
    for (name, folder, said) in [("a.jsonl", "/srv", "1 new"), ("b.jsonl", "/srv/.openclaw", "0 new")] {
        let header =
            format!(r#"{{"type": "session", "id": "s1", "timestamp": "2026-03-01T09:00:00Z", "cwd": "{folder}"}}"#);
        let prompt = r#"{"type": "message", "message": {"role": "user", "content": "Sow the peas."}}"#;
        scratch.write(name, format!("{header}\n{prompt}\n"));
        scratch.chatsift(&format!("add {name}")).exits(0).says(said);
    }
}

#[test]
fn the_trees_the_database_and_the_refreshed_folder_of_the_second_release_go_on() {
    let scratch = Scratch::default();
    let notes =
        chatsift_tests::fixtures::entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("released/9509028/notes"));
    let notes =
        notes.iter().filter(|path| path.is_file()).map(|path| format!("notes/{}", path.file_name().unwrap().display()));
    let inputs = ["trees.jsonl", "chats.sqlite", "exports/conversations.json", "exports/file_00ab-bed.png"];
    notes.chain(inputs.map(String::from)).for_each(|name| scratch.write(&name, second_release(&name)));
    for input in ["trees.jsonl", "chats.sqlite"] {
        let read =
            |input| scratch.chatsift(&format!("convert {input} --id oaks --branches all -f jsonl")).exits(0).contents();
        assert_eq!(read(input), read("exports"));
    }
    let written = || scratch.names("notes").into_iter().filter(|name| name.ends_with(".md")).collect::<Vec<_>>();
    let before = written();
    scratch.chatsift("convert exports -f md -o notes/ --update").exits(0);
    assert_eq!(written(), before);
    // That release did not record what it redacted in the other chats' files.
    scratch.write("notes/.chatsift-files", second_release("notes/.chatsift-files"));
    scratch
        .chatsift("convert exports --id oaks -f md -o notes/ --update --redact-text oak")
        .exits(0)
        .says("less redaction");
}

#[test]
fn a_failed_migration_changes_nothing() {
    let scratch = with_released_files();
    // The migration wants this name, after it has made other tables.
    open(&scratch, "chats.sqlite").execute_batch("CREATE TABLE pictures (mine)").unwrap();
    let before = bytes(&scratch, "chats.sqlite");
    for command in ["convert $TOUR -o", "add $TOUR --library"] {
        scratch.chatsift(&format!("{command} chats.sqlite")).exits(1).says("pictures");
        assert!(bytes(&scratch, "chats.sqlite") == before, "{command}");
    }
}

#[test]
fn whatever_upgrades_a_library_wipes_what_was_redacted() {
    for command in ["add", "tag old oaks"] {
        let scratch = Scratch::default();
        scratch.write("library.sqlite", second_release("library.sqlite"));
        scratch.chatsift(command);
        assert!(
            !String::from_utf8_lossy(&bytes(&scratch, "library.sqlite")).to_lowercase().contains("initech"),
            "{command}"
        );
    }
}
