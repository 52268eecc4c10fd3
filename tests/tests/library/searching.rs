//! `search`, in the library and in inputs that are not kept.

use chatsift_tests::{Scratch, made};

use crate::{add, found};

fn with_chats() -> Scratch {
    let database =
        made::chatgpt("db", "Postgres at home", &["How do I run it?", "Use Docker and a **connection** pool."]);
    let chats = [
        made::chatgpt("aside", "Weekend", &["Dinner first, then the postgres logs.", "Try phở bò, then a café."]),
        made::with_abandoned_reply(database, "Ask in Zanzibar."),
        made::chatgpt(
            "code",
            "Languages",
            &["Is C++ or Node.js quicker? I don't know.", "```rust\nsnake_case();\n```"],
        ),
        made::chatgpt("zh", "问题", &["什么是大语言模型呢？", "它是用Python训练的程序。"]),
        made::chatgpt("plain", "Letters", &["C is for cat, and a pool has no connection.", "Yes."]),
    ];
    let scratch = Scratch::default();
    scratch.write("in/chats.json", made::export(chats));
    scratch.write("in/log.jsonl", made::claude_code("log", 1, "zebrawood"));
    scratch.write("in/paste.txt", "User: Name a kite.\nAssistant: Skylark.\n");
    add(&scratch, "in");
    scratch
}

#[test]
fn all_words_are_wanted_and_titles_weigh_most() {
    let scratch = with_chats();
    let queries: [(&str, &[&str]); 14] = [
        ("postgres", &["db", "aside"]),
        ("'docker postgres'", &["db"]),
        ("'postgres -docker'", &["aside"]),
        ("'-docker -postgres -c -c++ -python -kite'", &["log"]),
        ("'\"a connection pool\"'", &["db"]),
        ("'PHO bo cafe'", &["aside"]),
        ("zanzi*", &["db"]),
        ("c++", &["code"]),
        ("\"node.js don't\"", &["code"]),
        ("snake_case", &["code"]),
        ("模型", &["zh"]),
        ("python", &["zh"]),
        ("'\"open NEAR( * OR'", &[]),
        ("''", &[]),
    ];
    for (query, wanted) in queries {
        assert_eq!(found(&scratch, query), wanted, "{query}");
        assert_eq!(found(&scratch, &format!("{query} in")), wanted, "{query} in the inputs");
    }
}

#[test]
fn a_hit_says_where_it_is_and_marks_the_words() {
    let scratch = with_chats();
    let places = [
        ("docker", "message", "Use [Docker] and a connection pool."),
        ("zanzibar", "branch", "Ask in [Zanzibar]."),
        ("zebrawood", "tool", "[zebrawood]"),
    ];
    for (word, place, snippet) in places {
        let run = scratch.chatsift(&format!("search {word} --json")).exits(0);
        assert_eq!((run.each("found_in"), run.each("snippet")), (vec![place.into()], vec![snippet.into()]));
    }
}

#[test]
fn the_command_that_is_shown_opens_the_hit() {
    let scratch = with_chats();
    for word in ["Skylark", "Zanzibar", "zebrawood"] {
        let said = scratch.chatsift(&format!("search {word}")).exits(0).stderr;
        let arguments = said.split('`').find_map(|piece| piece.strip_prefix("chatsift ")).expect("a command");
        assert!(scratch.chatsift(arguments).exits(0).stdout.contains(word), "{arguments}");
    }
}

#[test]
fn filters_narrow_every_command() {
    let scratch = with_chats();
    assert_eq!(found(&scratch, "postgres --limit 1"), ["db"]);
    assert!(found(&scratch, "postgres --site claude-code").is_empty());
    for (filter, wanted) in [
        ("--site claude-code", "log"),
        ("--project SHOP", "log"),
        ("--model claude", "log"),
        ("--updated-since 2026-03-01", "log"),
        ("--language rs", "code"),
    ] {
        for from in ["", "in"] {
            assert_eq!(scratch.chatsift(&format!("list {from} --json {filter}")).each("id"), [wanted], "{filter}");
        }
    }
}
