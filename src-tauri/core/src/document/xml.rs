//! Writes XML whose elements always close and whose text is always escaped.

use std::fmt::Write;
use std::rc::Rc;

use super::{has_byte, printable};

pub(crate) type Attributes<'a> = &'a [(&'a str, &'a dyn Value)];

/// What an attribute can be set to.
pub(crate) trait Value {
    fn push_escaped(&self, xml: &mut String);
}

impl Value for str {
    fn push_escaped(&self, xml: &mut String) {
        if !has_byte(self, |byte| !matches!(byte, b' ' | b'('..=b';' | b'?'..=b'~')) {
            xml.push_str(self);
        } else {
            // A parser would read a bare line end or tab as a space.
            xml.push_str(&quick_xml::escape::escape(printable(self)).replace('\n', "&#10;").replace('\t', "&#9;"));
        }
    }
}

macro_rules! values {
($($text:ty),+; $($number:ty),+) => {
$(impl Value for $text {
fn push_escaped(&self, xml: &mut String) {
(**self).push_escaped(xml);
}
})+
$(impl Value for $number {
fn push_escaped(&self, xml: &mut String) {
write!(xml, "{self}").expect("writing to memory does not fail");
}
})+
};
}
values!(&str, &&str, String, &String, Rc<str>; i32, u64, usize, f32);

#[derive(Default)]
pub(crate) struct Xml {
    written: String,
    open: Vec<&'static str>,
}

impl From<String> for Xml {
    /// Goes on after some markup.
    fn from(written: String) -> Self {
        Self { written, open: Vec::new() }
    }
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
            value.push_escaped(&mut self.written);
            self.markup("\"");
        }
        self
    }
}
