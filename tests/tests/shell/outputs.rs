//! The documents and the data files.

use std::io::Read;

use chatsift_tests::{Scratch, convert_hosted, fixtures, hosted};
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
        for document in convert_hosted("-", &[], case.run_hosted(&case.input).stdout.as_bytes()).stdout.lines() {
            let markdown = hosted(["convert", "-", "-f", "md"], document.as_bytes()).stdout;
            let again = convert_hosted("-", &[], markdown.as_bytes());
            assert_eq!(again.stdout.trim_end(), document, "{}", case.name);
        }
    }
}

#[test]
fn plain_text_has_no_markup() {
    let text = with_answer(NESTED).chatsift("convert in -f txt").stdout;
    let expected = "--- Assistant ---\n\nPlan\n\n3. Three and a link (https://example.org/?a=1&b=2)\n   - inner\n4. Four\n\n| Quoted  twice\n\n\tx < y␛\n";
    assert_eq!(text, expected);
}

#[test]
fn the_page_runs_and_loads_nothing() {
    let page = Scratch::default().chatsift("convert $TOUR --id t1 -f html").stdout;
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
        scratch.chatsift(&format!("convert in -o out.{format}")).exits(0);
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
    scratch.chatsift("convert $TOUR -f code -o .").exits(0);
    scratch.chatsift("convert $TOUR -f csv -o .").exits(0).says("1 of 4");
    assert_eq!(scratch.names(""), ["1-1.csv", "1-1.py", "3-1.rs"].map(|end| format!("2026-01-01 Prices a b {end}")));
    assert_eq!(scratch.read("2026-01-01 Prices a b 3-1.rs"), "fn main() {}\n");
    scratch.chatsift("convert $TOUR --id t2 -f csv -o .").exits(1).says("nothing in the selection");
}
