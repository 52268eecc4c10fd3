//! The documents and the data files.
#![cfg(unix)]

use std::io::Read;

use chatsift_tests::{Scratch, convert, fixtures};
use rusqlite::Connection;
use serde_json::json;

const NESTED: &str = "## Plan\n\n3. **Three** and [a link](https://example.org/?a=1&b=2)\n   - `inner`\n4. Four\n\n> Quoted  twice\n\n```\n\tx < y\u{1b}\n```";

fn with_answer(content: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("in", json!([{"role": "assistant", "content": content}]).to_string());
    scratch
}

#[test]
fn markdown_of_every_fixture_converts_back() {
    for case in fixtures::cases().into_iter().filter(|case| case.status() == 0) {
        let scratch = Scratch::default();
        for document in convert("-", &[], case.run(&case.input).stdout.as_bytes()).stdout.lines() {
            scratch.write("in", document);
            let again = scratch
                .run("chatsift convert in -f md | chatsift convert - -f jsonl --exported-at 2026-12-25T00:00:00Z");
            assert_eq!(again.stdout.trim_end(), document, "{}", case.name);
        }
    }
}

#[test]
fn plain_text_has_no_markup() {
    let text = with_answer(NESTED).run("chatsift convert in -f txt").stdout;
    let expected = "--- Assistant ---\n\nPlan\n\n3. Three and a link (https://example.org/?a=1&b=2)\n   - inner\n4. Four\n\n| Quoted  twice\n\n\tx < y␛\n";
    assert_eq!(text, expected);
}

#[test]
fn the_page_runs_and_loads_nothing() {
    let page = Scratch::default().run("chatsift convert $TOUR --id t1 -f html").stdout;
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("<table>") && page.contains("class=\"keyword\""));
    assert!(["<script", "<link", "@import", "url(", "src=\"http", "\u{1b}"].iter().all(|live| !page.contains(live)));
}

#[test]
fn word_processor_files_are_well_formed_and_have_real_structure() {
    let picture = "![dot](data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=)";
    let scratch = with_answer(&format!("{NESTED}\n\n| a |\n|---|\n| 猫 &#1; |\n\n{picture}"));
    let formats = [
        ("docx", "word/document.xml", ["tbl", "numPr", "hyperlink", "drawing", "tab"]),
        ("odt", "content.xml", ["table", "list-item", "a", "image", "h"]),
    ];
    for (format, main, elements) in formats {
        scratch.run(&format!("chatsift convert in -o out.{format}")).exits(0);
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(scratch.path(&format!("out.{format}"))).unwrap()).unwrap();
        assert!(zip.index_for_name(main).is_some() && zip.file_names().flatten().any(|name| name.ends_with(".gif")));
        for index in 0..zip.len() {
            let (mut entry, mut xml) = (zip.by_index(index).unwrap(), String::new());
            let name = entry.name().unwrap().into_owned();
            if name.ends_with(".xml") || name.ends_with(".rels") {
                entry.read_to_string(&mut xml).unwrap();
                let document = roxmltree::Document::parse(&xml).unwrap_or_else(|error| panic!("{name}: {error}"));
                let has = |element: &str| document.descendants().any(|node| node.tag_name().name() == element);
                assert!(name != main || (elements.into_iter().all(has) && xml.contains("x &lt; y␛")), "{xml}");
            }
        }
    }
}

#[test]
fn code_and_tables_get_a_file_each() {
    let scratch = Scratch::default();
    scratch.run("chatsift convert $TOUR -f code -o . && chatsift convert $TOUR -f csv -o .").exits(0).says("1 of 4");
    assert_eq!(scratch.names(""), ["1-1.csv", "1-1.py", "3-1.rs"].map(|end| format!("2026-01-01 Prices a b {end}")));
    assert_eq!(scratch.read("2026-01-01 Prices a b 3-1.rs"), "fn main() {}\n");
    scratch.run("chatsift convert $TOUR --id t2 -f csv -o .").exits(1).says("nothing in the selection");
}

fn column(scratch: &Scratch, query: &str) -> rusqlite::Result<Vec<String>> {
    Connection::open(scratch.path("a.sqlite"))?.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

#[test]
fn a_database_is_refreshed_by_a_newer_export_and_not_by_an_older_one() {
    let scratch = Scratch::default();
    let newer = scratch.run("cat $TOUR").stdout.replace("Tot ziens", "Vaarwel").replace("1769904099", "1769999999");
    scratch.write("newer.json", newer);
    let found = |word| {
        column(&scratch, &format!("SELECT content FROM messages_fts WHERE messages_fts MATCH '{word}'")).unwrap()
    };

    scratch.run("for _ in 1 2; do chatsift convert $TOUR -o a.sqlite; done").exits(0);
    assert_eq!((found("ziens"), found("zoe")), (vec!["Tot ziens".to_owned()], vec!["Dag, Zoë.".to_owned()]));
    scratch.run("chatsift convert newer.json -o a.sqlite").exits(0).says("1 conversation replaced");
    scratch.run("chatsift convert $TOUR -o a.sqlite").exits(0).says("1 older or equal copy");
    assert_eq!((found("ziens").len(), found("vaarwel").len()), (0, 1));

    let counts = "SELECT (SELECT count(*) FROM conversations) || ' ' || count(DISTINCT message_id) || ' ' || group_concat(language) FROM segments";
    assert_eq!(column(&scratch, counts).unwrap(), ["4 10 python,rust"]);
    assert_eq!(column(&scratch, "PRAGMA integrity_check").unwrap(), ["ok"]);
}

#[test]
fn a_copy_without_a_time_does_not_replace_one_with_a_time() {
    let scratch = Scratch::default();
    scratch
        .run("chatsift convert $TOUR -o a.sqlite && chatsift convert $TOUR --id t1 --only code --details -o cut.json")
        .exits(0);
    scratch
        .run("chatsift convert cut.json -o a.sqlite")
        .exits(0)
        .says("1 older or equal copy")
        .says("Converted 0 of 1");
}

#[test]
fn a_deleted_conversation_leaves_no_rows_behind() {
    let scratch = Scratch::default();
    scratch.run("chatsift convert $TOUR -o a.sqlite").exits(0);
    let delete = "PRAGMA foreign_keys = OFF; DELETE FROM conversations";
    Connection::open(scratch.path("a.sqlite")).unwrap().execute_batch(delete).unwrap();
    assert!(column(&scratch, "SELECT role FROM messages UNION SELECT type FROM segments").unwrap().is_empty());
    scratch.run("chatsift convert $TOUR -o a.sqlite").exits(0);
}

#[test]
fn a_branch_that_comes_on_screen_is_not_stored_twice() {
    let scratch = Scratch::default();
    let answer =
        |text| json!({"parent": "q", "message": {"author": {"role": "assistant"}, "content": {"parts": [text]}}});
    for (time, shown) in [(1_800_000_000, "a"), (1_900_000_000, "b")] {
        let mapping = json!({"a": answer("Oak."), "b": answer("Elm.")});
        scratch.write(
            "in",
            json!({"id": "c", "update_time": time, "current_node": shown, "mapping": mapping}).to_string(),
        );
        scratch.run("chatsift convert in --branches all -o a.sqlite").exits(0);
    }
    assert_eq!(column(&scratch, "SELECT content FROM messages ORDER BY content").unwrap(), ["Elm.", "Oak."]);
}

#[test]
fn branches_and_chats_without_an_id_are_stored_once_each() {
    let scratch = with_answer("No id.");
    let save = "chatsift convert in $FIXTURES/chatgpt/all-branches.json -o a.sqlite";
    scratch.run(&format!("{save} && {save} --branches all && {save} --branches all")).exits(0);
    let answers = column(&scratch, "SELECT content FROM messages WHERE role = 'assistant' ORDER BY content").unwrap();
    assert_eq!(answers, ["Birch.", "No id.", "Oak."]);
}

#[test]
fn any_other_file_is_refused_untouched() {
    let scratch = Scratch::default();
    Connection::open(scratch.path("theirs.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (a); PRAGMA user_version = 1")
        .unwrap();
    scratch.run("chatsift convert $TOUR -o later.db && echo words > text.db").exits(0);
    Connection::open(scratch.path("later.db")).unwrap().execute_batch("PRAGMA user_version = 999").unwrap();
    for name in ["theirs.db", "later.db", "text.db"] {
        scratch
            .run(&format!("cp {name} before; chatsift convert $TOUR -o {name}"))
            .exits(1)
            .says("not a Chatsift database");
        scratch.run(&format!("cmp {name} before")).exits(0);
    }
}
