//! The type and the spacing of each style of paragraph.

use super::fonts::{Family, Wish};
use super::shaping::Pen;
use crate::writers::paged::Style;

pub(super) const INK: u32 = 0x1f2328;
pub(super) const QUIET: u32 = 0x5b636d;
pub(super) const ACCENT: u32 = 0x0f6b5c;
pub(super) const LINE: u32 = 0xd0d4d9;
pub(super) const WELL: u32 = 0xf3f4f6;
const PROMPT: u32 = 0xeaf2f0;

pub(super) struct Metrics {
    pub pen: Pen,
    /// The height of a line, in ems.
    pub leading: f32,
    /// Of the space after one paragraph and that before the next, the larger counts.
    pub before: f32,
    pub after: f32,
    pub background: Option<u32>,
    /// Whether it stays on the page of what follows.
    pub leads: bool,
}

impl Metrics {
    pub fn of(style: Style, is_quoted: bool) -> Self {
        let plain = |size: f32, colour: u32, before: f32, after: f32| Self {
            pen: Pen { wish: Wish::default(), size, colour },
            leading: 1.42,
            before,
            after,
            background: None,
            leads: false,
        };
        let heading =
            |size, colour, before| Self { leading: 1.3, leads: true, ..plain(size, colour, before, 4.0).bold() };
        let ink = if is_quoted { QUIET } else { INK };
        match style {
            Style::Heading(1) => heading(19.0, INK, 0.0),
            Style::Heading(2) => Self { after: 7.0, ..heading(11.5, ACCENT, 18.0) },
            Style::Heading(3) => heading(12.5, ink, 11.0),
            Style::Heading(4) => heading(11.0, ink, 9.0),
            Style::Heading(5) => heading(10.0, ink, 8.0),
            Style::Heading(_) => heading(10.0, QUIET, 8.0),
            Style::Details => Self { leads: true, ..plain(8.5, QUIET, 0.0, 6.0) },
            Style::Caption => plain(8.5, QUIET, 0.0, 8.0),
            Style::Body => plain(10.0, ink, 6.0, 6.0),
            Style::Item => plain(10.0, ink, 3.0, 3.0),
            Style::Prompt => Self { background: Some(PROMPT), ..plain(10.0, INK, 0.0, 6.0) },
            Style::Label => Self { leads: true, ..plain(8.0, QUIET, 5.0, 1.0) },
            Style::Code => {
                let mut code = Self { background: Some(WELL), leading: 1.38, ..plain(8.4, INK, 0.0, 8.0) };
                code.pen.wish.family = Family::Mono;
                code
            }
            Style::Formula => plain(10.0, ink, 6.0, 6.0),
            Style::Cell { is_head, is_small } => {
                let cell = Self { leading: 1.34, ..plain(if is_small { 7.0 } else { 9.0 }, INK, 0.0, 0.0) };
                if is_head { cell.bold() } else { cell }
            }
            Style::Note => plain(8.0, INK, 0.0, 0.0),
            Style::Rule => plain(4.0, INK, 4.0, 8.0),
            Style::Gap => plain(0.0, INK, 0.0, 8.0),
        }
    }

    fn bold(mut self) -> Self {
        self.pen.wish.is_bold = true;
        self
    }
}
