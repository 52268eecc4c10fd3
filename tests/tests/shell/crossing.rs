//! Every fixture, through each kind of choice, into every output.

use std::collections::BTreeMap;

use chatsift_core::{Branches, Chats, Choice, Destination, Format, Part, Phrase, SegmentType, Tree, WriteOptions};
use chatsift_tests::{Scratch, fixtures, readable_formats, readable_text};

const PLANTED: &str = r"C:\Users\zyxqua";

fn every_chat() -> Vec<Tree> {
    let mut inputs: Vec<_> =
        fixtures::cases().into_iter().filter(|case| case.status() == 0).map(|case| case.input).collect();
    inputs.dedup();
    inputs.into_iter().flat_map(chatsift_core::read).flatten().collect()
}

/// The name and the readable text of each file that is written.
fn saved(trees: &[Tree], choice: &Choice, format: Format) -> String {
    let mut chats = Chats::from(trees.to_vec());
    (chats.choice, chats.options.tools, chats.options.branches) = (choice.clone(), true, Branches::All);
    let (scratch, mut options) = (Scratch::default(), WriteOptions::default());
    (options.details, options.combine, options.exported_at) = (true, true, Default::default());
    let (_, account) = chats.save(format, options, Destination::Folder { path: scratch.path(""), replace: false });
    assert_eq!(account.errors, []);
    readable_text(&scratch.path(""))
}

fn in_every_format(check: impl Fn(Format) + Sync) {
    std::thread::scope(|scope| readable_formats().for_each(|format| _ = scope.spawn(|| check(*format))));
}

#[test]
fn taking_away_what_is_absent_changes_nothing() {
    let mut lacking: BTreeMap<Vec<SegmentType>, Vec<Tree>> = BTreeMap::new();
    for tree in every_chat() {
        let (mut chats, mut absent) = (Chats::from(vec![tree.clone()]), SegmentType::ALL.to_vec());
        (chats.options.tools, chats.options.branches) = (true, Branches::All);
        chats.conversations(|chat| {
            let segments = chat.messages.iter().flat_map(|message| message.segments());
            segments.for_each(|segment| absent.retain(|kind| *kind != segment.kind()));
            std::ops::ControlFlow::Continue(())
        });
        // A system prompt is text, though it is no message.
        absent.retain(|kind| *kind != SegmentType::Text);
        lacking.entry(absent).or_default().push(tree);
    }
    assert!(lacking.len() > 5);
    in_every_format(|format| {
        for (absent, trees) in &lacking {
            let mut choice = Choice::default();
            choice.selection.dropped.clone_from(absent);
            choice.selection.messages = Some(vec![0..=usize::MAX]);
            choice.redaction.texts.extend(Phrase::new(PLANTED));
            let (chosen, whole) = (saved(trees, &choice, format), saved(trees, &Choice::default(), format));
            let difference = chosen.lines().zip(whole.lines()).find(|(chosen, whole)| chosen != whole);
            assert!(chosen == whole, "{format:?} without {absent:?}: {difference:?}");
        }
    });
}

#[test]
fn a_redacted_text_is_nowhere() {
    let mut trees = every_chat();
    for tree in &mut trees {
        let mut texts = vec![&mut tree.head.title, &mut tree.head.project];
        for part in tree.nodes.iter_mut().flat_map(|node| &mut node.parts) {
            match part {
                Part::Text(text) | Part::Thinking(text) | Part::Code { text, .. } => texts.push(text),
                Part::Attachment { name: first, text } | Part::Picture { alt: first, url: text } => {
                    texts.extend([first, text])
                }
                Part::Artifact(artifact) => texts.push(&mut artifact.title),
                Part::Tool(call) => {
                    call.input = Some(serde_json::json!({"path": PLANTED}).to_string());
                    texts.extend(&mut call.output);
                }
                _ => {}
            }
        }
        texts.into_iter().for_each(|text| *text = text.replacen(' ', &format!(" {PLANTED} "), 1));
    }
    let mut choice = Choice::default();
    choice.redaction.texts.extend(Phrase::new(PLANTED));
    in_every_format(|format| {
        let few: Vec<_> = trees.iter().step_by(if format.is_document() { 50 } else { 1 }).cloned().collect();
        assert!(saved(&few, &Choice::default(), format).contains("zyxqua"), "{format:?} cannot show a leak");
        let redacted = saved(&trees, &choice, format);
        assert_eq!(redacted.lines().find(|line| line.contains("zyxqua")), None, "{format:?}");
    });
}
