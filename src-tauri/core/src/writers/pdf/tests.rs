use proptest::prelude::*;

use super::frame::{Frame, Mark};
use super::*;
use crate::writers::paged::MARGIN;
use crate::{Conversation, Message, NoticeKind, Role, WriteOptions};

/// Text as it stands on a page.
#[derive(Debug)]
struct Placed {
    text: String,
    page: usize,
    left: f32,
    right: f32,
    y: f32,
}

struct Set {
    texts: Vec<Placed>,
    width: f32,
    height: f32,
}

fn document(reply: &str, notices: &mut Notices) -> Document {
    let messages = vec![Message::new(Role::Assistant, reply)];
    let chat = Conversation { title: "Title".to_owned(), messages, ..Conversation::default() };
    Document::of(&[chat], &WriteOptions::default(), notices)
}

impl Set {
    fn of(reply: &str) -> Self {
        let notices = &mut Notices::default();
        let document = document(reply, notices);
        let (width, height) = (document.paper.text_width(), document.paper.height - 2.0 * MARGIN);
        let mut set = Self { texts: Vec::new(), width, height };
        let mut pages = Vec::new();
        Typesetter { width, notices }.pages(&document, |page| pages.push(page));
        pages.iter().enumerate().for_each(|(index, page)| set.add(&page.frame, index, (0.0, 0.0), (1.0, 1.0)));
        set
    }

    fn add(&mut self, frame: &Frame, page: usize, origin: (f32, f32), scale: (f32, f32)) {
        for (x, y, mark) in &frame.marks {
            let (left, y) = (origin.0 + x * scale.0, origin.1 + y * scale.1);
            match mark {
                Mark::Text(text) => {
                    let right = left + text.width() * scale.0;
                    self.texts.push(Placed { text: text.text.clone(), page, left, right, y });
                }
                Mark::Frame(inner) => self.add(inner, page, (left, y), scale),
                Mark::Scaled { frame, across, down } => {
                    self.add(frame, page, (left, y), (scale.0 * across, scale.1 * down))
                }
                _ => {}
            }
        }
    }

    fn all(&self, words: &str) -> Vec<&Placed> {
        self.texts.iter().filter(|placed| placed.text.contains(words)).collect()
    }

    fn first(&self, words: &str) -> &Placed {
        self.all(words).first().unwrap_or_else(|| panic!("no {words} in {:?}", self.texts))
    }

    /// How often a letter stands inside the margins.
    fn count(&self, letter: char) -> usize {
        let is_inside =
            |it: &&Placed| it.left > -0.5 && it.right < self.width + 0.5 && (0.0..self.height).contains(&it.y);
        self.texts.iter().filter(is_inside).map(|placed| placed.text.matches(letter).count()).sum()
    }
}

#[test]
fn nothing_that_is_too_wide_or_too_tall_is_cut_off() {
    let cases = [
        "W".repeat(300),
        format!("```\n{}\n```", "W\n".repeat(300)),
        format!("| a |\n|-|\n| {} |", "W<br>".repeat(300)),
        format!("$${}W$$", "W+".repeat(299)),
        format!(r"$$\frac{{{}}}{{2}}$$", "W".repeat(300)),
        format!(r"$$\begin{{matrix}}{}\end{{matrix}}$$", r"W\\".repeat(300)),
        format!("a[^1]\n\n[^1]: {}", "W<br>".repeat(300)),
    ];
    for content in cases {
        assert_eq!(Set::of(&content).count('W'), 300, "{}", &content[..20]);
    }
}

#[test]
fn every_page_has_its_number_the_title_and_the_head_of_its_table() {
    let set = Set::of(&format!("| Head |\n|-|\n{}", "| row |\n".repeat(100)));
    let pages: Vec<_> = (0..=set.all("row")[99].page).collect();
    assert!(pages.len() > 1);
    for words in ["Head", "Title"] {
        assert_eq!(set.all(words).iter().map(|placed| placed.page).collect::<Vec<_>>(), pages);
    }
    assert!(set.first("2").page == 1 && set.first("2").y > set.height);
}

#[test]
fn a_heading_and_a_footnote_stay_with_their_text() {
    for lines in 38..52 {
        let set = Set::of(&format!("{}\n# Heading\n\nMarked[^1]\n\n[^1]: Note", "line\n".repeat(lines)));
        let [heading, marked, note] = ["Heading", "Marked", "Note"].map(|words| set.first(words));
        assert!(heading.page == marked.page && marked.page == note.page && note.y > marked.y + 10.0, "{lines}");
    }
}

#[test]
fn hebrew_runs_from_the_right_around_a_latin_word() {
    let set = Set::of("1. שלום Rust עולם");
    let [number, first, latin, last] = ["1", "שלום", "Rust", "עולם"].map(|words| set.first(words).left);
    assert!(number > first && first > latin && latin > last && last > set.width / 2.0, "{:?}", set.texts);
}

#[test]
fn the_numbers_of_an_arabic_list_of_terms_stand_at_the_right_margin() {
    let set = Set::of("وهذه لغات:\n\n7. **JavaScript**: للويب\n8. Visual Basic");
    assert!(["7", "8"].iter().all(|number| set.first(number).left > set.width - 22.0), "{:?}", set.texts);
}

#[test]
fn a_wide_table_keeps_each_number_on_one_line() {
    for number in ["2024", "12,345.67", "-1,234,567.89", "2026-03-04", "123456789012345"] {
        let row = |first: &str, cell: &str| format!("| {first} |{}\n", format!(" {cell} |").repeat(13));
        let set = Set::of(&[row("Name", "Month"), row("-", "-"), row("Revenue", number)].concat());
        assert_eq!([set.all(number).len(), set.all("Month").len()], [13, 13], "{number}");
        assert_eq!(set.all("Revenue").len(), set.all("Name").len(), "each part has the first column");
        assert!(set.texts.iter().all(|placed| placed.right < set.width), "{number}");
    }
}

#[test]
fn a_formula_has_its_parts_in_their_places() {
    let set = Set::of(r"$$\frac{p}{q} = x_j^k$$");
    let [p, q, x, j, k] = ["p", "q", "x", "j", "k"].map(|letter| set.first(letter));
    assert!(p.y < x.y && x.y < q.y && k.y < x.y && x.y < j.y);
    assert!(p.right < x.left && x.right <= j.left && (p.left - q.left).abs() < 2.0);
}

#[test]
fn what_cannot_be_drawn_is_counted_and_costs_nothing_else() {
    let cut_off = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk";
    let content = format!("\u{e000}\u{e001} ![torn]({cut_off})");
    let mut notices = Notices::default();
    assert!(write(&document(&content, &mut notices), &mut notices).unwrap().starts_with(b"%PDF"));
    let counts: Vec<_> = notices.iter().map(|notice| (notice.kind, notice.count)).collect();
    assert_eq!(counts, [(NoticeKind::MissingGlyphs, 2), (NoticeKind::UndrawnImages, 1)]);
    assert_eq!(Set::of(&content).all("[image: torn]").len(), 1);
}

proptest! {
    #![proptest_config(crate::properties::seeded(96))]
    #[test]
    fn every_word_is_on_a_page_once(
        content in r"(W|W|W|\n|\n\n|- |1\. |> |\t|```\n|\|-\|\n|\||\$|\$\$|\^|\\sqrt |\(|א|\u{301}|\*\*|`|# |<br>){0,24}",
    ) {
        prop_assert_eq!(Set::of(&content).count('W'), content.matches('W').count());
    }
}
