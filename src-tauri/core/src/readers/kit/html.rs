//! Adds converted HTML to a draft.

use dom_query::NodeRef;
use percent_encoding::percent_decode_str;

use super::Draft;
use crate::Role;
use crate::html::{self, Converted, Kind, Markup};
use crate::input::Locator;

impl Draft {
    /// Adds `nodes` to the turn, and tells whether they held anything. `markup` is that of their site.
    pub fn html(&mut self, nodes: &[NodeRef<'_>], role: Role, markup: &Markup) -> bool {
        let converted = html::convert(nodes, role, markup);
        self.converted(&converted);
        !converted.blocks.is_empty()
    }

    pub fn converted(&mut self, Converted { blocks, pictures, notices }: &Converted) {
        for block in blocks {
            if block.kind == Kind::Reasoning { self.thinking(&block.text) } else { self.verbatim(&block.text) }
        }
        self.notices.merge(notices);
        for pointer in pictures.iter().filter(|pointer| html::is_relative(pointer)) {
            let path = percent_decode_str(pointer.trim_start_matches("./")).decode_utf8_lossy();
            self.locate(pointer, Locator::Path(path.into_owned()));
        }
    }
}
