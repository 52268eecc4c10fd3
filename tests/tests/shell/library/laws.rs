//! What must hold of a library however often its sources change, for every fixture and so for every reader.

use std::path::Path;

use chatsift_core::{Addition, Chats, Destination, Format, Input, Inputs, Library, WriteOptions};
use chatsift_tests::{Scratch, fixtures, made};
use serde_json::Value;

use super::{add, open};

/// Each chat as a tree, in one order. An id that was derived depends on when the chat was first seen.
fn trees(chats: impl Into<Chats>) -> Vec<Value> {
    let (scratch, mut chats, mut options) = (Scratch::default(), chats.into(), WriteOptions::default());
    (chats.options.sub_agents, options.images) = (true, chatsift_core::Images::Keep);
    if chats.save(Format::Tree, options, Destination::File(scratch.path("trees"))).0.is_err() {
        return Vec::new();
    }
    let lines = scratch.read("trees");
    let mut trees: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).expect("a tree")).collect();
    for tree in trees.iter_mut().filter_map(Value::as_object_mut) {
        tree.retain(|key, _| !["id", "source_id", "exported_at"].contains(&key.as_str()));
    }
    trees.sort_by_cached_key(Value::to_string);
    trees
}

fn library_of(scratch: &Scratch, name: &str, paths: &[&Path]) -> Library {
    let library = Library::open(scratch.path(name));
    for path in paths {
        library.add(&Addition::of([Input::Path(path.into())])).expect("adding works");
    }
    library
}

/// The name and the bytes of each fixture that is one sound file.
fn files() -> Vec<(String, Vec<u8>)> {
    let cases = fixtures::cases().into_iter().filter(|case| case.status() == 0 && case.input.is_file());
    let mut names: Vec<_> = cases.map(|case| case.name.split('#').next().unwrap_or("").to_owned()).collect();
    names.dedup();
    names.into_iter().map(|name| (name.clone(), fixtures::bytes(&name))).collect()
}

/// Each transaction waits for the disk, so more threads than cores pay.
#[track_caller]
fn for_each_file(holds: impl Fn(&Scratch, &str, &[u8]) -> bool + Sync) {
    let (files, broken) = (files(), std::sync::Mutex::new(Vec::new()));
    let check = |files: &[(String, Vec<u8>)]| {
        for (name, _) in files.iter().filter(|(name, bytes)| !holds(&Scratch::default(), name, bytes)) {
            broken.lock().unwrap().push(name.clone());
        }
    };
    std::thread::scope(|scope| files.chunks(files.len() / 8).for_each(|files| _ = scope.spawn(|| check(files))));
    assert_eq!(broken.into_inner().unwrap(), [""; 0]);
}

#[test]
fn a_file_that_grew_gives_what_one_reading_gives() {
    for_each_file(|scratch, name, bytes| {
        let (path, grown) = (scratch.path(name), Library::open(scratch.path("grown")));
        let line_ends: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at] == b'\n').collect();
        let mut seed = bytes.len();
        let mut next_cut = || {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            line_ends.get((seed >> 8) % line_ends.len().max(1)).map_or(bytes.len(), |end| end + 1)
        };
        let mut cuts = [next_cut(), next_cut(), next_cut(), bytes.len()];
        cuts.sort_unstable();
        for cut in cuts {
            scratch.write(name, &bytes[..cut]);
            grown.add(&Addition::of([Input::Path(path.clone())])).expect("adding works");
        }
        let (mut grown, fresh) = (trees(grown), trees(library_of(scratch, "fresh", &[&path])));
        // A title that the file once had stays.
        grown
            .iter_mut()
            .zip(&fresh)
            .filter(|(_, fresh)| fresh["title"] == "")
            .for_each(|(it, _)| it["title"] = "".into());
        grown == fresh
    });
}

#[test]
fn inputs_a_library_its_copy_and_its_trees_agree_and_twice_is_once() {
    for_each_file(|scratch, name, bytes| {
        let again = format!("again/{name}");
        [name, &again].into_iter().for_each(|name| scratch.write(name, bytes));
        let once = trees(library_of(scratch, "once", &[&scratch.path(name)]));
        let twice = library_of(scratch, "twice", &[&scratch.path(name), &scratch.path(&again)]);
        let copy = library_of(scratch, "copy", &[&scratch.path("once")]);
        [trees(Inputs::open([Input::Path(scratch.path(name))])), trees(twice), trees(copy)]
            .iter()
            .all(|other| *other == once)
    });
}

#[test]
fn what_a_file_has_lost_stays() {
    for_each_file(|scratch, name, bytes| {
        scratch.write(name, bytes);
        let library = library_of(scratch, "library", &[&scratch.path(name)]);
        let texts = |library: &Library| -> Vec<String> {
            let of_tree = |tree: Value| tree["messages"].as_array().cloned().unwrap_or_default();
            let parts = trees(library.clone())
                .into_iter()
                .flat_map(of_tree)
                .flat_map(|it| it["parts"].as_array().cloned())
                .flatten();
            parts.filter_map(|part| part["text"].as_str().map(str::to_owned)).collect()
        };
        let before = texts(&library);
        let first_half = bytes[..bytes.len() / 2].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        scratch.write(name, &bytes[..first_half]);
        let _ = library.add(&Addition::default());
        let after = texts(&library);
        // In what is left of a transcript, a dividing line can look like a part of the last message, and a fence
        // that is cut off holds the same code as a closed one.
        before.iter().all(|text| after.iter().any(|kept| kept.starts_with(text.trim_end_matches('`').trim_end())))
    });
}

#[test]
fn the_order_of_copies_does_not_matter() {
    let scratch = Scratch::default();
    let copies = [&["Q", "A"][..], &["Q", "A", "More", "B"], &["Q", "Another"]];
    for (number, texts) in copies.iter().enumerate() {
        scratch.write(&format!("{number}.json"), made::export([made::chatgpt("c", &format!("Title {number}"), texts)]));
    }
    let in_order = |order: [usize; 3]| {
        let paths = order.map(|number| scratch.path(&format!("{number}.json")));
        trees(library_of(&scratch, &format!("{order:?}"), &paths.each_ref().map(|path| path.as_path())))
    };
    let first = in_order([0, 1, 2]);
    assert_eq!(first.len(), 1);
    for order in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        assert_eq!(in_order(order), first, "{order:?}");
    }
}

#[test]
fn a_better_reader_replaces_what_a_poorer_one_stored() {
    let scratch = Scratch::default();
    scratch.write("s.jsonl", made::claude_code("s", 2, "ok"));
    add(&scratch, "s.jsonl");
    let right = scratch.chatsift("convert -f jsonl").exits(0).contents();
    let as_if_misread = "UPDATE nodes SET parts = replace(parts, 'Done 1', 'Done 1 and page furniture');
        UPDATE trees SET digest = 'old'; UPDATE readings SET digest = 'old'; UPDATE found_in SET reading = 'old';
        UPDATE source_files SET stamp = json_set(stamp, '$.readers', 'old')";
    open(&scratch, "library.sqlite").execute_batch(as_if_misread).unwrap();
    assert_ne!(scratch.chatsift("convert -f jsonl").contents(), right);
    assert_eq!(add(&scratch, ""), [0, 1, 0]);
    assert_eq!(scratch.chatsift("convert -f jsonl").contents(), right);
}

#[test]
fn chats_of_one_file_stay_apart_when_one_was_added_before_the_others() {
    let scratch = Scratch::default();
    scratch.write("in.json", made::export(["a", "b", "c"].map(|id| made::chatgpt(id, id, &["Hi", id]))));
    assert_eq!([add(&scratch, "in.json --id c"), add(&scratch, "in.json --id b")], [[1, 0, 0]; 2]);
    assert_eq!(add(&scratch, "in.json"), [1, 0, 2]);
    let listed = scratch.chatsift("list --json");
    assert_eq!(listed.each("id"), listed.each("title"));
}

#[test]
fn a_library_that_is_added_to_another_brings_its_removals() {
    let scratch = Scratch::default();
    scratch.write("in.json", made::export(["a", "b"].map(|id| made::chatgpt(id, id, &["Hi", id]))));
    for command in ["add in.json", "remove a"] {
        scratch.chatsift(&format!("{command} --library copy.sqlite")).exits(0);
    }
    assert_eq!([add(&scratch, "copy.sqlite"), add(&scratch, "in.json")], [[1, 0, 0], [0, 0, 1]]);
}
