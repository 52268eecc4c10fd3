//! Where the command line's output goes, and what it never harms.

use chatsift_tests::{Scratch, fixtures, made};

#[test]
fn one_conversation_is_pretty_printed_at_the_given_time() {
    let run = Scratch::default().chatsift("convert $TOUR --id t2 --exported-at 2026-12-25T10:05:00+01:00").exits(0);
    let start = "{\n  \"schema\": \"ai-chat-extractor/conversation@2\",\n  \"site\": \"chatgpt\",\n  \"title\": \"prices: A/B?\",\n  \
                 \"url\": \"https://chatgpt.com/c/t2\",\n  \"exported_at\": \"2026-12-25T09:05:00.000Z\",\n  \
                 \"content_format\": \"markdown\",\n  \"message_count\": 2,\n  \"messages\": [\n";
    assert!(
        run.stdout.starts_with(start) && run.stdout.contains("Zoë") && run.stdout.ends_with("}\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn wrong_usage_gets_advice_and_writes_nothing() {
    let scratch = Scratch::default();
    assert_eq!(scratch.chatsift("convert $TOUR").exits(2).says("-f jsonl").stdout, "");
    scratch.chatsift("convert $TOUR -o a.json").exits(2).says("-o FOLDER/");
    scratch.chatsift("convert $TOUR -f code").exits(2).says("-o FOLDER/");
    scratch.chatsift("convert $TOUR -f sqlite").exits(2).says("-o FILE");
    scratch.chatsift("convert $TOUR --images files").exits(2).says("needs -o");
    scratch.chatsift("convert $TOUR --id t1 -o a.png").exits(2).says("window");
    scratch.chatsift("convert $TOUR --since 1/2/2026").exits(2).says("year-month-day");
    scratch.chatsift("convert $TOUR --messages 3-1").exits(2).says("0,2-5");
    assert!(scratch.names("").is_empty());
}

#[test]
fn a_folder_gets_safe_names_and_keeps_its_files_unless_forced() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $TOUR -o a/b/").exits(0).says("to 4 files in a/b/");
    let names = scratch.names("a/b");
    assert_eq!(names[..2], ["2026-01-01 Prices a b.json", "2026-02-01 prices A B.json"]);
    assert!(names.iter().all(|name| name.len() < 200));

    let first = format!("a/b/{}", names[0]);
    scratch.write(&first, "mine");
    scratch.chatsift("convert $TOUR --id t1 -o a/b").exits(0).says("Prices a b (2).json");
    assert_eq!(scratch.read(&first), "mine");
    scratch.chatsift("convert $TOUR -o a/b --force").exits(0);
    assert!(scratch.read(&first).starts_with('{') && scratch.names("a/b").len() == 5);
}

#[test]
fn an_input_is_never_replaced_however_it_is_spelt() {
    let scratch = Scratch::default();
    scratch.write("in/a.json", fixtures::bytes("tour.json"));
    #[cfg(unix)]
    scratch.run("ln -s in/a.json link.json").exits(0);
    let alias = if cfg!(unix) { "in/a.json -o link.json" } else { "in/a.json -o IN/A.JSON" };
    for arguments in ["in/a.json -o ./in/a.json", alias, "in -o in/a.json", "in -o new/../in/a.json"] {
        scratch.chatsift(&format!("convert -f jsonl {arguments}")).exits(1).says("is one of the inputs");
    }
    assert_eq!(scratch.read("in/a.json").into_bytes(), fixtures::bytes("tour.json"));
}

#[cfg(unix)]
#[test]
fn a_link_or_a_device_is_written_through() {
    let scratch = Scratch::default();
    scratch
        .run("touch real && ln -s real link.jsonl && chatsift convert $TOUR -o link.jsonl && test -L link.jsonl")
        .exits(0);
    assert_eq!(scratch.read("real").lines().count(), 4);
    assert_eq!(scratch.run("chatsift convert <(cat $TOUR) -f jsonl -o /dev/stdout").exits(0).documents().len(), 4);
    scratch.run("echo earlier > log && chatsift convert $TOUR -f jsonl -o /dev/stdout >> log").exits(0);
    assert_eq!(scratch.read("log").lines().count(), 5);
}

#[test]
fn a_folder_is_not_fed_its_own_output() {
    let scratch = Scratch::default();
    scratch.write("tour.json", fixtures::bytes("tour.json"));
    scratch.chatsift("convert . -o out/").exits(0);
    scratch.chatsift("convert . -o out/").exits(2).says("inside an input");
    assert_eq!(scratch.names("out").len(), 4);
}

#[cfg(unix)]
#[test]
fn a_folder_is_read_through_links_but_without_uploads() {
    let scratch = Scratch::default();
    scratch
        .run("mkdir -p in/my-files in/a_files far && ln -s ../far in/near && ln -s . in/loop && ln -s x in/gone")
        .exits(0);
    for name in ["in/a", "in/a_files/b", "in/my-files/c", "far/d"] {
        scratch.write(&format!("{name}.json"), format!(r#"[{{"role": "user", "content": "{name}"}}]"#));
    }
    let read = scratch.chatsift("convert in -f jsonl").exits(0).documents();
    let contents: Vec<_> = read.iter().map(|document| &document["messages"][0]["content"]).collect();
    assert_eq!(contents, ["in/a", "in/my-files/c", "far/d"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_no_debris() {
    let scratch = Scratch::default();
    scratch.write("out.jsonl", "mine");
    for output in ["out.jsonl", "new.sqlite", "./"] {
        let line = format!("trap '' XFSZ; ulimit -f 1; chatsift convert $TOUR -o {output}");
        scratch.run(&line).exits(1).says("cannot be written");
    }
    assert_eq!((scratch.read("out.jsonl"), scratch.names("")), ("mine".to_owned(), vec!["out.jsonl".to_owned()]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_during_a_save_leaves_the_old_file_and_no_debris() {
    let scratch = Scratch::default();
    scratch.write("in", "{\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}\n".repeat(400_000));
    scratch.write("out.jsonl", "mine");
    for (signal, output) in [("KILL", "out.jsonl"), ("INT", "out.jsonl"), ("INT", "new.sqlite")] {
        let until_writing = "until ls -l /proc/$!/fd | grep -q -e deleted -e chatsift-; do kill -0 $! || exit 9; done";
        // Tests that were started in the background or under `nohup` ignore some signals, and so would the program.
        let program = "env --default-signal $PROGRAM";
        let line = format!("{program} convert in -o {output} & {until_writing}; kill -{signal} $!; wait $!");
        scratch.run(&line).exits(if signal == "KILL" { 137 } else { 130 });
        assert_eq!((scratch.read("out.jsonl"), scratch.names("").len()), ("mine".to_owned(), 2));
    }
}

#[cfg(unix)]
#[test]
fn without_room_for_waiting_conversations_the_first_ones_come_out_under_one_error() {
    let scratch = Scratch::default();
    let text = "word ".repeat(4_000);
    scratch.write("in", made::export((0..300).map(|id| made::chatgpt(&id.to_string(), "Long", &[&text]))));
    let run =
        scratch.run("TMPDIR=missing chatsift convert in $TOUR -f jsonl").exits(3).says("missing cannot be written");
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    let contents = run.contents();
    assert!((100..300).contains(&contents.len()) && contents.iter().all(|content| content == text.trim_end()));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::default();
    scratch.write("in", "{\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}\n".repeat(20_000));
    for command in ["convert -f jsonl", "list --json"] {
        assert_eq!(scratch.run(&format!("set -o pipefail; chatsift {command} in | head -c 1")).exits(0).stderr, "");
    }
}

#[test]
fn a_pictures_address_is_a_path_in_json_and_a_url_in_markdown() {
    let scratch = Scratch::default();
    for (file, address) in [("C#%20.json", "\"C#%20.assets/"), ("C#%20.md", "(C%23%2520.assets/")] {
        scratch.chatsift(&format!("convert $FIXTURES/chatgpt/image.zip -o '{file}'")).exits(0);
        assert!(scratch.read(file).contains(address), "{}", scratch.read(file));
        assert!(scratch.chatsift(&format!("convert '{file}' -f html")).stdout.contains("<img src=\"data:"));
    }
}

#[test]
fn pictures_are_copied_beside_the_file_and_found_there_again() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $FIXTURES/chatgpt/image.zip -o 'my chat.json'").exits(0);
    scratch.chatsift("convert 'my chat.json' -o b/c.md").exits(0);
    let names = scratch.names("my chat.assets");
    assert!(scratch.read("my chat.json").contains(&format!("\"url\": \"my chat.assets/{}\"", names[0])));
    assert!(names[0].ends_with(".png") && scratch.names("b/c.assets") == names);
    assert!(scratch.chatsift("convert b/c.md -f html").stdout.contains("<img src=\"data:image/png;base64,"));
    scratch
        .chatsift("convert $FIXTURES/chatgpt/image-missing.json -o d.json")
        .exits(0)
        .says("1 image is not in the export");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let scratch = Scratch::default();
    scratch.write("out.jsonl", "mine");
    let mut permissions = scratch.path("out.jsonl").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scratch.path("out.jsonl"), permissions).unwrap();
    scratch.chatsift("convert $TOUR -o out.jsonl").exits(1).says("read-only");
    assert_eq!(scratch.read("out.jsonl"), "mine");
}

#[test]
fn a_path_may_be_longer_than_260_characters() {
    let scratch = Scratch::default();
    let folder = format!("{}/", "a".repeat(90)).repeat(3);
    for file in ["", "all.jsonl", "all.sqlite"] {
        scratch.chatsift(&format!("convert $TOUR -o {folder}{file}")).exits(0);
    }
    assert_eq!(scratch.names(&folder).len(), 6);
    scratch.chatsift(&format!("convert {folder}all.jsonl -o {folder}all.sqlite")).exits(0);
    scratch.chatsift(&format!("list {folder}all.sqlite")).exits(0).says("4 conversations");
    scratch.chatsift(&format!("convert {folder}all.jsonl -o {folder}all.jsonl")).exits(1).says("is one of the inputs");
}

#[cfg(windows)]
#[test]
fn the_program_expands_wildcards_where_the_shell_does_not() {
    let scratch = Scratch::default();
    for name in ["a", "b"] {
        scratch.write(&format!("{name}.json"), format!(r#"[{{"role": "user", "content": "{name}"}}]"#));
    }
    assert_eq!(scratch.chatsift("convert *.json -f jsonl").exits(0).contents(), ["a", "b"]);
}

#[test]
fn an_unknown_extension_is_mentioned() {
    Scratch::default()
        .chatsift("convert $TOUR --id t1 -o a.xlsx")
        .exits(0)
        .says(".xlsx is not the extension of an output");
}

#[test]
fn a_missing_picture_is_reported_in_every_output() {
    let scratch = Scratch::default();
    let picture = serde_json::json!({"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-A1"});
    let mut chat = made::chatgpt("c", "Plot", &["Draw it", "Here."]);
    chat["mapping"]["c-1"]["message"]["content"] =
        serde_json::json!({"content_type": "multimodal_text", "parts": [picture]});
    scratch.write("in.json", made::export([chat]));
    for format in ["json", "jsonl", "tree", "messages", "sqlite", "md", "obsidian", "txt", "html", "docx", "odt"] {
        let run = scratch.chatsift(&format!("convert in.json -f {format} -o {format}/ --report json")).exits(0);
        assert_eq!(run.stderr.matches("missingImages").count(), 1, "{format}: {}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_no_escape_sequence_and_no_binary_file() {
    let scratch = Scratch::default();
    scratch.write("in", made::export([made::chatgpt("c", "A\u{1b}]0;x\u{7}", &["Red \u{1b}[31m \u{9b}31m", "Yes."])]));
    // `script` runs a command on a terminal of its own.
    let on_terminal = |arguments| scratch.run(&format!("script -qec \"$PROGRAM {arguments} --quiet\" /dev/null"));
    for arguments in ["convert in -f md", "convert in -f json", "convert in -f html", "list in"] {
        let shown = on_terminal(arguments).exits(0).stdout;
        assert!(shown.contains("]0;x") && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{shown:?}");
    }
    assert!(on_terminal("convert in -f docx").exits(2).stdout.contains("binary"));
}
