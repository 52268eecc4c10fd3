//! Other programs and other runs use the same database, and a run may end at any moment.

use std::io::Write;
use std::process::{Child, Stdio};

use chatsift_tests::{Run, Scratch, made};

use super::{add, column, found, open};

fn many_chats(prefix: &str) -> String {
    let text = "Words and more words. ".repeat(40);
    made::export((0..300).map(|number| made::chatgpt(&format!("{prefix}{number}"), "Many", &[&text, &text])))
}

fn start(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = scratch.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("chatsift starts")
}

fn end(child: Child) -> Run {
    child.wait_with_output().expect("chatsift ends").into()
}

#[test]
fn a_run_into_a_new_database_that_succeeds_has_its_rows_there() {
    let scratch = Scratch::default();
    for name in ["a", "b"] {
        scratch.write(name, many_chats(name));
    }
    let runs = ["a", "b"].map(|name| start(&scratch, &format!("convert {name} -o a.sqlite"))).map(end);
    let (succeeded, failed): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.status == 0);
    assert!(!succeeded.is_empty());
    assert_eq!(column(&scratch, "a.sqlite", "SELECT title FROM conversations").len(), 300 * succeeded.len());
    for run in failed {
        run.exits(1).says("another program");
    }
}

#[test]
fn two_runs_into_one_folder_keep_every_file() {
    let scratch = Scratch::default();
    ["a", "b"].into_iter().for_each(|name| scratch.write(name, many_chats(name)));
    for run in ["a", "b"].map(|name| start(&scratch, &format!("convert {name} -o out/"))).map(end) {
        run.exits(0);
    }
    assert_eq!(scratch.names("out").len(), 600);
}

#[test]
fn a_viewer_is_named_as_the_cause_and_does_not_hang_a_save() {
    let scratch = Scratch::default();
    scratch.chatsift("convert $TOUR --id t1 -o a.sqlite").exits(0);
    let viewer = open(&scratch, "a.sqlite");
    viewer.execute_batch("BEGIN; SELECT count(*) FROM nodes").unwrap();
    scratch.chatsift("convert $TOUR -o a.sqlite").exits(1).says("another program");
}

#[test]
fn the_library_is_read_while_it_is_written() {
    let scratch = Scratch::default();
    scratch.write("a.txt", "User: Name a kite.\nAssistant: Skylark.\n");
    add(&scratch, "$TOUR");
    let other = open(&scratch, "library.sqlite");
    other.execute_batch("BEGIN; SELECT count(*) FROM nodes").unwrap();
    assert_eq!(add(&scratch, "a.txt"), [1, 0, 0]);
    other.execute_batch("COMMIT; BEGIN IMMEDIATE; DELETE FROM conversations").unwrap();
    assert_eq!(found(&scratch, "ziens"), ["t2"]);
}

#[test]
fn a_killed_run_leaves_the_library_as_it_was() {
    let scratch = Scratch::default();
    add(&scratch, "$TOUR");
    let mut run = start(&scratch, "add -");
    // A pipe holds far less, so the run is under way when this returns.
    run.stdin.as_mut().unwrap().write_all(many_chats("c").trim_end_matches(']').as_bytes()).unwrap();
    run.kill().unwrap();
    end(run);
    assert_eq!(scratch.chatsift("list --json").exits(0).each("id"), ["t1", "t2", "t3", "t4"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_library_as_it_was() {
    let scratch = Scratch::default();
    add(&scratch, "$TOUR");
    scratch.write("in", many_chats("c"));
    scratch.run("trap '' XFSZ; ulimit -f 300; chatsift add in").exits(1).says("cannot be written");
    assert_eq!(scratch.chatsift("list --json").exits(0).each("id"), ["t1", "t2", "t3", "t4"]);
    assert_eq!(column(&scratch, "library.sqlite", "PRAGMA integrity_check"), ["ok"]);
}
