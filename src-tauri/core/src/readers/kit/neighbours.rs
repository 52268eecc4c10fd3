//! Small files beside a chat's that tell more of it, such as its title.

use std::io::Read;

use super::Context;
use crate::Error;

const MOST_BYTES: u64 = 1 << 20;

impl Context<'_> {
    /// The text of the file with this path from the chat's folder. Without it the chat is still whole, so any fault
    /// gives `None`.
    pub fn text_beside(&self, path: &str) -> Option<String> {
        let (file, mut whole) = (self.file.neighbour(path)?, String::new());
        file.with_text(|text| text.take(MOST_BYTES).read_to_string(&mut whole).map_err(Error::reading)).ok()?;
        Some(whole)
    }
}
