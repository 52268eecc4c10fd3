//! Writes XML whose elements always close and whose text is always escaped.

use std::fmt::{self, Display, Write};

use super::printable;

pub(crate) type Attributes<'a> = &'a [(&'a str, &'a dyn Display)];

#[derive(Default)]
pub(crate) struct Xml {
    written: String,
    open: Vec<&'static str>,
}

impl Xml {
    pub fn open(&mut self, name: &'static str, attributes: Attributes<'_>) -> &mut Self {
        self.open.push(name);
        self.start_tag(name, attributes).markup(">")
    }

    /// Closes the innermost open element.
    pub fn close(&mut self) -> &mut Self {
        match self.open.pop() {
            Some(name) => self.markup("</").markup(name).markup(">"),
            None => self,
        }
    }

    /// Closes the innermost open element of this name, and all inside it.
    pub fn close_through(&mut self, name: &str) -> &mut Self {
        let depth = self.open.iter().rposition(|open| *open == name).unwrap_or(self.open.len());
        while self.open.len() > depth {
            self.close();
        }
        self
    }

    pub fn empty(&mut self, name: &str, attributes: Attributes<'_>) -> &mut Self {
        self.start_tag(name, attributes).markup("/>")
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        super::push_text(&mut self.written, &printable(text));
        self
    }

    /// Adds XML as it stands. It must not come from a chat.
    #[inline]
    pub fn markup(&mut self, markup: &str) -> &mut Self {
        self.written.push_str(markup);
        self
    }

    /// Closes what is open, and takes all that was written.
    pub fn finish(&mut self) -> String {
        while !self.open.is_empty() {
            self.close();
        }
        std::mem::take(&mut self.written)
    }

    fn start_tag(&mut self, name: &str, attributes: Attributes<'_>) -> &mut Self {
        self.markup("<").markup(name);
        for (key, value) in attributes {
            self.markup(" ").markup(key).markup("=\"");
            write!(AttributeValue(&mut self.written), "{value}").expect("writing to memory does not fail");
            self.markup("\"");
        }
        self
    }
}

/// Escapes what is written to it.
struct AttributeValue<'a>(&'a mut String);

impl Write for AttributeValue<'_> {
    fn write_str(&mut self, value: &str) -> fmt::Result {
        if value.bytes().all(|byte| matches!(byte, b' ' | b'('..=b';' | b'?'..=b'~')) {
            self.0.push_str(value);
        } else {
            // A parser would read a bare line end or tab as a space.
            self.0.push_str(&quick_xml::escape::escape(printable(value)).replace('\n', "&#10;").replace('\t', "&#9;"));
        }
        Ok(())
    }
}
