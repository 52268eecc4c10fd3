//! `search`, in the library and in inputs that are not kept.

use chatsift_tests::{Scratch, made};

use super::{add, found};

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
fn all_words_come_first_and_titles_weigh_most() {
    let scratch = with_chats();
    let queries: [(&str, &[&str]); 14] = [
        ("postgres", &["db", "aside"]),
        ("'docker postgres'", &["db", "aside"]),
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
        ("'\"open NEAR( * OR\"'", &[]),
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

#[test]
fn a_chat_is_found_from_what_one_half_remembers() {
    let scratch = Scratch::default();
    let chats = [
        ("forms", "Recetas Keto", "Una lista de cenas."),
        ("slip", "Clusters", "Scale the kubernetes deployment."),
        ("piece", "A bug", "Call `fetchInvoiceTotals` in src/billing/ledger.rs."),
        ("question", "Boats", "We varnished the mast in spring."),
        ("other", "Tea", "What did we do in the garden? We did what we could."),
    ];
    scratch.write("in.json", made::export(chats.map(|(id, title, text)| made::chatgpt(id, title, &[text, "Yes."]))));
    add(&scratch, "in.json");
    let remembered = [
        ("receta keto", "forms"),
        ("kuberentes", "slip"),
        ("invoice", "piece"),
        ("ledger.rs", "piece"),
        ("When did we varnish the mast?", "question"),
    ];
    for (words, id) in remembered {
        for place in ["", "in.json"] {
            assert_eq!(found(&scratch, &format!("'{words}' {place}")), [id], "{words}");
        }
    }
    let near = scratch.chatsift("search 'kuberentes scale walrus' --json").documents().remove(0);
    assert_eq!(
        near["lacks"],
        serde_json::json!([{"word": "kuberentes", "taken": "kubernetes"}, {"word": "walrus", "taken": null}])
    );
    assert!(
        near["near"] == true
            && found(&scratch, "kuberentes --exact").is_empty()
            && found(&scratch, "walrus").is_empty()
    );
}

#[test]
fn show_opens_at_the_hit_on_any_branch_and_says_how_to_resume() {
    let scratch = Scratch::default();
    let chat = made::chatgpt("1234567", "Trees", &["Which tree?", "An oak.", "Why?", "It lasts."]);
    scratch.write("in/a.json", made::export([made::with_abandoned_reply(chat, "A quince.")]));
    scratch.write("in/s.jsonl", made::claude_code("s", 2, "ok"));
    add(&scratch, "in");
    let shown = |arguments: &str| scratch.chatsift(&format!("show {arguments}")).exits(0).stdout;
    let has = |text: String| ["Which tree?", "An oak.", "It lasts.", "A quince."].map(|words| text.contains(words));
    assert_eq!(has(shown("123456")), [true, true, true, false]);
    assert_eq!(has(shown("123456 lasts")), [false, false, true, false]);
    assert_eq!(has(shown("123456 quince in/a.json")), [true, false, false, true]);
    assert!(shown("s").contains("claude --resume s\n"));
    scratch.chatsift("show 12345").exits(1);
}

#[test]
fn tags_last_through_refreshes_and_move_with_a_library() {
    let scratch = Scratch::default();
    let write = |texts: &[&str]| {
        scratch.write("in.json", made::export(["a", "b", "c"].map(|id| made::chatgpt(id, "Kites", texts))))
    };
    write(&["Hi"]);
    for command in ["add in.json", "tag Toys a b", "tag toys a --remove"] {
        scratch.chatsift(command).exits(0);
    }
    scratch.chatsift("tag toys c unknown").exits(1);
    write(&["Hi", "Ho"]);
    assert_eq!(add(&scratch, ""), [0, 3, 0]);
    add(&scratch, "library.sqlite --library copy.sqlite");
    for command in ["list", "search kite", "list --library copy.sqlite"] {
        assert_eq!(scratch.chatsift(&format!("{command} --tag TOYS --json")).each("id"), ["b"], "{command}");
    }
}

#[test]
fn irregular_forms_joined_words_and_a_slip_with_a_stem_are_found() {
    let scratch = Scratch::default();
    let texts = [("a", "I bought it"), ("b", "On black holes"), ("c", "A recommender"), ("d", "Es recomendable")];
    scratch.write("in", made::export(texts.map(|(id, text)| made::chatgpt(id, "", &[text]))));
    for (query, id) in [("buy", "a"), ("buying", "a"), ("blackholes", "b"), ("recomender", "c")] {
        assert!(found(&scratch, &format!("{query} in")).contains(&id.to_owned()), "{query}");
    }
}

#[test]
fn equal_rows_are_found_under_an_id_that_their_file_answers_to_and_an_unknown_id_is_named() {
    let scratch = Scratch::default();
    scratch.write("in", "{\"messages\": [{\"role\": \"user\", \"content\": \"Kites\"}]}\n".repeat(2));
    let ids = scratch.chatsift("list in --json").each("id");
    assert_eq!(found(&scratch, "kites in"), ids);
    scratch
        .chatsift(&format!("list in --id {} --id nope", ids[0]))
        .exits(0)
        .says("no conversation has the id \"nope\"");
}
