//! MathML as a tree of known elements.
//!
//! The converter lets markup through, as in `\operatorname{<script>}`, so only what is listed here is taken from it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::document::xml::Xml;

const MOST_DEPTH: usize = 64;

const TOKENS: [&str; 4] = ["mi", "mn", "mo", "mtext"];
const OTHERS: &str = "math menclose mfrac mmultiscripts mover mpadded mphantom mprescripts mroot mrow mspace msqrt msub \
                      msubsup msup mtable mtd mtr munder munderover";
const ATTRIBUTES: &str = "accent accentunder display displaystyle form height largeop linethickness lspace mathvariant \
                          maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric width";
const STYLES: [&str; 7] =
    ["border-", "color:", "font-size:", "justify-items:", "margin-left:", "padding-", "text-align:"];

#[derive(Clone)]
pub(crate) struct Element {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub children: Vec<Element>,
    /// Only a token, such as `mi`, has any.
    pub text: String,
}

impl Element {
    pub(super) fn parse(mathml: &str) -> Option<Self> {
        let mut reader = Reader::from_str(mathml);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            match reader.read_event().ok()? {
                Event::Start(tag) if open.len() < MOST_DEPTH => {
                    let mut element = Self::of(&tag)?;
                    if TOKENS.contains(&element.name) {
                        element.read_token(&mut reader)?;
                        open.last_mut()?.children.push(element);
                    } else {
                        open.push(element);
                    }
                }
                Event::End(_) => {
                    let element = open.pop()?.tidied();
                    let Some(parent) = open.last_mut() else { return Some(element) };
                    parent.children.push(element);
                }
                _ => return None,
            }
        }
    }

    fn of(tag: &BytesStart<'_>) -> Option<Self> {
        let name = TOKENS.into_iter().chain(OTHERS.split(' ')).find(|known| *known == tag.name().0)?;
        let mut attributes = Vec::new();
        for attribute in tag.attributes().flatten() {
            let Some(key) = ATTRIBUTES.split(' ').find(|known| *known == attribute.key.0) else { continue };
            if !attribute.value.chars().all(|c| c.is_ascii_alphanumeric() || " #%-.:;".contains(c)) {
                return None;
            }
            let is_known = |style: &&str| key != "style" || STYLES.iter().any(|known| style.starts_with(known));
            attributes.push((key, attribute.value.split_inclusive(';').filter(is_known).collect()));
        }
        Some(Self { name, attributes, children: Vec::new(), text: String::new() })
    }

    /// Text has its look as HTML tags inside the token, which become a style.
    fn read_token(&mut self, reader: &mut Reader<&[u8]>) -> Option<()> {
        let mut style = String::new();
        loop {
            match reader.read_event().ok()? {
                Event::Text(text) => self.text += &text,
                Event::GeneralRef(name) => self.text += &html_escape::decode_html_entities(&format!("&{};", &*name)),
                Event::Start(tag) => {
                    style += match tag.name().0 {
                        "b" => "font-weight:bold;",
                        "i" | "em" => "font-style:italic;",
                        "code" => "font-family:monospace;",
                        "span" | "u" => "",
                        _ => return None,
                    }
                }
                Event::End(tag) if tag.name().0 == self.name => break,
                Event::End(_) => {}
                _ => return None,
            }
        }
        if !style.is_empty() {
            self.attributes = vec![("style", style)];
        }
        Some(())
    }

    fn tidied(mut self) -> Self {
        if self.name == "menclose" {
            // Empty rows follow the content, for a style sheet to draw on.
            self.children.truncate(1);
            let is_box = self.attribute("notation") == Some("updiagonalstrike downdiagonalstrike");
            self.attributes = vec![("notation", if is_box { "box" } else { "updiagonalstrike" }.to_owned())];
        }
        self
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| *own == key).map(|(_, value)| value.as_str())
    }

    /// The value of one property of its style.
    pub fn style(&self, property: &str) -> Option<&str> {
        let mut properties = self.attribute("style")?.split(';').filter_map(|style| style.split_once(':'));
        properties.find(|(own, _)| *own == property).map(|(_, value)| value.trim())
    }

    pub fn push_html(&self, page: &mut String) {
        let mut xml = Xml::from(std::mem::take(page));
        self.write(&mut xml, true);
        *page = xml.finish();
    }

    pub fn write(&self, xml: &mut Xml, is_for_browser: bool) {
        match self.attribute("notation") {
            // Not every browser draws `menclose`, so the style sheet does.
            Some(notation) if is_for_browser => xml.open("mrow", &[("class", &notation)]),
            _ => xml.open(self.name, &self.attributes.iter().map(|(key, it)| (*key, it as _)).collect::<Vec<_>>()),
        };
        xml.text(&self.text);
        self.children.iter().for_each(|child| child.write(xml, is_for_browser));
        xml.close();
    }
}
