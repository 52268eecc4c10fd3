//! Writes finished pages into a file, with their links, an outline, and the fonts and pictures that they use.

mod emoji;
mod image;
mod objects;
mod operators;
mod outline;
mod paint;
mod subset;

use foldhash::HashMap;
pub(super) use image::Image;
use objects::Objects;
pub(super) use operators::Operators;
use outline::Bookmark;
use paint::{Link, Painter};
use pdf_writer::types::{ActionType, AnnotationType};
use pdf_writer::{Name, Rect, Ref, Str, TextStr};
use subset::Subset;

use super::pages::Page;
use crate::writers::paged::{MARGIN, Paper};
use crate::{Error, NoticeKind, Notices};

/// The file, with the pages that have been painted so far.
pub(super) struct Book {
    paper: Paper,
    resources: Resources,
    page_tree: Ref,
    /// All pages share one list of the fonts and pictures.
    resource_list: Ref,
    pages: Vec<Ref>,
    bookmarks: Vec<Bookmark>,
}

/// What painting a page adds to.
#[derive(Default)]
struct Resources {
    objects: Objects,
    fonts: Vec<Subset>,
    /// By their digests.
    images: HashMap<u128, Ref>,
    missing_glyphs: usize,
}

impl Book {
    pub fn new(paper: Paper) -> Self {
        let mut resources = Resources::default();
        let [page_tree, resource_list] = resources.objects.new_ids();
        Self { paper, resources, page_tree, resource_list, pages: Vec::new(), bookmarks: Vec::new() }
    }

    pub fn add(&mut self, Page { frame, bookmarks }: Page) {
        let height = self.paper.height;
        let (operators, links) = Painter::page(&frame, height, &mut self.resources);
        let objects = &mut self.resources.objects;
        let [page, contents] = objects.new_ids();
        objects.compressed(contents, operators.as_bytes());
        let links: Vec<_> = links.iter().map(|link| write_link(objects, link)).collect();
        let mut written = objects.pdf.page(page);
        written.parent(self.page_tree).media_box(Rect::new(0.0, 0.0, self.paper.width, height)).contents(contents);
        written.pair(Name(b"Resources"), self.resource_list);
        if !links.is_empty() {
            written.annotations(links);
        }
        drop(written);
        self.pages.push(page);
        for (depth, words, y) in bookmarks {
            let [id] = objects.new_ids();
            self.bookmarks.push(Bookmark { id, depth, words, page, top: height - MARGIN - y });
        }
    }

    pub fn finish(self, title: &str, notices: &mut Notices) -> Result<Vec<u8>, Error> {
        let Resources { mut objects, fonts, images, missing_glyphs } = self.resources;
        notices.add(NoticeKind::MissingGlyphs, missing_glyphs);
        let mut font_ids = Vec::new();
        for font in fonts {
            font_ids.extend(font.write(&mut objects)?);
        }
        let mut image_ids: Vec<_> = images.into_values().collect();
        image_ids.sort();
        let outline = outline::write(&mut objects, &self.bookmarks);
        let [catalog, about] = objects.new_ids();

        let mut pdf = objects.pdf;
        let mut list = pdf.indirect(self.resource_list).dict();
        for (kind, ids) in [("Font", font_ids), ("XObject", image_ids)] {
            let mut named = list.insert(Name(kind.as_bytes())).dict();
            for id in ids {
                named.pair(Name(operators::name_of(id).as_bytes()), id);
            }
        }
        drop(list);
        pdf.pages(self.page_tree).count(self.pages.len() as i32).kids(self.pages);
        pdf.catalog(catalog).pages(self.page_tree).outlines(outline);
        let mut about = pdf.document_info(about);
        about.creator(TextStr("Chatsift"));
        if !title.is_empty() {
            about.title(TextStr(title));
        }
        drop(about);
        Ok(pdf.finish())
    }
}

fn write_link(objects: &mut Objects, Link { url, area }: &Link) -> Ref {
    let [id] = objects.new_ids();
    let mut link = objects.pdf.annotation(id);
    link.subtype(AnnotationType::Link).rect(*area).border(0.0, 0.0, 0.0, None);
    link.action().action_type(ActionType::Uri).uri(Str(url.as_bytes()));
    id
}
