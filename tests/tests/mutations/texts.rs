//! The same promise for text and pages: each visible word is in a message, or is counted.
//!
//! A sentence is put between any two lines or elements, and must come out or raise a count. It may also fall inside
//! something that is counted as a whole, such as hidden context. Then lines are emptied and names in the markup are
//! changed, and the words that came out before must still, or there must be a new notice or an error.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chatsift_tests::fixtures;
use regex::Regex;

use super::{Reading, pattern, words};

const SENTENCE: &str = "Zebras nibble quinces here.";
/// How many changes of each kind a fixture gets.
const SAMPLE: usize = 12;

/// The starts of the losses that are none.
const FAIR: [&str; 2] = [
    // Without that label, `My cook said:` is one.
    "chatgpt-second-name.txt: emptying \"ChatGPT said:\"",
    // The words join the program's opening note, which is counted whole.
    "gemini-cli-share.md: emptying \"## USER",
];

static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<(?:script|style|head)\b.*?</(?:script|style|head)>|<[^>]*>"));
static END_OF_BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern("</(?:p|li|h[1-6])>"));
static TEXT_NODE: LazyLock<Regex> = LazyLock::new(|| pattern(r">([^<>{}]*\w[^<>{}]*)</"));
static NAME_IN_MARKUP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"class="([a-zA-Z][\w-]{3,})| (data-[\w-]+)|<([a-z]+-[a-z-]+)"#));

struct Fixture {
    name: String,
    text: String,
    is_page: bool,
    /// A change can make words a part of a tool call, so they are looked for with the calls.
    before: Reading,
    /// Tool calls are not watched themselves, since they are counted whatever they hold.
    without_tools: Reading,
}

fn fixtures() -> Vec<Fixture> {
    let inputs: BTreeSet<_> = fixtures::cases()
        .into_iter()
        .filter(|case| ["transcript", "text", "page"].contains(&&*case.folder) && case.status() == 0)
        .map(|case| case.input)
        .filter(|input| input.extension().is_some_and(|ending| ["txt", "md", "html"].iter().any(|own| ending == *own)))
        .collect();
    let fixture = |input: std::path::PathBuf| {
        let text = std::fs::read_to_string(&input).ok()?;
        let is_page = input.extension()? == "html";
        Some(Fixture {
            name: input.file_name()?.display().to_string(),
            before: Reading::of_text(&text, true),
            without_tools: Reading::of_text(&text, false),
            text,
            is_page,
        })
    };
    inputs.into_iter().filter_map(fixture).collect()
}

/// Evenly spread, and the same on every run.
fn sample<T>(all: Vec<T>) -> impl Iterator<Item = T> {
    let step = if std::env::var("MUTATIONS").is_ok_and(|wanted| wanted == "all") { 1 } else { all.len() / SAMPLE + 1 };
    all.into_iter().step_by(step)
}

impl Fixture {
    fn visible(&self, text: &str) -> String {
        if self.is_page { TAG.replace_all(text, "\n").into_owned() } else { text.to_owned() }
    }

    /// Whether the last words before a place are left out, and something is counted.
    fn is_in_counted_part(&self, at: usize) -> bool {
        let above = self.visible(&self.text[..at]);
        let last_line = above.lines().rfind(|line| words(line).next().is_some()).unwrap_or("");
        let is_shown_in = |line: &String| words(last_line).all(|word| line.contains(word));
        self.without_tools.leaves_out && (last_line.is_empty() || !self.without_tools.lines.iter().any(is_shown_in))
    }

    fn lost_sentences(&self) -> Vec<String> {
        let (places, added): (Vec<_>, _) = if self.is_page {
            (END_OF_BLOCK.find_iter(&self.text).map(|end| end.end()).collect(), format!("<p>{SENTENCE}</p>"))
        } else {
            (self.text.match_indices('\n').map(|(at, _)| at + 1).collect(), format!("{SENTENCE}\n"))
        };
        let is_lost = |at: &usize| {
            let after = Reading::of_text(&[&self.text[..*at], &added, &self.text[*at..]].concat(), true);
            !after.words().contains("nibble") && !after.says_more_than(&self.before) && !self.is_in_counted_part(*at)
        };
        let describe = |at: usize| {
            let above = &self.text[self.text.floor_char_boundary(at.saturating_sub(40))..at];
            format!("{}: a sentence after {above:?} is lost", self.name)
        };
        sample(places).filter(is_lost).map(describe).collect()
    }

    /// Each change with what it does, and the text that it gives.
    fn changes(&self) -> Vec<(String, String)> {
        let without = |part: std::ops::Range<usize>| {
            (
                format!("emptying {:?}", &self.text[part.clone()]),
                [&self.text[..part.start], &self.text[part.end..]].concat(),
            )
        };
        if !self.is_page {
            let lines = pattern(r"(?m)^.*\w.*$").find_iter(&self.text).map(|line| line.range()).collect();
            return sample(lines).map(without).collect();
        }
        let texts = TEXT_NODE.captures_iter(&self.text).filter_map(|found| Some(found.get(1)?.range())).collect();
        let names: BTreeSet<_> =
            NAME_IN_MARKUP.captures_iter(&self.text).map(|found| found.extract::<1>().1[0]).collect();
        let renamed = |name: &str| {
            let in_tag = |tag: &regex::Captures<'_>| tag[0].replace(name, &format!("{name}x"));
            (format!("renaming {name}"), TAG.replace_all(&self.text, in_tag).into_owned())
        };
        sample(texts).map(without).chain(sample(Vec::from_iter(names)).map(renamed)).collect()
    }

    fn lost_words(&self) -> Vec<String> {
        // A word with a capital may become a label, once another line is gone.
        let mut shown = self.without_tools.spoken_words();
        shown.retain(|word| self.is_page || !word.starts_with(char::is_uppercase));
        let loss = |(change, text): (String, String)| {
            let (after, visible) = (Reading::of_text(&text, true), self.visible(&text));
            let (kept, in_source) = (after.words(), self.visible(&self.text));
            let count = |text: &str, word: &str| words(text).filter(|own| *own == word).count();
            // A word that the change took away once may remain only as a label or a caption.
            let is_untouched =
                |word: &&String| count(&visible, word) > 0 && count(&visible, word) == count(&in_source, word);
            let lost: Vec<_> =
                shown.iter().filter(|word| !kept.contains(word.as_str())).filter(is_untouched).take(5).collect();
            let is_fair = lost.is_empty() || after.says_more_than(&self.before);
            (!is_fair).then(|| format!("{}: {change} loses {lost:?}", self.name))
        };
        self.changes().into_iter().filter_map(loss).collect()
    }
}

fn assert_none(losses_of: fn(&Fixture) -> Vec<String>) {
    let mut losses: Vec<_> = fixtures().iter().flat_map(losses_of).collect();
    losses.retain(|loss| !FAIR.iter().any(|fair| loss.starts_with(fair)));
    assert!(losses.is_empty(), "{} silent losses:\n{}", losses.len(), losses.join("\n"));
}

#[test]
fn no_sentence_that_is_added_to_a_text_or_a_page_vanishes() {
    assert_none(Fixture::lost_sentences);
}

#[test]
fn no_emptied_turn_or_renamed_element_loses_other_words_silently() {
    assert_none(Fixture::lost_words);
}
