//! Where the command line's output goes, and what it never harms.
#![cfg(unix)]

use chatsift_tests::Scratch;

#[test]
fn one_conversation_is_pretty_printed_at_the_given_time() {
    let run = Scratch::default().run("chatsift convert $TOUR --id t2 --exported-at 2026-12-25T10:05:00+01:00").exits(0);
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
    assert_eq!(scratch.run("chatsift convert $TOUR").exits(2).says("-f jsonl").stdout, "");
    scratch.run("chatsift convert $TOUR -o a.json").exits(2).says("-o FOLDER/");
    scratch.run("chatsift convert $TOUR -f code").exits(2).says("-o FOLDER/");
    scratch.run("chatsift convert $TOUR -f sqlite").exits(2).says("-o FILE");
    scratch.run("chatsift convert $TOUR --images files").exits(2).says("needs -o");
    scratch.run("chatsift convert $TOUR --id t1 -o a.pdf").exits(2).says("window");
    scratch.run("chatsift convert $TOUR --since 1/2/2026").exits(2).says("year-month-day");
    scratch.run("chatsift convert $TOUR --messages 3-1").exits(2).says("0,2-5");
    assert!(scratch.names("").is_empty());
}

#[test]
fn a_folder_gets_safe_names_and_keeps_its_files_unless_forced() {
    let scratch = Scratch::default();
    scratch.run("chatsift convert $TOUR -o a/b/").exits(0).says("to 4 files in a/b/");
    let names = scratch.names("a/b");
    assert_eq!(names[..2], ["2026-01-01 Prices a b.json", "2026-02-01 prices A B.json"]);
    assert!(names.iter().all(|name| name.len() < 200));

    let first = format!("a/b/{}", names[0]);
    scratch.write(&first, "mine");
    scratch.run("chatsift convert $TOUR --id t1 -o a/b").exits(0).says("Prices a b (2).json");
    assert_eq!(scratch.read(&first), "mine");
    scratch.run("chatsift convert $TOUR -o a/b --force").exits(0);
    assert!(scratch.read(&first).starts_with('{') && scratch.names("a/b").len() == 5);
}

#[test]
fn an_input_is_never_replaced_however_it_is_spelt() {
    let scratch = Scratch::default();
    scratch.run("mkdir in && cp $TOUR in/a.json && ln -s in/a.json link.json").exits(0);
    for arguments in ["in/a.json -o ./in/a.json", "in/a.json -o link.json", "in -o in/a.json", "in -o new/../in/a.json"]
    {
        scratch.run(&format!("chatsift convert -f jsonl {arguments}")).exits(1).says("is one of the inputs");
    }
    scratch.run("cmp $TOUR in/a.json").exits(0);
}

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
    scratch.run("cp $TOUR . && chatsift convert . -o out/").exits(0);
    scratch.run("chatsift convert . -o out/").exits(2).says("inside an input");
    assert_eq!(scratch.names("out").len(), 4);
}

#[test]
fn a_folder_is_read_through_links_but_without_uploads() {
    let scratch = Scratch::default();
    scratch
        .run("mkdir -p in/my-files in/a_files far && ln -s ../far in/near && ln -s . in/loop && ln -s x in/gone")
        .exits(0);
    for name in ["in/a", "in/a_files/b", "in/my-files/c", "far/d"] {
        scratch.write(&format!("{name}.json"), format!(r#"[{{"role": "user", "content": "{name}"}}]"#));
    }
    let read = scratch.run("chatsift convert in -f jsonl").exits(0).documents();
    let contents: Vec<_> = read.iter().map(|document| &document["messages"][0]["content"]).collect();
    assert_eq!(contents, ["in/a", "in/my-files/c", "far/d"]);
}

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
        let line = format!("set -m; $PROGRAM convert in -o {output} & {until_writing}; kill -{signal} $!; wait $!");
        scratch.run(&line).exits(if signal == "KILL" { 137 } else { 130 });
        assert_eq!((scratch.read("out.jsonl"), scratch.names("").len()), ("mine".to_owned(), 2));
    }
}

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
        scratch.run(&format!("chatsift convert $FIXTURES/chatgpt/image.zip -o '{file}'")).exits(0);
        assert!(scratch.read(file).contains(address), "{}", scratch.read(file));
        assert!(scratch.run(&format!("chatsift convert '{file}' -f html")).stdout.contains("<img src=\"data:"));
    }
}

#[test]
fn pictures_are_copied_beside_the_file_and_found_there_again() {
    let scratch = Scratch::default();
    scratch.run("chatsift convert $FIXTURES/chatgpt/image.zip -o 'my chat.json' && chatsift convert 'my chat.json' -o b/c.md").exits(0);
    let names = scratch.names("my chat.assets");
    assert!(scratch.read("my chat.json").contains(&format!("\"url\": \"my chat.assets/{}\"", names[0])));
    assert!(names[0].ends_with(".png") && scratch.names("b/c.assets") == names);
    assert!(scratch.run("chatsift convert b/c.md -f html").stdout.contains("<img src=\"data:image/png;base64,"));
    scratch
        .run("chatsift convert $FIXTURES/chatgpt/image-missing.json -o d.json")
        .exits(0)
        .says("1 image is not in the export");
}
