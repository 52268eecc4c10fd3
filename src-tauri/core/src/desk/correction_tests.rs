use serde_json::json;

use super::*;
use crate::model::{Fork, Stretch, Tools};
use crate::{Branches, Input, Inputs, ReadOptions};

fn tree(text: &str) -> Arc<Tree> {
    let options = ReadOptions { branches: Branches::All, tools: true, ..ReadOptions::default() };
    let mut trees = Vec::new();
    Inputs::open([Input::text("paste", text)]).read_trees(&options, Some, |tree| {
        trees.push(tree);
        std::ops::ControlFlow::Continue(())
    });
    Arc::new(trees.remove(0))
}

/// A tree in our own format. Each message is an id, its parent's id, a role and its parts.
fn written(current: &str, messages: &[(&str, &str, &str, serde_json::Value)]) -> Arc<Tree> {
    let message = |(id, parent, role, parts): &(&str, &str, &str, serde_json::Value)| {
        let parts = if parts.is_string() { json!([{"type": "text", "text": parts}]) } else { parts.clone() };
        json!({"id": id, "parent": Some(parent).filter(|id| !id.is_empty()), "role": role, "parts": parts})
    };
    let messages: Vec<_> = messages.iter().map(message).collect();
    tree(
        &json!({"schema": "chatsift/tree@1", "site": "x", "id": "1", "current": current, "messages": messages})
            .to_string(),
    )
}

fn retried() -> Arc<Tree> {
    written(
        "a",
        &[
            ("q", "", "user", json!("A key")),
            ("a", "q", "assistant", json!("Oak.")),
            ("b", "q", "assistant", json!("Elm.")),
        ],
    )
}

fn changes(tree: &Arc<Tree>, corrections: impl IntoIterator<Item = Correction>) -> Vec<Change> {
    let mut changes = Vec::new();
    for correction in corrections {
        let edited = Edited::new(tree.clone(), &changes);
        changes.push(edited.change(correction, &edited.tree.turns(edited.tree.current)).unwrap());
    }
    changes
}

/// Each branch that would be saved, as `role: content` of each message.
fn saved(tree: &Arc<Tree>, changes: &[Change]) -> Vec<Vec<String>> {
    let tree = Edited::new(tree.clone(), changes).ticked(Tools::Counted);
    let line = |message: crate::Message| format!("{}: {}", message.role.as_str(), message.content);
    tree.branches(Tools::Counted).map(|branch| branch.messages.into_iter().map(line).collect()).collect()
}

fn corrected(text: &str, corrections: impl IntoIterator<Item = Correction>) -> Vec<String> {
    let tree = tree(text);
    saved(&tree, &changes(&tree, corrections)).remove(0)
}

fn cut(node: usize, line: usize) -> Correction {
    Correction::Cut { at: Spot { node, part: 0, line } }
}

fn untick(index: usize) -> Correction {
    Correction::Tick { first: index, last: index, ticked: false }
}

#[test]
fn a_tick_and_a_title_hold_on_every_branch_and_through_a_merge() {
    let title = Correction::Describe { title: " Trees ".into(), site: "x".into(), url: String::new() };
    let changes = changes(&retried(), [untick(0), title]);
    assert_eq!(saved(&retried(), &changes), [["assistant: Oak."], ["assistant: Elm."]]);

    let later = written("c", &[("q", "", "user", json!("A key")), ("c", "q", "assistant", json!("Yew."))]);
    let merged = Arc::new(Tree::merged(vec![Tree::clone(&retried()), Tree::clone(&later)]).unwrap());
    assert_eq!(saved(&merged, &changes).concat().len(), 3);
    assert_eq!(Edited::tree_of(merged, &changes).head.title, "Trees");
}

#[test]
fn a_tick_finds_its_message_after_that_has_got_an_id() {
    let changes = changes(&tree("User: A key\nAssistant: Oak."), [untick(0)]);
    assert_eq!(saved(&retried(), &changes)[0], ["assistant: Oak."]);
}

#[test]
fn of_equal_messages_only_one_is_unticked_and_the_replies_around_it_stay_apart() {
    let messages = corrected("User: Go\nAssistant: 1\nUser: Go\nAssistant: 2", [untick(2)]);
    assert_eq!(messages, ["user: Go", "assistant: 1", "assistant: 2"]);
}

#[test]
fn cuts_in_any_order_give_turns_that_alternate() {
    let expected = ["user: Far?", "assistant: Yes.", "user: Steep?", "assistant: No."];
    assert_eq!(corrected("Far?\nYes.\nSteep?\nNo.", [cut(0, 1), cut(1, 1), cut(2, 1)]), expected);
    assert_eq!(corrected("Far?\nYes.\nSteep?\nNo.", [cut(0, 3), cut(0, 2), cut(0, 1)]), expected);
    let joined = corrected("Far?\nYes.\nSteep?", [cut(0, 1), cut(1, 1), Correction::Join { index: 1 }]);
    assert_eq!(joined, ["user: Far?\n\nYes.", "assistant: Steep?"]);
}

#[test]
fn a_cut_leaves_labelled_messages_their_roles_and_both_halves_unticked() {
    let text = "User: one\ntwo\nAssistant: three";
    assert_eq!(corrected(text, [cut(0, 1)]), ["user: one", "assistant: two", "assistant: three"]);
    assert_eq!(corrected(text, [untick(0), cut(0, 1)]), ["assistant: three"]);
}

#[test]
fn roles_are_swapped_and_the_preamble_comes_back_first() {
    let corrections = [Correction::RestorePreamble, Correction::SwitchRoles { first: 0, last: 2 }];
    assert_eq!(
        corrected("Words on top.\n\nUser: Hi\nAssistant: Ho", corrections),
        ["user: Words on top.", "assistant: Hi", "user: Ho"]
    );
}

#[test]
fn no_correction_leaves_a_blank_message_or_reaches_outside() {
    let edited = Edited::new(retried(), &[]);
    let turns = edited.tree.turns(edited.tree.current);
    let joins = [0, 1, 2].map(|index| Correction::Join { index });
    for correction in [cut(0, 0), cut(1, 9), cut(7, 1), untick(2)].into_iter().chain(joins) {
        assert_eq!(edited.change(correction.clone(), &turns), None, "{correction:?}");
    }
}

#[test]
fn redacted_text_goes_from_every_branch() {
    let changes = changes(&retried(), [Correction::RedactText { text: "elm".into() }]);
    assert_eq!(saved(&retried(), &changes)[1][1], "assistant: [redacted].");
}

#[test]
fn an_artifact_stays_whole_when_its_first_version_is_unticked() {
    let artifact = json!([{"type": "artifact", "id": "d", "title": "", "language": "sh", "text": "echo one"}]);
    let edit = json!([{"type": "edit", "id": "d", "title": "", "language": "sh", "at": 5, "old": "one", "new": "two"}]);
    let tree = written(
        "c",
        &[("a", "", "assistant", artifact), ("b", "a", "user", json!("Two")), ("c", "b", "assistant", edit)],
    );
    assert_eq!(saved(&tree, &changes(&tree, [untick(0)])), [["user: Two", "assistant: ```sh\necho two\n```"]]);
}

#[test]
fn a_line_that_was_left_out_is_shown_in_its_place_and_put_back() {
    let pasted =
        "You said:\nWhich tree grows here?\nChatGPT said:\nAn oak.\nChatGPT can make mistakes. Check important info.";
    let edited = Edited::new(tree(pasted), &[]);
    let passages = edited.passages(&edited.tree.turns(edited.tree.current), Some(pasted));
    assert_eq!(passages.iter().map(|it| it.is_left_out).collect::<Vec<_>>(), [true, false, true, false, true]);
    let Passage { at, text, .. } = passages[4].clone();
    assert_eq!(
        corrected(pasted, [Correction::PutBack { at, text: text.clone() }])[1],
        format!("assistant: An oak.\n\n{text}")
    );
}

#[test]
fn turns_have_their_forks_and_their_calls_in_place() {
    assert_eq!(retried().turns(2)[1].fork, Some(Fork { ends: vec![1, 2], place: 1 }));
    let call = json!({"type": "tool", "name": "Bash", "input": {"command": "ls"}, "output": "a"});
    let parts = json!([{"type": "text", "text": "First."}, call, call, {"type": "text", "text": "Then."}]);
    let tree = written("a", &[("a", "", "assistant", parts)]);
    let [Stretch::Words(_), Stretch::Steps(calls), Stretch::Words(last)] = &tree.turns(0)[0].stretches[..] else {
        panic!("the calls are not between the words");
    };
    assert_eq!((&*tree.step(calls[1]).unwrap().subject, &*last.content), ("ls", "Then."));
}
