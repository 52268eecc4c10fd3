//! An agent's screen, copied or saved by `/export`. A mark at the left edge opens each block, whose other lines are
//! indented. Lines that the terminal wrapped look like real ones, so all breaks stay.

mod block;
mod claude_code;
mod codex;
mod gemini_cli;

use std::sync::LazyLock;

use block::Block;
use regex::Regex;

use super::{Layout, top};
use crate::pattern::Rare;
use crate::readers::kit::{Context, Draft, Head, lines};
use crate::{Error, ErrorKind};

pub(super) const LAYOUT: Layout = Layout { claims: |text| recognise(text).is_some(), read };

/// One agent's screen.
struct Screen {
    site: &'static str,
    banner: &'static Rare,
    /// The start of a line that opens a block.
    mark: &'static LazyLock<Regex>,
    /// The start of a prompt, and that of a reply.
    prompt: &'static LazyLock<Regex>,
    reply: &'static Rare,
    /// What only a copy of this screen has, such as the corner before a tool's output.
    telltale: &'static LazyLock<Regex>,
    write: fn(&[Block], &mut Draft),
}

const SCREENS: [Screen; 3] = [claude_code::SCREEN, codex::SCREEN, gemini_cli::SCREEN];

/// How much of a text is searched for a screen. The shell's own lines can stand above the banner.
const OPENING_BYTES: usize = 256 << 10;

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let (screen, start) = recognise(text).ok_or(ErrorKind::NoChat)?;
    let mut draft = context.draft(Head { site: screen.site.into(), ..Head::default() });
    top::set_aside(&text[..start], &mut draft);
    (screen.write)(&block::all_in(&text[start..], screen.mark), &mut draft);
    context.emit(draft);
    Ok(())
}

/// The screen that starts first, and where.
fn recognise(text: &str) -> Option<(&'static Screen, usize)> {
    let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let starts = SCREENS.iter().filter_map(|screen| Some((screen, screen.start_in(opening)?)));
    starts.min_by_key(|(_, start)| *start)
}

impl Screen {
    fn start_in(&self, text: &str) -> Option<usize> {
        let start = self.start_without_banner(text).into_iter().chain(self.start_of_banner(text)).min()?;
        (!top::shows_what_follows(&text[..start])).then_some(start)
    }

    /// A banner far down in a text may be an illustration, so it counts only with an exchange below it.
    fn start_of_banner(&self, text: &str) -> Option<usize> {
        let start = self.banner.find(text)?.start();
        (lines::are_few(&text[..start]) || self.has_exchange(&text[start..])).then_some(start)
    }

    /// Quotes and bullets look like the marks, but other text between them is not indented.
    fn start_without_banner(&self, text: &str) -> Option<usize> {
        let first_reply = self.reply.find(text)?.start();
        let start = self.prompt.find(text).map_or(first_reply, |prompt| prompt.start().min(first_reply));
        let (above, screen) = text.split_at(start);
        let fits = |line: &str| line.trim().is_empty() || line.starts_with("  ") || self.mark.is_match(line);
        let is_screen = if self.telltale.is_match(screen) {
            self.has_exchange(screen) || above.trim().is_empty()
        } else {
            self.has_exchange(screen) && above.trim().is_empty() && screen.lines().all(fits)
        };
        (is_screen && lines::are_few(above)).then_some(start)
    }

    fn has_exchange(&self, text: &str) -> bool {
        self.prompt.find(text).is_some_and(|prompt| self.reply.is_match(&text[prompt.end()..]))
    }
}
