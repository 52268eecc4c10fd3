use proptest::prelude::*;

use super::*;
use crate::model::{Node, Part, Speaker, Tree};
use crate::properties::seeded;
use crate::{Choice, Input, Inputs, Message, ReadOptions, Role, WriteOptions, to_json};

/// Each `W` becomes a word of its own. No word stands where Markdown would take it for markup.
const FRAGMENTS: &[&str] = &[
    "W", " W ", "W", "\n", "\n", "\n\n", "\n\n", " ", "    ", "\t", "> ", ">", "- ", "1. ", "# ", "**", "`", "$", "|",
    " | ", "\\", "\\|", "é😀", "\n```\n", "\n```py\n", "\n````\n", "\n~~~\n", "```\n", "\n|-|-|\n", "\n|W|W|\n|-|-|\n",
    "|W|W|W|", "\n--|--\n", "\n---\n", "![W](a.png)", "[![W](a.png)](b)", "[W ![W](a.png)](b)",
    "<img src=a alt=\"W\">", "<p>", "</p>", "<!--", "-->", "> **Thinking**\n>\n> ", "<think>", "</think>",
];

fn markdown() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(FRAGMENTS), 1..24).prop_map(|fragments| {
        let joined = fragments.concat();
        let mut parts = joined.split('W');
        let first = parts.next().unwrap_or("").to_owned();
        parts.enumerate().fold(first, |text, (number, part)| format!("{text}Q{number}Z{part}"))
    })
}

/// Lines of which many keep a message plain.
fn mostly_plain() -> impl Strategy<Value = String> {
    const LINES: &[&str] = &[
        "```",
        "```",
        "```\n\tx\n\n```",
        "``` sh x\n```",
        "````",
        "",
        "",
        "a",
        "- a",
        "1.",
        "> a",
        "    a",
        "a | b",
        "-|-",
        " <div>",
        "- <pre>",
        "a <b",
        "[a]: b '",
        "'",
        "`a",
        "# a",
        "===",
        "> **Thinking**\n>\n> a",
        "\n> **Thinking**\n> a\n",
        ">",
        "> - a",
        "> ```",
        "> <pre>",
        "![a](b)",
        "![a]",
        "a <p>",
        "b</p>",
        "|a|\n|-|",
    ];
    prop::collection::vec(prop::sample::select(LINES), 1..9).prop_map(|lines| lines.join("\n"))
}

fn words(text: &str) -> Vec<&str> {
    text.match_indices('Q').filter_map(|(at, _)| text[at..].split_inclusive('Z').next()).collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_word_is_lost_invented_or_moved(content in markdown()) {
        let segments = serde_json::to_string(&Message::new(Role::Assistant, &content).segments()).unwrap();
        prop_assert_eq!(words(&segments), words(&content));
    }

    #[test]
    fn pieces_are_in_order_and_well_formed(content in prop_oneof![markdown(), any::<String>()]) {
        // `split` would hide a panic.
        let pieces = gaps::fill(&content, scan::cuts(&content, true));
        prop_assert!(pieces.windows(2).all(|pair| pair[0].source.end <= pair[1].source.start));
        for piece in pieces {
            match piece.segment {
                Segment::Text { text } => prop_assert!(!text.trim().is_empty() && text == &content[piece.source]),
                Segment::Thinking { text } => prop_assert!(!text.trim().is_empty()),
                Segment::Table { headers, rows } => prop_assert!(rows.iter().all(|row| row.len() == headers.len())),
                Segment::Code { .. } | Segment::Image { .. } => {}
            }
        }
    }

    #[test]
    fn the_shortcut_cuts_as_the_parser_does(content in prop_oneof![markdown(), mostly_plain()], is_reply: bool) { let listed = |cuts: Vec<Piece<'_>>| format!("{cuts:?}");
        if let Some(cuts) = plain::cuts(&content, is_reply) {
            prop_assert_eq!(listed(cuts), listed(scan::cuts(&content, is_reply)));
        }
    }

    #[test]
    fn a_segment_written_alone_gives_itself(content in markdown()) {
        let message = Message::new(Role::Assistant, content);
        for segment in message.segments().into_iter().filter(|segment| segment.kind() != SegmentType::Text) {
            let alone = Message::new(Role::Assistant, segment.to_markdown());
            prop_assert_eq!(alone.segments(), [segment]);
        }
    }

    #[test]
    fn a_dropped_type_stays_out(content in markdown(), dropped in prop::sample::select(&SegmentType::ALL[..])) {
        let reply = Node { parts: vec![Part::Text(content)], ..Node::new(Speaker::Assistant, None) };
        let mut choice = Choice::default();
        choice.selection.dropped = vec![dropped];
        let kept = choice.apply(Tree { nodes: vec![reply], ..Tree::default() }, Default::default());
        for message in kept.into_iter().flat_map(|kept| kept.conversation().messages) {
            prop_assert!(message.segments().iter().all(|segment| segment.kind() != dropped), "{:?}", message.content);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn converting_the_output_changes_nothing(content in markdown()) {
        let options = WriteOptions::default();
        let convert = |text: &str| {
            let (conversations, _) = Inputs::open([Input::text("input", text)]).read_all(&ReadOptions::default());
            to_json(&conversations[0], &options)
        };
        let first = convert(&serde_json::json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": content}]).to_string());
        prop_assert_eq!(convert(&first), first);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_framed_table_is_cut_as_the_parser_cuts_it(
        content in r"(|\n|a\n\n|- a\n\n|```\na\n```\n)\|((a| |`|é|\\){0,2}\|){1,2}\n\|( ?:?-{1,2}:? ?\|){1,2}(\n\|((a| |`|-|\\){0,2}\|){1,3}){0,3}(|\n|\n\n|\n\na|\na)",
    ) {
        let cuts = |cuts: Vec<Piece<'_>>| format!("{cuts:?}");
        if let Some(shortcut) = plain::cuts(&content, false) {
            prop_assert_eq!(cuts(shortcut), cuts(scan::cuts(&content, false)));
        }
    }

    #[test]
    fn a_table_is_found_the_same_without_the_paragraphs_around_it(
        content in r"((|||  |    |\t|> |- |2\. )(a|a|\| a \| b \||\|-\|-\||a \| b|-\|-|<pre>|\[a\]: b|===|)\n{1,2}){1,8}",
    ) {
        let cuts = |cuts: Vec<Piece<'_>>| format!("{cuts:?}");
        prop_assert_eq!(plain::cuts(&content, false).map(cuts), Some(cuts(scan::cuts(&content, false))));
    }
}
