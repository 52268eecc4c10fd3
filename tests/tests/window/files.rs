use std::fs;

use chatsift_tests::window::{Desktop, Window};
use chatsift_tests::{chatsift, fixtures};

use crate::{HEADING, tour, turns};

#[test]
fn each_documents_tile_writes_what_the_command_line_writes() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    for format in ["md", "html", "txt", "docx", "odt"] {
        window.click(&format!("[data-output={format}]"));
        if format != "md" {
            window.click("[data-answer=go]");
        }
        let saved = window.save_as(&format!("window.{format}"));
        let (input, expected) = (fixtures::path("tour.json"), saved.with_file_name(format!("shell.{format}")));
        chatsift(["convert", &input.to_string_lossy(), "--id", "t1", "-o", &expected.to_string_lossy()], b"").exits(0);
        assert!(fs::read(saved).unwrap() == fs::read(expected).unwrap(), "{format}");
    }
}

#[test]
fn each_data_tile_writes_its_files() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    for format in ["json", "jsonl"] {
        window.click(&format!("[data-output={format}]"));
        let text = fs::read_to_string(window.save_as(&format!("chat.{format}"))).unwrap();
        assert_eq!(turns(&serde_json::from_str(&text).unwrap()).len(), 4);
        assert_eq!(text.lines().count() == 1, format == "jsonl");
    }
    window.click("[data-output=sqlite]");
    let database = rusqlite::Connection::open(window.save_as("chat.sqlite")).unwrap();
    assert_eq!(database.query_row("SELECT count(*) FROM messages", [], |row| row.get(0)), Ok(4));
    drop(database);
    window.click("[data-row='2'] button");
    window.shows(HEADING, &["prices: A/B?"]);
    window.click("[data-output=sqlite]");
    let path = desktop.home().join("chat.sqlite");
    window.answer_dialog("^Save", &path);
    desktop.xdotool(&["sleep", "2", "key", "alt+r"]);
    window.mentions(".news", "Saved");
    let titles = "SELECT group_concat(title) FROM conversations";
    let titles = rusqlite::Connection::open(path).unwrap().query_row(titles, [], |row| row.get(0));
    assert_eq!(titles, Ok("prices: A/B?".to_owned()));

    window.click("[data-row='1'] button");
    window.shows(HEADING, &["Prices: a/b?"]);
    for (format, files) in [("code", 2), ("csv", 1)] {
        fs::create_dir(desktop.home().join(format)).unwrap();
        window.choose("aside", "formats", format);
        assert_eq!(fixtures::entries(&window.save_as(format)).len(), files);
    }
}

#[test]
fn one_message_or_one_segment_is_saved_alone() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.activate("[data-index='2'] [data-popup=message]");
    window.click("[data-item=json]");
    let saved: serde_json::Value = serde_json::from_slice(&fs::read(window.save_as("one.json")).unwrap()).unwrap();
    assert_eq!((&saved["message_count"], turns(&saved)), (&1.into(), vec!["user: And in Rust?".to_owned()]));

    window.click("[data-index='3'] [data-act=save-segment]");
    assert_eq!(fs::read_to_string(window.save_as("main.rs")).unwrap(), "fn main() {}\n");
    window.activate("[data-segment=table] [data-act=save-segment]");
    assert!(fs::read_to_string(window.save_as("prices.csv")).unwrap().contains("\"'=1+1\",-5"));
}

#[test]
fn a_message_taller_than_a_picture_goes_on_in_the_next() {
    let desktop = Desktop::start();
    let chat = desktop.home().join("tall.txt");
    fs::write(&chat, (0..1100).map(|line| format!("line {line}\n")).collect::<String>()).unwrap();
    let window = Window::open(&desktop, &[&chat]);

    fs::create_dir(desktop.home().join("pictures")).unwrap();
    window.click("[data-output=png]");
    let pictures = fixtures::entries(&window.save_as("pictures"));
    // Both lie wholly inside the message.
    assert!(pictures.len() == 4 && fs::read(&pictures[1]).unwrap() != fs::read(&pictures[2]).unwrap(), "{pictures:?}");
}

#[test]
fn pictures_and_the_pdf_hold_the_whole_conversation() {
    let desktop = Desktop::start();
    let chat = desktop.home().join("long.txt");
    fs::write(&chat, "User: Xin chào 猫\nAssistant: Hello\n".repeat(60)).unwrap();
    let window = Window::open(&desktop, &[&chat]);

    fs::create_dir(desktop.home().join("pictures")).unwrap();
    window.click("[data-output=png]");
    let height =
        |picture: &std::path::PathBuf| u32::from_be_bytes(fs::read(picture).unwrap()[20..24].try_into().unwrap());
    let heights: Vec<_> = fixtures::entries(&window.save_as("pictures")).iter().map(height).collect();
    // Two pixels a point, and some 95 points a message.
    assert!(heights.len() == 2 && heights.iter().sum::<u32>() > 120 * 2 * 90, "{heights:?}");
    window.activate("[data-index='0'] [data-popup=export]");
    window.click("[data-item=png]");
    assert!(height(&window.save_as("one.png")) < 600);

    window.click("[data-output=pdf]");
    let text = desktop.output("pdftotext", &[&window.save_as("long.pdf").to_string_lossy(), "-"]);
    assert_eq!(text.matches("Xin chào").count(), 60);
}
