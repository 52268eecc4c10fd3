//! Folders and archives as people have them: what is read, what is passed over, and what that costs.

use std::fs;

use chatsift_tests::{Scratch, fixtures, zipped};
use zip::CompressionMethod::Deflated;

/// Chatsift's own JSON, which has an exact claim.
fn own_chat(title: &str) -> String {
    let messages = format!(r#"[{{"role": "user", "content": "About {title}"}}]"#);
    format!(r#"{{"schema": "ai-chat-extractor/conversation@2", "title": "{title}", "messages": {messages}}}"#)
}

fn folder_of(files: &[(&str, &[u8])]) -> Scratch {
    let scratch = Scratch::default();
    for (name, bytes) in files {
        let name = format!("in/{name}");
        fs::create_dir_all(scratch.path(&name).parent().expect("a folder")).expect("a folder can be made");
        scratch.write(&name, bytes);
    }
    scratch
}

#[test]
fn a_name_hides_no_chat() {
    let names =
        ["Intro to Node.js", "Projects.json", "auth.json", "Unpack it.zip", "file-handling.json", "subagents/a"];
    let scratch = folder_of(&[("subagents/empty", b""), ("old/conversations.json", b"[]")]);
    for name in names {
        scratch.write(&format!("in/{name}"), own_chat(name));
    }
    scratch.write("in/old/file-handling.json", own_chat("beside an export"));
    assert_eq!(scratch.chatsift("convert in -f jsonl").exits(0).documents().len(), names.len() + 1);
}

#[test]
fn nothing_of_an_account_comes_out_whatever_its_shape() {
    let (exact, likely) = (own_chat("private"), br#"[{"role": "user", "content": "private"}]"#);
    let general = br#"[{"question": "private?", "answer": "private"}, {"question": "a?", "answer": "b"}]"#;
    let files = [
        ("export/conversations.json", &fixtures::bytes("tour.json")[..]),
        ("export/user.json", exact.as_bytes()),
        ("export/shared_conversations.json", exact.as_bytes()),
        ("export/dalle-generations/file-A1b2-chat.json", exact.as_bytes()),
        ("export/survey.json", general),
        ("projects/0b1c0b1c-0b1c-4b1c-8b1c-0b1c0b1c0b1c.json", likely),
        ("file-A1b2C3d4E5f6G7h8I9j0K1-chat.json", exact.as_bytes()),
        ("Takeout/My Activity/Gemini Apps/chat-0123456789abcdef.json", exact.as_bytes()),
        ("memories.json", likely),
        ("notes.js", likely),
        ("Takeout/Keep/note.txt", b"User: private\nAssistant: private\n"),
    ];
    let scratch = folder_of(&files);
    scratch.write("in.zip", zipped(&files, Deflated));
    for input in ["in", "in.zip"] {
        let run = scratch.chatsift(&format!("convert {input} -f jsonl")).exits(0).says("6 files without a chat");
        assert!(!run.stdout.contains("private"));
    }
}

#[test]
fn a_database_of_ours_in_the_folder_is_passed_over_and_can_be_saved_into() {
    let scratch = folder_of(&[("tour.json", &fixtures::bytes("tour.json"))]);
    scratch.chatsift("convert in -o in/all.sqlite").exits(0);
    scratch.chatsift("convert in -o in/all.sqlite").exits(0).says("1 file without a chat");
    fs::rename(scratch.path("in/all.sqlite"), scratch.path("in/all")).unwrap();
    fs::remove_file(scratch.path("in/tour.json")).unwrap();
    scratch.chatsift("list in").exits(1).says("holds no chat");
}

#[test]
fn another_programs_database_is_left_as_it_was() {
    let scratch = folder_of(&[("tour.json", &fixtures::bytes("tour.json"))]);
    // These signs mean something in SQLite's URIs. Windows allows no `?` in a name.
    let name = if cfg!(windows) { "100% #.db" } else { "100% ?.db" };
    let database = rusqlite::Connection::open(scratch.path("in").join(name)).unwrap();
    database.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE prices (amount)").unwrap();
    drop(database);
    scratch.chatsift("list in").exits(0).says("1 file without a chat");
    assert_eq!(scratch.names("in"), [name, "tour.json"]);
}

#[test]
fn what_else_lies_in_a_folder_is_counted_and_is_no_error() {
    let map = format!(r#"{{"type": "Polygon", "coordinates": [{}"#, "[1.5, 2.5], ".repeat(400_000));
    let scratch = folder_of(&[
        ("tour.json", &fixtures::bytes("tour.json")),
        ("menu.txt", b"Caf\xe9 cr\xe8me\n"),
        ("menu.html", b"<!doctype html><html><body><p>Caf\xe9 cr\xe8me</p></body></html>"),
        ("settings.json", b"{\"tabs\": 2, // wide\n}"),
        ("unfinished.json", br#"[{"amount": 1"#),
        ("map.json", map.as_bytes()),
        ("prices.csv", format!("time,open\n{}", "1,2.5\n".repeat(200_000)).as_bytes()),
    ]);
    // Past the limit of any reader, so only its start may have been read.
    fs::File::options().write(true).open(scratch.path("in/prices.csv")).unwrap().set_len(300 << 20).unwrap();
    scratch.chatsift("list in").exits(0).says("6 files without a chat");
}

#[cfg(unix)]
#[test]
fn no_handle_is_held_for_a_zip_or_its_pictures() {
    let scratch = folder_of(&[("tour.json", &fixtures::bytes("tour.json"))]);
    for number in 0..100 {
        scratch.write(&format!("in/{number}.zip"), fixtures::bytes("chatgpt/image.zip"));
    }
    let run = scratch.run("ulimit -n 48; chatsift convert in -f html -o out/").exits(0);
    assert!(!run.stderr.contains("not in the export"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_tar_gives_what_a_zip_gives_with_its_pictures() {
    let scratch = Scratch::default();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(fixtures::bytes("chatgpt/image.zip"))).unwrap();
    zip.extract(scratch.path("export")).unwrap();
    let page = |input: &str| {
        scratch.run(&format!("chatsift convert {input} -f html --exported-at 2026-12-25T00:00:00Z")).exits(0).stdout
    };
    let expected = page("$FIXTURES/chatgpt/image.zip");
    assert!(expected.contains("data:image/"));
    scratch.run("tar cf a.tar export && tar czf a.tgz ./export && gzip $(find export -name '*.json')").exits(0);
    for input in ["a.tar", "a.tgz", "- < a.tgz", "export"] {
        assert_eq!(page(input), expected, "{input}");
    }
}

#[cfg(unix)]
#[test]
fn an_archive_that_is_cut_anywhere_gives_only_whole_conversations_and_says_so() {
    use chatsift_core::{Input, Inputs, ReadOptions};
    use zip::CompressionMethod::Stored;

    let (first, second) = (own_chat("first"), own_chat("second"));
    let files = [("a.json", first.as_bytes()), ("b.json", second.as_bytes())];
    let scratch = folder_of(&files);
    scratch.run("tar cf a.tar -b 1 -C in a.json b.json && gzip < a.tar > a.tgz").exits(0);
    let made = |name| fs::read(scratch.path(name)).unwrap();
    let tar_without_end = made("a.tar").split_at(made("a.tar").len() - 1023).0.to_vec();
    let nested = zipped(&[("a.zip", &zipped(&files[..1], Stored)), files[1]], Stored);
    for archive in [zipped(&files, Stored), zipped(&files, Deflated), nested, made("a.tgz"), tar_without_end] {
        let mut most = 0;
        for length in (archive.len() / 2..archive.len()).rev().step_by(7) {
            let input = Input::Bytes { name: "cut".into(), bytes: archive[..length].into() };
            let (conversations, account) = Inputs::open([input]).read_all(&ReadOptions::default());
            assert!(!account.errors.is_empty(), "no error at {length} of {} bytes", archive.len());
            assert!(conversations.iter().all(|chat| chat.messages[0].content == format!("About {}", chat.title)));
            most = most.max(conversations.len());
        }
        assert_eq!(most, 2);
    }
}

#[test]
fn a_bad_byte_or_a_cut_character_costs_one_line_of_a_log() {
    let line = |number: usize| {
        let links = format!(r#""uuid": "u{number}", "parentUuid": null, "sessionId": "s""#);
        format!(r#"{{"type": "user", {links}, "message": {{"role": "user", "content": "Thé {number}"}}}}"#)
    };
    let log = [0, 1, 2].map(line).join("\n").into_bytes();
    let accents: Vec<_> = (0..log.len()).filter(|at| log[*at] == "é".as_bytes()[0]).collect();
    let scratch = Scratch::default();
    scratch.write("cut", &log[..=accents[2]]);
    scratch.write("bad", [&log[..accents[1]], &log[accents[1] + 1..]].concat());
    for (input, place, kept) in [("cut", "line 3", "Thé 1"), ("bad", "line 2", "Thé 2")] {
        let run = scratch.chatsift(&format!("convert {input} -f tree")).exits(3).says(place);
        assert!(run.stdout.contains("Thé 0") && run.stdout.contains(kept), "{}", run.stdout);
    }
}

#[test]
fn an_address_in_place_of_a_path_is_called_a_link() {
    for address in ["https://chatgpt.com/share/5a5a", "claude.ai/share/5a5a"] {
        Scratch::default().chatsift(&format!("convert {address}")).exits(1).says("is only a link");
    }
    Scratch::default().chatsift("convert notes/share/tea.json").exits(1).says("check the path");
}

#[test]
fn a_sheet_of_many_chats_keeps_their_order_and_their_count() {
    let scratch = Scratch::default();
    let rows =
        (0..100).map(|n| format!("s{n},Which is number {n}?,{}\n", if n % 7 == 6 { "" } else { "It is this one." }));
    scratch.write("log.csv", format!("session_id,user_input,bot_response\n{}", rows.collect::<String>()));
    let run = scratch.chatsift("convert log.csv -f jsonl").exits(0).says("100 conversations are in no known format");
    let prompts: Vec<_> = run.contents().into_iter().filter(|text| text.ends_with('?')).collect();
    assert_eq!(prompts, (0..100).map(|n| format!("Which is number {n}?")).collect::<Vec<_>>());
}

#[test]
fn a_sheet_that_is_named_as_one_is_read_whatever_its_file_is_called() {
    let run = Scratch::default().chatsift("convert $FIXTURES/csv/faq.csv --from csv -f jsonl").exits(0);
    assert_eq!(run.contents(), ["How long do lentils need?", "Red lentils need about ten minutes."]);
}
