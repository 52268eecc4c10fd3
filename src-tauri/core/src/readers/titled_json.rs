//! A chat's JSON that someone saved under a title or a comment, or in a fence.

use super::plan::plan_json;
use super::{Plan, Rank};
use crate::Reader;
use crate::input::Content;
use crate::input::json::{self, Layout, Splitter};

const MOST_LINES_ON_TOP: usize = 8;
const FENCES: [&[u8]; 2] = [b"```", b"~~~"];
/// `Chat log:` is a title, and `Send this body to the server:` is a sentence.
const MOST_CAPTION_WORDS: usize = 3;

pub(crate) struct TitledJson<'a> {
    /// The lines above it, without blank ones and the fence.
    titles: Vec<&'a [u8]>,
    /// The rest of the text, without a closing fence.
    pub json: &'a [u8],
}

impl<'a> TitledJson<'a> {
    pub fn find(text: &'a [u8]) -> Option<Self> {
        let (mut titles, mut rest) = (Vec::new(), text.trim_ascii());
        for _ in 0..MOST_LINES_ON_TOP {
            let (line, below) = rest.split_at(memchr::memchr(b'\n', rest)?);
            rest = below.trim_ascii_start();
            let fence = FENCES.iter().find(|fence| line.starts_with(fence));
            match fence {
                Some(fence) => {
                    let closing = rest.iter().rev().take_while(|byte| **byte == fence[0]).count();
                    rest = rest[..rest.len() - closing].trim_ascii_end();
                }
                None => titles.push(line.trim_ascii_end()),
            }
            if json::opening(rest).is_some() {
                return Some(Self { titles, json: rest });
            }
            if fence.is_some() {
                break;
            }
        }
        None
    }

    pub fn has_title(&self) -> bool {
        !self.titles.is_empty()
    }

    /// How the JSON would be read by itself, if it starts with a chat.
    pub fn chat_plan(&self, forced: Option<&'static Reader>) -> Option<Plan> {
        plan_json(&Content::in_memory(self.json), forced).ok().filter(|plan| plan.reader().is_some())
    }

    /// How to read it, unless it is a part of a text, as a request is that an answer shows.
    pub fn plan(&self, forced: Option<&'static Reader>) -> Option<Plan> {
        let plan = self.chat_plan(forced)?;
        // Nobody gives an export as an example, and a damaged record in one is reported.
        let is_certain = plan.rank() == Rank::Exact || forced.is_some();
        let is_all = if is_certain { !self.has_prose_below() } else { self.is_sound() && !self.is_introduced() };
        is_all.then_some(plan)
    }

    fn is_sound(&self) -> bool {
        let mut splitter = Splitter::new(self.json, Layout::Values, &|_| true);
        std::iter::from_fn(|| splitter.next_record().map(|record| record.is_ok())).all(|is_ok| is_ok)
    }

    fn has_prose_below(&self) -> bool {
        let is_fence = |line: &[u8]| FENCES.iter().any(|fence| line.starts_with(fence));
        !matches!(self.json.last(), Some(b'}' | b']')) || self.json.split(|byte| *byte == b'\n').any(is_fence)
    }

    /// By a sentence, or by a caption such as `Send this:` above a chat that has no answer yet.
    fn is_introduced(&self) -> bool {
        let is_heading_or_comment = |line: &[u8]| line.starts_with(b"#") || line.starts_with(b"//");
        let ends_like_sentence = |line: &[u8]| {
            let line = String::from_utf8_lossy(line);
            line.trim_end_matches('*').ends_with(['.', ':', '!', '?', '。', '：', '！', '？'])
        };
        let has_answer = || memchr::memmem::find(self.json, b"\"assistant\"").is_some();
        let is_caption =
            |line: &[u8]| line.split(u8::is_ascii_whitespace).count() <= MOST_CAPTION_WORDS && has_answer();
        self.titles.iter().any(|line| !is_heading_or_comment(line) && ends_like_sentence(line) && !is_caption(line))
    }
}
