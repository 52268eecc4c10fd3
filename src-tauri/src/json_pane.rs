//! The JSON that the panel shows. Only the start of each line is kept, since a whole document can be huge.

use std::io;

use crate::wire::{JsonLine, JsonSize};

/// Laying out a line of megabytes would stall the window.
const LINE_BYTES: usize = 600;

#[derive(Default)]
pub struct JsonPane {
    /// The number that the page gave the request for it.
    pub request: u32,
    /// The starts of all lines, one after the other.
    kept: Vec<u8>,
    /// For each finished line, where it ends in `kept`, and its whole length.
    lines: Vec<(usize, usize)>,
    open_line_bytes: usize,
    bytes: usize,
}

impl JsonPane {
    pub fn size(&self) -> JsonSize {
        JsonSize { lines: self.lines.len(), bytes: self.bytes }
    }

    pub fn line(&self, index: usize) -> Option<JsonLine> {
        let (end, length) = *self.lines.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.lines[before].0);
        // The cut may have gone through a character.
        let text = self.kept[start..end].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        Some(JsonLine { text: text.to_owned(), clipped: length - text.len() })
    }
}

impl io::Write for JsonPane {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (place, piece) in bytes.split(|byte| *byte == b'\n').enumerate() {
            if place > 0 {
                self.lines.push((self.kept.len(), std::mem::take(&mut self.open_line_bytes)));
            }
            let room = LINE_BYTES.saturating_sub(self.open_line_bytes);
            self.kept.extend_from_slice(&piece[..piece.len().min(room)]);
            self.open_line_bytes += piece.len();
        }
        self.bytes += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn a_long_line_is_cut_between_characters_and_the_rest_is_counted() {
    use io::Write;

    let (mut pane, long) = (JsonPane::default(), "猫".repeat(300));
    writeln!(pane, "{{\n {long}\n}}").unwrap();
    let lines: Vec<_> = (0..).map_while(|index| pane.line(index)).map(|line| (line.text, line.clipped)).collect();
    assert_eq!(lines, [("{".to_owned(), 0), (format!(" {}", "猫".repeat(199)), 303), ("}".to_owned(), 0)]);
    assert_eq!(pane.size().bytes, 906);
}
