//! Labels that a person names for a text.

use chatsift_tests::{Run, Scratch};

const INTERVIEW: &str = "Ann: Which tree?\nMarvin: An oak.\nNote: it is slow.\nAnn: Why?\nMarvin: It lasts.\n";
const BOTH: &str = "--user-label Ann: --assistant-label Marvin:";

fn convert(text: &str, labels: &str) -> Run {
    let scratch = Scratch::default();
    scratch.write("chat.txt", text);
    scratch.chatsift(&format!("convert chat.txt -f jsonl {labels}")).exits(0)
}

/// Each message after the first letter of its role.
fn turns(run: &Run) -> Vec<String> {
    let documents = run.documents();
    let messages = documents.iter().flat_map(|document| document["messages"].as_array()).flatten();
    let roles = messages.map(|message| &message["role"].as_str().unwrap()[..1]);
    roles.zip(run.contents()).map(|(role, content)| format!("{role} {content}")).collect()
}

#[test]
fn named_labels_cut_a_text_without_a_warning() {
    convert(INTERVIEW, "").says("--user-label");
    let run = convert(INTERVIEW, BOTH);
    assert_eq!(turns(&run), ["u Which tree?", "a An oak.\nNote: it is slow.", "u Why?", "a It lasts."]);
    assert!(!run.stderr.contains("note:"), "{}", run.stderr);
}

#[test]
fn a_label_fits_the_lines_that_a_person_means() {
    let cases = [
        ("[9:15 AM] Ann: Tree?\n[9:15 AM] Bo: Oak.\n[1:02 PM] Ann: Why?", "'[9:15 AM] Ann:'", "'[9:15 AM] Bo:'"),
        ("Ann: Tree?\nAnna: Oak.\nAnn: Why?", "Ann", "Anna"),
        ("## Ann\n\nTree?\n\n---\n\n## Ann's aunt\n\nOak.\n\n---\n\n## Ann\n\nWhy?", "'## Ann'", "\"## Ann's aunt\""),
        ("--> Tree?\r\n<-- Oak.\r\n--> Why?\r\n", "'-->'", "'<--'"),
        ("Ann: Tree?\n(.*) Oak.\nCy: Why?", "Ann: --user-label Cy:", "'(.*)'"),
        ("甲Tree?\n乙Oak.\n甲Why?", "甲", "乙"),
    ];
    for (text, user, assistant) in cases {
        let run = convert(text, &format!("--user-label {user} --assistant-label {assistant}"));
        assert_eq!(turns(&run), ["u Tree?", "a Oak.", "u Why?"], "{text}");
    }
}

#[test]
fn named_labels_beat_guessed_ones_and_code_has_none() {
    let text = "Ann: Split this.\nUser: Hi\nAssistant: Hello\nMarvin: So:\n```\nAnn: no\n```\n";
    assert_eq!(turns(&convert(text, BOTH)), ["u Split this.\nUser: Hi\nAssistant: Hello", "a So:\n```\nAnn: no\n```"]);
}

#[test]
fn one_label_is_enough() {
    let cases = [
        ("### Tree?\nOak.\n\nOr elm.\n### Why?\n\nIt lasts.", "--user-label '### '"),
        ("> Tree?\nOak.\n\nOr elm.\n\n> Why?\n\nIt lasts.", "--user-label '>'"),
        ("Ann:\n\nTree?\n\nOak.\n\nOr elm.\n\nAnn: Why?\n\nIt lasts.", "--user-label Ann:"),
        ("Tree?\n\nBo: Oak.\n\nOr elm.\n\nWhy?\n\nBo:\nIt lasts.", "--assistant-label Bo:"),
    ];
    for (text, label) in cases {
        assert_eq!(turns(&convert(text, label)), ["u Tree?", "a Oak.\n\nOr elm.", "u Why?", "a It lasts."], "{text}");
    }
    assert_eq!(
        turns(&convert("> Tree?\n> A big one.\n\nOak.", "--user-label '> '")),
        ["u Tree?\nA big one.", "a Oak."]
    );
    let close = convert("Tree?\nBo: Oak.\nWhy?\nBo: It lasts.", "--assistant-label Bo:").says("check the roles");
    assert_eq!(turns(&close), ["u Tree?", "a Oak.", "u Why?", "a It lasts."]);
}

#[test]
fn a_label_that_fits_no_line_is_named() {
    convert(INTERVIEW, "--user-label Ann: --assistant-label Marvn:").says("no line begins with the label \"Marvn:\"");
    assert_eq!(turns(&convert("User: Hi\nAssistant: Hello", BOTH).says("\"Ann:\"")), ["u Hi", "a Hello"]);
    Scratch::default().chatsift("convert - --user-label ' '").exits(2).says("the start of a line");
}

#[test]
fn a_source_remembers_its_labels() {
    let scratch = Scratch::default();
    scratch.write("notes/trees.txt", INTERVIEW);
    scratch.write("notes/shopping.txt", "Peas\nBeans\n");
    scratch.chatsift(&format!("add notes {BOTH}")).exits(0).says("1 new");
    scratch.write("notes/fish.txt", "Ann: Which fish?\nMarvin: Cod.\n");
    scratch.chatsift("add").exits(0).says("1 new, 0 updated, 1 unchanged");
    assert!(turns(&scratch.chatsift("convert -f jsonl")).contains(&"a Cod.".to_owned()));
}

#[test]
fn adding_with_labels_replaces_the_reading_without() {
    let scratch = Scratch::default();
    scratch.write("trees.txt", INTERVIEW);
    scratch.chatsift("add trees.txt").exits(0);
    scratch.chatsift(&format!("add trees.txt {BOTH}")).exits(0);
    scratch.chatsift("add").exits(0);
    assert_eq!(turns(&scratch.chatsift("convert -f jsonl")), turns(&convert(INTERVIEW, BOTH)));
}

#[test]
fn a_source_keeps_its_labels_when_it_is_added_again() {
    let scratch = Scratch::default();
    scratch.write("notes/trees.txt", INTERVIEW);
    scratch.write("notes/fish.txt", "Bo: Which fish?\nHal: Cod.\n");
    scratch.write("notes/usual.txt", "User: Sum this up.\nAnn: Yes.\nBob: No.\n\nAssistant: They differ.\n");
    scratch.chatsift(&format!("add notes {BOTH}")).exits(0);
    scratch.chatsift("add notes --user-label Bo: --assistant-label Hal:").exits(0);
    scratch.chatsift("add notes").exits(0).says("0 new, 0 updated, 3 unchanged");
    scratch.write("notes/trees.txt", format!("{INTERVIEW}\nAnn: More?\nMarvin: Yew.\n"));
    scratch.chatsift("add").exits(0).says("0 new, 1 updated");
    let turns = turns(&scratch.chatsift("convert -f jsonl"));
    assert!(["a Cod.", "a Yew.", "a They differ."].iter().all(|it| turns.contains(&it.to_string())), "{turns:?}");
}

#[test]
fn the_command_that_a_search_suggests_has_its_labels() {
    let scratch = Scratch::default();
    scratch.write("fish.txt", "Ann: Which fish?\nMarvin: Cod.\n");
    scratch.chatsift(&format!("search cod fish.txt {BOTH}")).exits(0).says("--user-label");
}

#[test]
fn documents_in_a_folder_are_counted() {
    let scratch = Scratch::default();
    scratch.write("notes/chat.txt", "User: Hi\nAssistant: Hello");
    scratch.write("notes/printed.pdf", "%PDF-1.7");
    scratch.write("notes/saved.rtf", r"{\rtf1 User: Hi}");
    scratch.chatsift("list notes").exits(0).says("2 files without a chat");
    scratch.chatsift("list notes/saved.rtf").exits(1).says("Word");
}

#[test]
fn going_back_to_earlier_labels_gives_their_reading() {
    let scratch = Scratch::default();
    scratch.write("trees.txt", INTERVIEW);
    for labels in [BOTH, "--user-label Marvin: --assistant-label Ann:", BOTH, "--user-label Zed:", BOTH] {
        scratch.chatsift(&format!("add trees.txt {labels}")).exits(0);
        assert_eq!(turns(&scratch.chatsift("convert -f jsonl")), turns(&convert(INTERVIEW, labels)), "{labels}");
    }
    scratch.chatsift("add").exits(0).says("0 updated");
}

#[test]
fn a_chat_in_a_folder_may_quote_both_speakers() {
    let scratch = Scratch::default();
    scratch.write(
        "notes/a.txt",
        "User: Mend this.\nAnn: Hello.\nMarvin: Hi.\n\nAssistant: Done.\n\nUser: Thanks.\n\nAssistant: Gladly.",
    );
    assert_eq!(turns(&scratch.chatsift(&format!("convert notes -f jsonl {BOTH}"))).len(), 4);
}
