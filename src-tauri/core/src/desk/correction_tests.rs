use serde_json::json;

use super::tests::{correct, open};
use super::*;
use crate::{Branches, Message};

/// A tree in our own format. Each message is an id, its parent's id, a role and its parts.
fn written(current: &str, messages: &[(&str, &str, &str, serde_json::Value)]) -> String {
    let message = |(id, parent, role, parts): &(&str, &str, &str, serde_json::Value)| {
        let parts = if parts.is_string() { json!([{"type": "text", "text": parts}]) } else { parts.clone() };
        json!({"id": id, "parent": Some(parent).filter(|id| !id.is_empty()), "role": role, "parts": parts})
    };
    let messages: Vec<_> = messages.iter().map(message).collect();
    json!({"schema": "chatsift/tree@1", "site": "x", "id": "1", "current": current, "messages": messages}).to_string()
}

fn retried() -> String {
    let answer = |id, text: &str| (id, "q", "assistant", json!(text));
    written("a", &[("q", "", "user", json!("A key")), answer("a", "Oak."), answer("b", "Elm.")])
}

fn with(text: &str, corrections: impl IntoIterator<Item = Correction>) -> (Desk, Key) {
    let desk = Desk::new(None).unwrap();
    let key = open(&desk, text);
    corrections.into_iter().for_each(|correction| correct(&desk, key, correction));
    (desk, key)
}

/// Each branch that would be saved, as `role: content` of each message.
fn saved((desk, key): &(Desk, Key)) -> Vec<Vec<String>> {
    let mut chats = desk.pick(&Scope::Conversation { key: *key }, false).unwrap();
    chats.options.branches = Branches::All;
    let line = |message: Message| format!("{}: {}", message.role.as_str(), message.content);
    chats.all().unwrap().iter().map(|tree| tree.conversation().messages.into_iter().map(line).collect()).collect()
}

fn corrected(text: &str, corrections: impl IntoIterator<Item = Correction>) -> Vec<String> {
    saved(&with(text, corrections)).remove(0)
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
    let chat = with(&retried(), [untick(0), title]);
    assert_eq!(saved(&chat), [["assistant: Oak."], ["assistant: Elm."]]);

    open(&chat.0, &written("c", &[("q", "", "user", json!("A key")), ("c", "q", "assistant", json!("Yew."))]));
    assert_eq!(saved(&chat).concat().len(), 3);
    assert_eq!(chat.0.shown(chat.1).unwrap().tree().head.title, "Trees");
}

#[test]
fn a_tick_follows_its_message_through_a_redaction() {
    let corrections = [untick(0), Correction::RedactText { text: "key".into() }];
    assert_eq!(corrected("User: A key\nAssistant: Oak.", corrections), ["assistant: Oak."]);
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
    let (desk, key) = with(&retried(), []);
    let joins = [0, 1, 2].map(|index| Correction::Join { index });
    for correction in [cut(0, 0), cut(1, 9), cut(7, 1), untick(2)].into_iter().chain(joins) {
        assert_eq!(desk.shown(key).unwrap().change(correction.clone()), None, "{correction:?}");
    }
}

#[test]
fn redacted_text_goes_from_every_branch() {
    let chat = with(&retried(), [Correction::RedactText { text: "elm".into() }]);
    assert_eq!(saved(&chat)[1][1], "assistant: [redacted].");
}

#[test]
fn an_artifact_stays_whole_when_its_first_version_is_unticked() {
    let artifact = json!([{"type": "artifact", "id": "d", "title": "", "language": "sh", "text": "echo one"}]);
    let edit = json!([{"type": "edit", "id": "d", "title": "", "language": "sh", "at": 5, "old": "one", "new": "two"}]);
    let tree = written(
        "c",
        &[("a", "", "assistant", artifact), ("b", "a", "user", json!("Two")), ("c", "b", "assistant", edit)],
    );
    assert_eq!(saved(&with(&tree, [untick(0)])), [["user: Two", "assistant: ```sh\necho two\n```"]]);
}

#[test]
fn a_line_that_was_left_out_is_shown_in_its_place_and_put_back() {
    let pasted =
        "You said:\nWhich tree grows here?\nChatGPT said:\nAn oak.\nChatGPT can make mistakes. Check important info.";
    let (desk, key) = with(pasted, []);
    let passages = desk.shown(key).unwrap().passages();
    assert_eq!(passages.iter().map(|it| it.is_left_out).collect::<Vec<_>>(), [true, false, true, false, true]);
    let Passage { at, text, .. } = passages[4].clone();
    assert_eq!(
        corrected(pasted, [Correction::PutBack { at, text: text.clone() }])[1],
        format!("assistant: An oak.\n\n{text}")
    );
}

#[test]
fn turns_have_their_forks_and_their_calls_in_place() {
    let shown = |text: &str| {
        let (desk, key) = with(text, []);
        desk.shown(key).unwrap()
    };
    assert_eq!(shown(&retried()).turns[1].fork, Some(Fork { ends: vec![1, 2], place: 0 }));
    let call = json!({"type": "tool", "name": "Bash", "input": {"command": "ls"}, "output": "a"});
    let parts = json!([{"type": "text", "text": "First."}, call, call, {"type": "text", "text": "Then."}]);
    let shown = shown(&written("a", &[("a", "", "assistant", parts)]));
    let [Stretch::Words(_), Stretch::Steps(calls), Stretch::Words(last)] = &shown.turns[0].stretches[..] else {
        panic!("the calls are not between the words");
    };
    assert_eq!((&*shown.step(calls[1]).unwrap().subject, &*last.content), ("ls", "Then."));
}
