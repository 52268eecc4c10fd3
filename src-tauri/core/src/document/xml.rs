//! Writes XML whose elements always close and whose text is always escaped.

use std::fmt::Display;

use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};

use super::printable;

pub(crate) type Attributes<'a> = &'a [(&'a str, &'a dyn Display)];

pub(crate) struct Xml {
    writer: Writer<Vec<u8>>,
    open: Vec<&'static str>,
}

impl Default for Xml {
    fn default() -> Self {
        Self { writer: Writer::new(Vec::new()), open: Vec::new() }
    }
}

impl Xml {
    pub fn open(&mut self, name: &'static str, attributes: Attributes<'_>) -> &mut Self {
        self.open.push(name);
        self.write(Event::Start(tag(name, attributes)))
    }

    /// Closes the innermost open element.
    pub fn close(&mut self) -> &mut Self {
        match self.open.pop() {
            Some(name) => self.write(Event::End(BytesEnd::new(name))),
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
        self.write(Event::Empty(tag(name, attributes)))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.write(Event::Text(BytesText::from_escaped(quick_xml::escape::partial_escape(printable(text)))))
    }

    /// Adds XML as it stands. It must not come from a chat.
    pub fn markup(&mut self, markup: &str) -> &mut Self {
        self.write(Event::Text(BytesText::from_escaped(markup)))
    }

    /// Closes what is open, and takes all that was written.
    pub fn finish(&mut self) -> String {
        while !self.open.is_empty() {
            self.close();
        }
        String::from_utf8(std::mem::take(self.writer.get_mut())).unwrap_or_default()
    }

    fn write(&mut self, event: Event<'_>) -> &mut Self {
        self.writer.write_event(event).expect("writing to memory does not fail");
        self
    }
}

fn tag<'a>(name: &'a str, attributes: Attributes<'_>) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    for (key, value) in attributes {
        tag.push_attribute((*key, &*printable(&value.to_string())));
    }
    tag
}
