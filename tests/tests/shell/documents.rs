//! What the documents show of a chat, and what each format adds.

use std::io::{Cursor, Read};

use chatsift_tests::Scratch;
use chatsift_tests::made::{chatgpt, export};
use serde_json::json;

fn with_messages(messages: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::default();
    let messages: Vec<_> = messages.iter().map(|(role, content)| json!({"role": role, "content": content})).collect();
    scratch.write("in", json!(messages).to_string());
    scratch
}

fn with_reply(content: &str) -> Scratch {
    with_messages(&[("assistant", content)])
}

fn bytes(scratch: &Scratch, file: &str) -> Vec<u8> {
    std::fs::read(scratch.path(file)).expect("the file was written")
}

/// One part of a zipped document, which must be well-formed.
fn part(scratch: &Scratch, file: &str, name: &str) -> String {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes(scratch, file))).expect("it is a zip");
    let mut xml = String::new();
    zip.by_name(name).expect("it has the part").read_to_string(&mut xml).expect("the part is text");
    roxmltree::Document::parse(&xml).expect("the part is well-formed");
    xml
}

/// The markup of the text, in one of the formats that have any.
fn markup(scratch: &Scratch, format: &str, options: &str) -> String {
    let file = format!("out.{format}");
    scratch.chatsift(&format!("convert in -o {file} --force {options}")).exits(0);
    match format {
        "docx" => part(scratch, &file, "word/document.xml"),
        "odt" => part(scratch, &file, "content.xml"),
        _ => String::from_utf8_lossy(&bytes(scratch, &file)).into_owned(),
    }
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece} in {text}");
    }
}

#[test]
fn a_prompt_is_not_read_as_markdown() {
    let scratch = with_messages(&[("user", "def __init__(*a, **b):\n    x**2 * y**2\n# $c$")]);
    for format in ["txt", "html", "docx", "odt"] {
        assert_has(&markup(&scratch, format, ""), &["def __init__(*a, **b):", "x**2 * y**2", "# $c$"]);
    }
    let note = scratch.chatsift("convert in -f obsidian").stdout;
    assert_has(&note, &["def \\_\\_init\\_\\_(\\*a, \\*\\*b):\n\u{a0}\u{a0}\u{a0}\u{a0}x\\*\\*2", "\n\\# \\$c\\$"]);
}

#[test]
fn a_list_keeps_its_numbers_across_code_and_a_table() {
    let scratch = with_reply("1. a\n   ```\n   b\n   ```\n   | c |\n   |---|\n1. d\n\nText\n\n1. e");
    assert_has(&markup(&scratch, "txt", ""), &["1. a\n", "\n2. d\n", "\n1. e\n"]);
    let word = markup(&scratch, "docx", "");
    assert_eq!([1, 2].map(|list| word.matches(&format!("<w:numId w:val=\"{list}\"/>")).count()), [2, 1]);
    assert_has(&markup(&scratch, "odt", ""), &["text:start-value=\"2\""]);
}

#[test]
fn word_processors_get_colours_footnotes_alignment_and_direction() {
    let scratch =
        with_reply("```py\nimport a\n```\n\n| n |\n|--:|\n| 1 |\n\nمرحبا\n\nH<sub>2</sub>[^1]\n\n[^1]: A note.");
    let word = ["w:val=\"keyword\"", "<w:jc w:val=\"right\"/>", "<w:bidi/>", "subscript", "<w:footnoteReference"];
    assert_has(&markup(&scratch, "docx", ""), &word);
    assert_has(&part(&scratch, "out.docx", "word/footnotes.xml"), &["A note."]);
    assert_has(&part(&scratch, "out.docx", "word/settings.xml"), &["compatibilityMode"]);
    assert_has(&part(&scratch, "out.docx", "word/footer.xml"), &["PAGE"]);
    assert_has(
        &markup(&scratch, "odt", ""),
        &["\"keyword\"", "fo:text-align=\"right\"", "rl-tb", "\"Sub\"", "<text:note "],
    );
}

#[test]
fn maths_becomes_equations_and_what_does_not_is_counted() {
    let scratch = with_reply(r"\[ \boxed{\frac{a}{b}} = \sum_i (x+1)^2 \] and $\nonsense$");
    assert_has(&markup(&scratch, "html", ""), &["<mfrac>", r"<code>$\nonsense$</code>"]);
    assert_has(&markup(&scratch, "docx", ""), &["<m:borderBox>", "<m:f>", "<m:nary>", "<m:e><m:d>", r"$\nonsense$"]);
    assert_has(&markup(&scratch, "odt", ""), &["<draw:object xlink:href=\"./Formula0\"", r"$\nonsense$"]);
    assert_has(&part(&scratch, "out.odt", "Formula0/content.xml"), &["<mfrac>", "{a} over {b}"]);
    for format in ["html", "docx", "odt", "pdf"] {
        scratch.chatsift(&format!("convert in -o other.{format}")).exits(0).says("1 formula could not be set");
    }
}

#[test]
fn only_a_valid_address_becomes_a_link() {
    let scratch = with_reply("http://HOST:PORT/a [b](<https://example.org/c d>) [e](javascript:f)");
    assert_eq!(markup(&scratch, "docx", "").matches("<w:hyperlink").count(), 1);
    assert_has(&part(&scratch, "out.docx", "word/_rels/document.xml.rels"), &["\"https://example.org/c%20d\""]);
    let pdf = markup(&scratch, "pdf", "");
    assert!(pdf.contains("(https://example.org/c%20d)") && !pdf.contains("HOST") && !pdf.contains("javascript"));
}

#[cfg(unix)]
#[test]
fn the_paper_follows_the_locale() {
    let scratch = with_reply("Hello");
    for (locale, width) in [("en_US.UTF-8", "12240"), ("nl_NL.UTF-8", "11906"), ("C", "11906")] {
        scratch.run(&format!("LC_ALL={locale} chatsift convert in -o out.docx --force")).exits(0);
        assert_has(&part(&scratch, "out.docx", "word/document.xml"), &[&format!("<w:pgSz w:w=\"{width}\"")]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pdf_on_a_system_without_fonts_says_so_and_writes_nothing() {
    let scratch = with_reply("Hello");
    scratch.write("fonts.conf", "<fontconfig><dir>/no/such/folder</dir></fontconfig>");
    scratch.run("FONTCONFIG_FILE=$PWD/fonts.conf chatsift convert in -o out.pdf").exits(1).says("needs a font");
    assert!(!scratch.path("out.pdf").exists());
}

fn two_chats() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("in", export([chatgpt("a", "Tea", &["Which?", "Green."]), chatgpt("b", "Soup", &["And?", "Leek."])]));
    scratch
}

#[test]
fn chats_combine_in_every_document() {
    let scratch = two_chats();
    for format in ["md", "txt", "html", "docx", "odt"] {
        let text = markup(&scratch, format, "--combine --no-source");
        assert_has(&text, &["Tea", "Green.", "Soup", "Leek."]);
        assert!(!text.contains("chatgpt.com"), "{format}");
    }
    assert_has(&markup(&scratch, "pdf", "--combine"), &["(2 conversations)", "(Tea)", "(Soup)", "chatgpt.com/c/b"]);
    assert_has(&scratch.chatsift("convert in -f obsidian --combine").stdout, &["\n# Tea\n", "\n# Soup\n"]);
}

#[test]
fn combined_markdown_with_details_reads_back() {
    let scratch = two_chats();
    let messages = |input: &str| {
        let documents = scratch.chatsift(&format!("convert {input} -f jsonl --details")).documents();
        let messages = documents.iter().flat_map(|document| document["messages"].as_array().unwrap());
        messages.map(|message| ["role", "content", "created_at"].map(|key| message[key].clone())).collect::<Vec<_>>()
    };
    scratch.command("convert in -o both.md --combine --details").env("TZ", "Asia/Kolkata").output().unwrap();
    let again = messages("both.md");
    assert_eq!(again, messages("in"));
    assert!(again.len() == 4 && again[0][2].is_string());
}

#[cfg(unix)]
#[test]
fn details_show_times_in_the_local_zone() {
    let scratch = two_chats();
    for format in ["md", "obsidian", "txt", "html"] {
        let convert = |more| scratch.run(&format!("TZ=IST-5:30 chatsift convert in --id a -f {format} {more}")).stdout;
        assert_eq!(["--details", ""].map(|more| convert(more).matches("UTC+05:30").count()), [2, 0], "{format}");
    }
    for format in ["docx", "odt"] {
        assert_eq!(markup(&scratch, format, "--id a --details").matches(" UTC").count(), 2, "{format}");
    }
}

#[test]
fn replies_in_one_note_keep_their_own_footnotes_and_sources() {
    let reply = |name: &str| format!("# Head\n\nSee[^1] [it][1].\n\n[^1]: {name}\n\n[1]: https://example.org/{name}");
    let scratch = with_messages(&[("assistant", &reply("a")), ("user", "More"), ("assistant", &reply("b"))]);
    let note = scratch.chatsift("convert in -f obsidian").stdout;
    assert_has(&note, &["\n### Head\n\nSee[^1-1] [it](https://example.org/a).\n\n[^1-1]: a"]);
    assert_has(&note, &["See[^3-1] [it](https://example.org/b).\n\n[^3-1]: b"]);
}

#[test]
fn a_note_for_obsidian_has_its_markup_and_no_other() {
    let reply = "> **Thinking**\n>\n> Hm.\n\n\\(x_1\\) in Vec<T>, #include, $5, a[[0]] and `#a $b`\n\n```\n#c $d\n```";
    let note = with_reply(reply).chatsift("convert in -f obsidian").stdout;
    let text = "$x_1$ in Vec\\<T>, \\#include, \\$5, a\\[[0]] and `#a $b`\n\n```\n#c $d\n```";
    assert_has(&note, &["> [!note]- Thinking\n> Hm.\n", text]);
    let note = two_chats().chatsift("convert in --id a -f obsidian").stdout;
    assert!(
        note.starts_with("---\ntitle: \"Tea\"\nsite: \"chatgpt\"\nsource: \"https://chatgpt.com/c/a\"\n"),
        "{note}"
    );
}
