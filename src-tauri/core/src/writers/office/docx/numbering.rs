//! Word's lists. Each has a definition of its own, so that no list goes on with another's numbers.

use std::collections::HashMap;

use super::{root, twips};
use crate::document::xml::Xml;
use crate::document::{Item, Marker};
use crate::writers::office::task_box;
use crate::writers::paged::{INDENT, bullet};

#[derive(Default)]
pub(super) struct Numbering {
    /// Each definition's level and first marker. Its id is its place here, from 1.
    definitions: Vec<(usize, Marker)>,
    /// The id for each numbered list.
    numbered: HashMap<usize, usize>,
}

impl Numbering {
    pub fn id(&mut self, Item { list, marker }: Item, level: usize) -> usize {
        let known = match marker {
            Marker::Number(_) => self.numbered.get(&list).copied(),
            // Bullets count nothing, so their lists can share a definition.
            _ => self.definitions.iter().position(|known| *known == (level, marker)).map(|index| index + 1),
        };
        known.unwrap_or_else(|| {
            self.definitions.push((level, marker));
            if let Marker::Number(_) = marker {
                self.numbered.insert(list, self.definitions.len());
            }
            self.definitions.len()
        })
    }

    pub fn xml(&self) -> Xml {
        let mut xml = root("w:numbering");
        for (id, (own_level, marker)) in (1..).zip(&self.definitions) {
            xml.open("w:abstractNum", &[("w:abstractNumId", &id)]);
            // One level more than is used lets a reader indent an item.
            (0..=own_level + 1).for_each(|depth| level(&mut xml, depth, *marker, depth == *own_level));
            xml.close();
        }
        for id in 1..=self.definitions.len() {
            xml.open("w:num", &[("w:numId", &id)]).empty("w:abstractNumId", &[("w:val", &id)]).close();
        }
        xml
    }
}

fn level(xml: &mut Xml, depth: usize, marker: Marker, is_own: bool) {
    let (start, format, text) = match marker {
        Marker::Number(start) => (if is_own { start } else { 1 }, "decimal", format!("%{}.", depth + 1)),
        Marker::Bullet => (1, "bullet", bullet(depth).to_owned()),
        Marker::Task { is_done } => (1, "bullet", task_box(is_done).to_owned()),
    };
    xml.open("w:lvl", &[("w:ilvl", &depth)])
        .empty("w:start", &[("w:val", &start)])
        .empty("w:numFmt", &[("w:val", &format)])
        .empty("w:lvlText", &[("w:val", &text)])
        .open("w:pPr", &[])
        .empty("w:ind", &[("w:left", &twips((depth + 1) as f32 * INDENT)), ("w:hanging", &twips(INDENT))])
        .close_through("w:lvl");
}
