//! Paints finished pages into a file, with their links and an outline.

use std::iter::Peekable;

use krilla::action::LinkAction;
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::error::KrillaResult;
use krilla::geom::{Path, PathBuilder, Point, Rect, Size, Transform};
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Paint, Stroke};
use krilla::surface::Surface;

use super::frame::{Frame, Mark};
use super::pages::Page;
use super::shaping::Text;
use crate::writers::paged::{MARGIN, Paper};
use crate::{NoticeKind, Notices};

/// How far upright letters lean where a font has no italics.
const SLANT: f32 = 0.2;
/// The outline, in ems, that thickens letters where a font has no bold.
const THICKENING: f32 = 0.03;

/// The file, with the pages that have been painted so far.
pub(super) struct Book {
    file: krilla::Document,
    settings: PageSettings,
    pages: usize,
    /// Each with its depth.
    bookmarks: Vec<(usize, OutlineNode)>,
    missing_glyphs: usize,
}

impl Book {
    pub fn new(paper: Paper) -> Self {
        let settings = PageSettings::from_wh(paper.width, paper.height).unwrap_or_default();
        Self { file: krilla::Document::new(), settings, pages: 0, bookmarks: Vec::new(), missing_glyphs: 0 }
    }

    pub fn add(&mut self, Page { frame, bookmarks }: Page) {
        let mut page = self.file.start_page_with(self.settings.clone());
        let mut links = Vec::new();
        Painter { surface: page.surface(), links: &mut links, missing_glyphs: &mut self.missing_glyphs }
            .frame(&frame, MARGIN, MARGIN);
        links.into_iter().for_each(|link| page.add_annotation(link));
        let place = |y: f32| XyzDestination::new(self.pages, Point::from_xy(0.0, MARGIN + y));
        self.bookmarks
            .extend(bookmarks.into_iter().map(|(depth, words, y)| (depth, OutlineNode::new(words, place(y)))));
        self.pages += 1;
    }

    pub fn finish(mut self, title: &str, notices: &mut Notices) -> KrillaResult<Vec<u8>> {
        notices.add(NoticeKind::MissingGlyphs, self.missing_glyphs);
        let mut outline = Outline::new();
        nested(&mut self.bookmarks.into_iter().peekable(), 0).into_iter().for_each(|node| outline.push_child(node));
        self.file.set_outline(outline);
        let metadata = Metadata::new().creator("Chatsift".to_owned());
        self.file.set_metadata(if title.is_empty() { metadata } else { metadata.title(title.to_owned()) });
        self.file.finish()
    }
}

/// The next bookmarks that are at least this deep, each holding the deeper ones after it.
fn nested(bookmarks: &mut Peekable<impl Iterator<Item = (usize, OutlineNode)>>, least: usize) -> Vec<OutlineNode> {
    let mut nodes = Vec::new();
    while let Some((depth, mut node)) = bookmarks.next_if(|(depth, _)| *depth >= least) {
        nested(bookmarks, depth + 1).into_iter().for_each(|child| node.push_child(child));
        nodes.push(node);
    }
    nodes
}

struct Painter<'a> {
    surface: Surface<'a>,
    links: &'a mut Vec<Annotation>,
    missing_glyphs: &'a mut usize,
}

impl Painter<'_> {
    fn frame(&mut self, frame: &Frame, left: f32, top: f32) {
        for (x, y, mark) in &frame.marks {
            self.mark(mark, left + x, top + y);
        }
    }

    fn mark(&mut self, mark: &Mark, x: f32, y: f32) {
        let moved = Transform::from_translate(x, y);
        match mark {
            Mark::Text(text) => self.text(text, x, y),
            Mark::Rectangle { width, height, colour } => {
                let mut path = PathBuilder::new();
                Rect::from_xywh(x, y, *width, *height).into_iter().for_each(|area| path.push_rect(area));
                path.finish().into_iter().for_each(|path| self.path(&path, None, *colour));
            }
            Mark::Path { path, thickness, colour } => self.transformed(moved, |it| it.path(path, *thickness, *colour)),
            Mark::Picture { image, width, height } => {
                let Some(size) = Size::from_wh(*width, *height) else { return };
                self.transformed(moved, |it| it.surface.draw_image(image.clone(), size));
            }
            Mark::Link { url, width, height } => {
                let target = Target::Action(LinkAction::new(url.to_string()).into());
                let link = Rect::from_xywh(x, y, *width, *height).map(|area| LinkAnnotation::new(area, target));
                self.links.extend(link.map(Annotation::from));
            }
            Mark::Frame(frame) => self.frame(frame, x, y),
            Mark::Scaled { frame, across, down } => {
                self.transformed(Transform::from_row(*across, 0.0, 0.0, *down, x, y), |it| it.frame(frame, 0.0, 0.0));
            }
        }
    }

    fn transformed(&mut self, transform: Transform, paint: impl FnOnce(&mut Self)) {
        self.surface.push_transform(&transform);
        paint(self);
        self.surface.pop();
    }

    fn path(&mut self, path: &Path, thickness: Option<f32>, colour: u32) {
        self.surface.set_fill(thickness.is_none().then(|| fill(colour)));
        self.surface.set_stroke(thickness.map(|thickness| stroke(thickness, colour)));
        self.surface.draw_path(path);
    }

    fn text(&mut self, text: &Text, x: f32, y: f32) {
        let Text { face, pen, glyphs, .. } = text;
        let Some(font) = face.font() else { return };
        *self.missing_glyphs += text.missing();
        self.surface.set_fill(Some(fill(pen.colour)));
        self.surface.set_stroke((pen.wish.is_bold && !face.is_bold).then(|| stroke(THICKENING * pen.size, pen.colour)));
        let draw = |painter: &mut Self, x, y| {
            painter.surface.draw_glyphs(Point::from_xy(x, y), glyphs, font, &text.text, pen.size, false);
        };
        if pen.wish.is_italic && !face.is_italic {
            self.transformed(Transform::from_row(1.0, 0.0, -SLANT, 1.0, x, y), |it| draw(it, 0.0, 0.0));
        } else {
            draw(self, x, y);
        }
    }
}

fn paint(colour: u32) -> Paint {
    let [_, red, green, blue] = colour.to_be_bytes();
    rgb::Color::new(red, green, blue).into()
}

fn fill(colour: u32) -> Fill {
    Fill { paint: paint(colour), ..Fill::default() }
}

fn stroke(width: f32, colour: u32) -> Stroke {
    Stroke { paint: paint(colour), width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}
