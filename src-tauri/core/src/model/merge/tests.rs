use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::model::{Node, Part, Speaker, ToolCall, Tools, Tree, Usage};

/// A chat of one branch. Each message is `u` or `a`, then `#ID` and `@SECONDS` if it has them, a space and its text.
fn chat(updated: i64, messages: &[&str]) -> Tree {
    let time = |seconds: i64| chrono::DateTime::from_timestamp(1_770_000_000 + seconds * 100, 0);
    let mut tree = Tree { current: messages.len() - 1, ..Tree::default() };
    for (index, message) in messages.iter().enumerate() {
        let (marks, text) = message.split_once(' ').unwrap();
        let (marks, seconds) = marks.split_once('@').map_or((marks, None), |(marks, at)| (marks, at.parse().ok()));
        let speaker = if marks.starts_with('u') { Speaker::User } else { Speaker::Assistant };
        let (id, parts) = (marks.split_once('#').map(|(_, id)| id.to_owned()), vec![Part::Text(text.to_owned())]);
        tree.nodes.push(Node {
            id,
            parts,
            created_at: seconds.and_then(time),
            ..Node::new(speaker, index.checked_sub(1))
        });
    }
    tree.head.updated_at = time(updated);
    tree.fill_times();
    tree
}

/// Each branch on a line, and the one on screen first.
fn shown(tree: &Tree) -> Vec<String> {
    let mut branches: Vec<_> = tree.branches(Tools::Shown).collect();
    branches.sort_by_key(|view| view.branch.as_ref().is_some_and(|branch| !branch.on_screen));
    branches.iter().map(|view| view.messages.iter().map(|it| &*it.content).collect::<Vec<_>>().join(" | ")).collect()
}

fn merged(copies: &[&Tree]) -> Tree {
    Tree::merged(copies.iter().map(|copy| (*copy).clone()).collect()).unwrap()
}

#[track_caller]
fn check(older: &[&str], newer: &[&str], branches: &[&str]) {
    assert_eq!(shown(&merged(&[&chat(50, older), &chat(60, newer)])), branches);
}

#[test]
fn a_repeated_prompt_is_found_by_the_reply_after_it() {
    let whole = ["u Go on", "a One.", "u Go on", "a Two.", "u Go on", "a Three.", "u Go on", "a Four."];
    let without_second = [&whole[..2], &whole[4..]].concat();
    check(&without_second, &whole, &["Go on | One. | Go on | Two. | Go on | Three. | Go on | Four."]);
}

#[test]
fn a_copy_that_lacks_a_prompt_repeats_no_reply() {
    let by_id = ["u#1 Weed.", "a#2 At once.", "u#3 And water.", "a#4 Done.", "u#5 Ta"];
    let by_time = ["u@1 Weed.", "a@2 At once.", "u@3 And water.", "a@4 Done.", "u@5 Ta"];
    for whole in [by_id, by_time] {
        let lesser = [&whole[..2], &whole[3..]].concat();
        check(&whole, &lesser, &["Weed. | At once. | And water. | Done. | Ta"]);
        check(&lesser, &whole, &["Weed. | At once. | And water. | Done. | Ta"]);
    }
}

#[test]
fn the_spacing_of_a_calls_arguments_makes_no_branch() {
    let [older, newer] = [(50, r#"{"bed":"é"}"#), (60, r#"{"bed": "\u00e9"}"#)].map(|(updated, input)| {
        let mut copy = chat(updated, &["u#1 Weed.", "a#2 Done."]);
        let call = ToolCall { name: "weed".into(), input: Some(input.into()), ..ToolCall::default() };
        copy.nodes[1].parts.push(Part::Tool(call.into()));
        copy
    });
    assert_eq!(shown(&merged(&[&older, &newer])).len(), 1);
}

#[test]
fn two_forms_of_a_reply_cost_its_tokens_once() {
    let [older, newer] = [(50, "a#2 [tag] Done."), (60, "a#2 Done.")].map(|(updated, reply)| {
        let mut copy = chat(updated, &["u#1 Weed.", reply]);
        copy.nodes[1].usage = Some(Usage { output_tokens: 7, ..Usage::default() });
        copy
    });
    let merged = merged(&[&older, &newer]);
    assert_eq!((shown(&merged).len(), merged.usage().total()), (2, 7));
}

#[test]
fn a_slim_copy_takes_nothing_away() {
    check(
        &["u#1 Sum?", "a#2 `code`", "a#3 It is 42."],
        &["u#1 Sum?", "a#3 It is 42.", "u#4 Ta"],
        &["Sum? | `code`\n\nIt is 42. | Ta"],
    );
    check(
        &["u Tea?", "a Green ([A](https://a.org)).\n\n![x](p.png)"],
        &["u Tea?", "a Green."],
        &["Tea? | Green ([A](https://a.org)).\n\n![x](p.png)"],
    );
}

#[test]
fn a_reply_saved_as_one_message_is_the_reply_of_several() {
    check(
        &["u Sum?", "a One.\n\nTwo.", "u More", "a No."],
        &["u#1 Sum?", "a#2 One.", "a#3 Two."],
        &["Sum? | One.\n\nTwo. | More | No."],
    );
}

#[test]
fn copies_that_overlap_or_follow_each_other_add_up() {
    check(&["u@1 Q1", "a@1 A1", "u@2 Q2", "a@2 A2"], &["u@2 Q2", "a@2 A2", "u@3 Q3"], &["Q1 | A1 | Q2 | A2 | Q3"]);
    check(&["u@1 Q1", "u@2 Q2", "u@4 Q4"], &["u@1 Q1", "u@3 Q3", "u@4 Q4"], &["Q1 | Q2 | Q3 | Q4"]);
    check(&["u#1@1 Go on.", "a#2@2 Half"], &["a#3@3 done.", "u#4@4 Go on."], &["Go on. | Half\n\ndone. | Go on."]);
    check(&["u@1 Go on.", "a@2 A"], &["u@3 Go on.", "a@4 B"], &["Go on. | A | Go on. | B"]);
}

#[test]
fn three_parts_join_in_any_order_of_arrival() {
    let parts = [chat(2, &["u#1@1 Q", "a#2@2 A"]), chat(3, &["a#3@3 B"]), chat(5, &["a#4@4 C", "u#5@5 R"])];
    let outer_first = merged(&[&merged(&[&parts[0], &parts[2]]), &parts[1]]);
    assert_eq!(shown(&outer_first), ["Q | A\n\nB\n\nC | R"]);
}

#[test]
fn messages_that_truly_differ_are_branches() {
    check(
        &["u Safe?", "a It is safe."],
        &["u Safe?", "a It is not safe."],
        &["Safe? | It is not safe.", "Safe? | It is safe."],
    );
    check(&["u#1 Q", "a#2 Old", "u#3 R"], &["u#1 Q", "a#2 New", "u#3 R"], &["Q | New | R", "Q | Old"]);
    check(&["u#1 Q", "a#2 A", "a#3 B"], &["u#1 Q", "a#2 A", "a#4 C"], &["Q | A\n\nC", "Q | A\n\nB"]);
}

#[test]
fn a_reply_that_was_still_being_written_gives_way() {
    check(&["u#1 Q", "a#2 The ans"], &["u#1 Q", "a#2 The answer."], &["Q | The answer."]);
}

#[test]
fn a_result_in_the_next_part_of_a_log_finds_its_call() {
    let (mut first, mut second) = (chat(2, &["u#1@1 Q", "a#2@2 A"]), chat(4, &["a#3@4 B"]));
    let call = ToolCall { id: "t".into(), ..ToolCall::default() };
    first.nodes[1]
        .parts
        .push(Part::Tool(ToolCall { name: "ls".into(), input: Some("{}".into()), ..call.clone() }.into()));
    second.nodes[0].parts.insert(0, Part::Tool(ToolCall { output: Some("a.txt".into()), ..call }.into()));
    assert_eq!(shown(&merged(&[&first, &second])), ["Q | A\n\n*[tool: ls]*\n\n```\na.txt\n```\n\nB"]);
}

/// Copies of one random tree. Each lacks some messages, lines, ids or times, and may have rewritten a message.
fn copies() -> impl Strategy<Value = [Tree; 2]> {
    let whole = prop::collection::vec((0..3_usize, any::<bool>()), 1..12);
    let copy = || (prop::collection::vec(0..10_u8, 12), any::<[bool; 2]>(), 0..3_i64);
    (whole, copy(), copy()).prop_map(|(whole, a, b)| {
        [a, b].map(|(fates, [has_ids, has_times], updated)| {
            let mut tree = chat(updated, &["u Start"]);
            let mut places = vec![0];
            for (number, (back, is_prompt)) in (1_usize..).zip(&whole) {
                let parent = places[(number - 1).saturating_sub(back.saturating_sub(1) * 2)];
                let text = match fates[number] {
                    0 | 1 => {
                        places.push(parent);
                        continue;
                    }
                    2 => format!("w{number}a"),
                    3 => format!("w{number}rewritten"),
                    _ => format!("w{number}a\n\nw{number}b"),
                };
                let marks = format!("{}#{number}@{number} {text}", if *is_prompt { 'u' } else { 'a' });
                let node = chat(0, &[&marks]).nodes.remove(0);
                places.push(tree.nodes.len());
                let (id, created_at) = (node.id.clone().filter(|_| has_ids), node.created_at.filter(|_| has_times));
                tree.nodes.push(Node { id, created_at, parent: Some(parent), ..node });
            }
            tree.current = tree.nodes.len() - 1;
            tree
        })
    })
}

fn words(tree: &Tree) -> BTreeSet<String> {
    shown(tree).join(" ").split_whitespace().filter(|word| *word != "|").map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(crate::properties::seeded(500))]

    #[test]
    fn order_does_not_matter([a, b] in copies()) {
        prop_assert_eq!(shown(&merged(&[&a, &b])), shown(&merged(&[&b, &a])));
    }

    #[test]
    fn twice_is_once([a, b] in copies()) {
        prop_assert_eq!(shown(&merged(&[&a, &a])), shown(&a));
        let once = merged(&[&a, &b]);
        for again in [&a, &b, &once] {
            prop_assert_eq!(shown(&merged(&[&once, again])), shown(&once));
        }
    }

    #[test]
    fn no_word_of_either_copy_is_missing([a, b] in copies()) {
        prop_assert_eq!(words(&merged(&[&a, &b])), &words(&a) | &words(&b));
    }
}
