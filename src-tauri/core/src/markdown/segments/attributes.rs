//! The attributes of a tag that stands in Markdown, such as `<img>` or a service's `<antArtifact>`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// A name, then perhaps a value in double quotes, in single quotes or bare.
static ATTRIBUTE: LazyLock<Regex> =
    pattern!(r#"([^ \t\r\n"'=/>]+)(?:[ \t\r\n]*=[ \t\r\n]*(?:"([^"]*)"|'([^']*)'|([^ \t\r\n"']+)))?"#);

/// The value of the first attribute called `name`, in any letter case, unless it is empty. Entities are decoded.
pub(crate) fn attribute<'a>(attributes: &'a str, name: &str) -> Option<Cow<'a, str>> {
    let found = ATTRIBUTE.captures_iter(attributes).find(|found| found[1].eq_ignore_ascii_case(name))?;
    let value = found.iter().skip(2).flatten().next()?;
    Some(html_escape::decode_html_entities(value.as_str())).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_inside_another_name_or_a_value_is_no_attribute() {
        let attributes = r#" card_type="a" title='type="b" &amp; c' TYPE=d alt="""#;
        assert_eq!(attribute(attributes, "type").unwrap(), "d");
        assert_eq!(attribute(attributes, "title").unwrap(), r#"type="b" & c"#);
        assert_eq!(attribute(attributes, "alt"), None);
    }
}
