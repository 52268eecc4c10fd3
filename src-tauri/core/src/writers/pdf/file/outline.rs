//! The bookmarks that a viewer lists beside the pages.

use pdf_writer::{Ref, TextStr};

use super::objects::Objects;

pub(super) struct Bookmark {
    pub id: Ref,
    /// It holds the deeper ones that follow it.
    pub depth: usize,
    pub words: String,
    pub page: Ref,
    /// From the bottom of the page.
    pub top: f32,
}

pub(super) fn write(objects: &mut Objects, bookmarks: &[Bookmark]) -> Ref {
    let [root] = objects.new_ids();
    let children = write_children(objects, root, bookmarks);
    let mut outline = objects.pdf.outline(root);
    if let Some((first, last)) = children.first().zip(children.last()) {
        outline.first(*first).last(*last).count(children.len() as i32);
    }
    root
}

/// Writes all of `bookmarks`, and gives the ids of those that no other of them holds.
fn write_children(objects: &mut Objects, parent: Ref, mut bookmarks: &[Bookmark]) -> Vec<Ref> {
    let mut siblings = Vec::new();
    while let [Bookmark { id, depth, words, page, top }, after @ ..] = bookmarks {
        let held;
        (held, bookmarks) = after.split_at(after.iter().take_while(|next| next.depth > *depth).count());
        let children = write_children(objects, *id, held);
        let mut item = objects.pdf.outline_item(*id);
        item.title(TextStr(words)).parent(parent).dest().page(*page).xyz(0.0, *top, None);
        if let Some(previous) = siblings.last() {
            item.prev(*previous);
        }
        if let Some(next) = bookmarks.first() {
            item.next(next.id);
        }
        if let Some((first, last)) = children.first().zip(children.last()) {
            // A count below zero shows it folded.
            item.first(*first).last(*last).count(-(children.len() as i32));
        }
        siblings.push(*id);
    }
    siblings
}
