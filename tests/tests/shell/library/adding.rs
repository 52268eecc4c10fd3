//! `add`, `remove`, `sources` and `stats`.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use chatsift_tests::{Scratch, fixtures, made};
use serde_json::json;

use super::{add, bytes, found};

#[test]
fn nothing_is_kept_unless_it_is_asked_for() {
    let scratch = Scratch::default();
    assert_eq!(found(&scratch, "ziens $TOUR"), ["t2"]);
    for command in ["list", "convert", "add", "search tea", "stats", "remove t1"] {
        scratch.chatsift(command).exits(2).says("chatsift add INPUT");
    }
    assert!(scratch.names("").is_empty());
}

#[test]
fn a_refresh_takes_what_changed_and_a_chat_outlives_its_log() {
    let scratch = Scratch::default();
    scratch.write("logs/a.jsonl", made::claude_code("a", 1, "ok"));
    scratch.write("logs/b.jsonl", made::claude_code("b", 1, "zebrawood"));
    assert_eq!([add(&scratch, "logs"), add(&scratch, "")], [[2, 0, 0], [0, 0, 2]]);

    scratch.write("logs/a.jsonl", made::claude_code("a", 2, "ok"));
    scratch.write("logs/c.jsonl", made::claude_code("c", 1, "ok"));
    fs::remove_file(scratch.path("logs/b.jsonl")).unwrap();
    assert_eq!(add(&scratch, ""), [1, 1, 0]);
    assert_eq!(found(&scratch, "zebrawood"), ["b"]);
}

#[test]
fn an_unchanged_file_is_not_read_again() {
    let scratch = Scratch::default();
    scratch.write("a.txt", "User: Tea?\nAssistant: Green.\n");
    add(&scratch, "a.txt");
    let time = scratch.path("a.txt").metadata().unwrap().modified().unwrap();
    scratch.write("a.txt", "User: Tea?\nAssistant: Black.\n");
    fs::File::options().write(true).open(scratch.path("a.txt")).unwrap().set_modified(time).unwrap();
    assert_eq!([add(&scratch, ""), add(&scratch, "--force")], [[0, 0, 1], [0, 1, 0]]);
}

#[test]
fn the_agents_folders_are_found_also_where_their_variables_move_them() {
    let scratch = Scratch::default();
    scratch.write("elsewhere/projects/-shop/a.jsonl", made::claude_code("a", 1, "ok"));
    let mut command = scratch.command("add --agents --json");
    let run = chatsift_tests::Run::from(command.env("CLAUDE_CONFIG_DIR", scratch.path("elsewhere")).output().unwrap());
    run.exits(0);
    assert_eq!(found(&scratch, "prompt --project /home/ann/shop --model claude-x"), ["a"]);
}

#[test]
fn a_forgotten_source_is_not_refreshed_and_its_chats_stay() {
    let scratch = Scratch::default();
    scratch.write("logs/a.jsonl", made::claude_code("a", 1, "ok"));
    add(&scratch, "logs");
    assert!(scratch.chatsift("sources").exits(0).stdout.trim_end().ends_with("logs"));
    assert_eq!(scratch.chatsift("sources --forget logs").exits(0).stdout, "");
    scratch.write("logs/b.jsonl", made::claude_code("b", 1, "ok"));
    assert_eq!(add(&scratch, ""), [0, 0, 0]);
    assert_eq!(scratch.chatsift("list --json").each("id"), ["a"]);
}

#[test]
fn pictures_outlive_their_export() {
    let scratch = Scratch::default();
    scratch.write("export.zip", fs::read(fixtures::path("chatgpt/image.zip")).unwrap());
    add(&scratch, "export.zip");
    fs::remove_file(scratch.path("export.zip")).unwrap();
    assert!(scratch.chatsift("convert --images embed -f jsonl").exits(0).stdout.contains("data:image/png;base64,"));
}

#[test]
fn a_removed_chat_leaves_no_word_and_does_not_come_back() {
    let scratch = Scratch::default();
    let chats = |reply| [made::chatgpt("a", "Keep", &["Hi", "Hello"]), made::chatgpt("b", "Drop", reply)];
    scratch.write("in.json", made::export(chats(&["My xylophonist"])));
    add(&scratch, "in.json");
    scratch.chatsift("remove b unknown").exits(1).says("unknown");
    scratch.chatsift("remove b").exits(0).says("Removed 1 conversation: \"Drop\"");

    scratch.write("in.json", made::export(chats(&["My xylophonist", "Noted"])));
    scratch.chatsift("add").exits(0).says("1 conversation that was removed");
    assert_eq!(scratch.chatsift("list --json").each("id"), ["a"]);
    for name in scratch.names("").iter().filter(|name| name.starts_with("library.sqlite")) {
        assert!(!String::from_utf8_lossy(&bytes(&scratch, name)).contains("ylophonist"), "{name}");
    }
    assert_eq!(add(&scratch, "--force"), [1, 0, 1]);
}

#[test]
fn a_removed_greeting_keeps_no_later_chat_out() {
    let (scratch, greeting) = (Scratch::default(), "User: Hi\nAssistant: Hello! How can I help you?\n");
    scratch.write("hi.txt", greeting);
    add(&scratch, "hi.txt");
    scratch.chatsift(&format!("remove {}", scratch.chatsift("list --json").each("id")[0])).exits(0);
    scratch.chatsift("add hi.txt").says("1 conversation that was removed");
    scratch.write("later/fish.txt", format!("{greeting}User: Name a fish.\nAssistant: Cod.\n"));
    assert_eq!(add(&scratch, "later"), [1, 0, 0]);
}

#[test]
fn a_removed_chat_stays_out_without_its_first_exchange() {
    let scratch = Scratch::default();
    let exchanges =
        ["fish", "bird", "tree"].map(|it| format!("User: Please name a {it}.\nAssistant: I know no {it}.\n"));
    scratch.write("texts/a.txt", exchanges.concat());
    add(&scratch, "texts");
    scratch.chatsift(&format!("remove {}", scratch.chatsift("list --json").each("id")[0])).exits(0);
    scratch.write("texts/b.txt", exchanges[1..].concat());
    assert_eq!(add(&scratch, "texts")[0], 0);
}

#[test]
fn an_edit_after_a_renaming_is_on_screen() {
    let scratch = Scratch::default();
    let text = |fish| format!("User: Name a fish.\nAssistant: {fish}\nUser: And a bird?\nAssistant: A wren will do.\n");
    scratch.write("texts/a.txt", text("The haddock is one."));
    add(&scratch, "texts");
    fs::rename(scratch.path("texts/a.txt"), scratch.path("texts/b.txt")).unwrap();
    add(&scratch, "");
    scratch.write("texts/b.txt", text("Cod."));
    assert_eq!(add(&scratch, ""), [0, 1, 0]);
    assert_eq!(scratch.chatsift("convert -f jsonl").contents()[1], "Cod.");
    assert!(scratch.chatsift("convert -f jsonl --branches all").stdout.contains("haddock"));
}

#[test]
fn statistics_count_each_token_once() {
    let scratch = Scratch::default();
    scratch.write("a.jsonl", made::claude_code("a", 2, "ok"));
    add(&scratch, "a.jsonl $TOUR");
    let wanted = json!({"site": "claude-code", "month": "2026-03", "conversations": 1, "messages": 4, "tokens": 440,
        "input_tokens": 400, "output_tokens": 40, "cache_read_tokens": 0, "cache_write_tokens": 0});
    for from in ["", "a.jsonl $TOUR"] {
        let run = scratch.chatsift(&format!("stats {from} --by site,month --json --site claude-code")).exits(0);
        assert_eq!(run.documents(), std::slice::from_ref(&wanted));
    }
}

#[test]
fn watching_follows_a_folder() {
    let scratch = Scratch::default();
    scratch.write("logs/a.jsonl", made::claude_code("a", 1, "ok"));
    add(&scratch, "logs");
    let mut watcher = scratch.command("add --watch").stderr(Stdio::null()).spawn().unwrap();
    let is_found_soon = |word| {
        let is_found = || !found(&scratch, word).is_empty();
        (0..300).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            is_found()
        })
    };
    // The first may be taken at the start, so only the second shows that it goes on.
    let taken = ["quokka", "numbat"].map(|word| {
        scratch.write(&format!("logs/{word}.jsonl"), made::claude_code(word, 1, word));
        is_found_soon(word)
    });
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(taken, [true, true]);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_library() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::default();
    add(&scratch, "$TOUR");
    assert_eq!(scratch.path("library.sqlite").metadata().unwrap().permissions().mode() & 0o077, 0);
}
