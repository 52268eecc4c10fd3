//! What Python prints for a list of dictionaries or pairs, which is what pandas and many scripts put in a sheet's cell.

use std::str::Chars;

use serde_json::Value;

pub(crate) fn opens(text: &[u8]) -> bool {
    matches!(text, [b'[', b'{' | b'[' | b'(', b'\'', ..] | [b'[', b'(', b'"', ..])
}

/// `[{'role': 'user', 'done': True}]` as JSON. The caller's parser finds out whether the text was well formed.
pub(super) fn to_json(printed: &str) -> Option<String> {
    let (mut json, mut chars) = (String::new(), printed.chars());
    loop {
        let rest = chars.as_str();
        let constants = [("True", "true"), ("False", "false"), ("None", "null")];
        if let Some((after, word)) = constants.iter().find_map(|(own, word)| Some((rest.strip_prefix(own)?, word))) {
            json.push_str(word);
            chars = after.chars();
            continue;
        }
        match chars.next() {
            Some(quote @ ('\'' | '"')) => {
                let string = Value::from(string(&mut chars, quote)?).to_string();
                // `pprint` cuts a long string into several.
                match json.trim_end().strip_suffix('"').map(str::len) {
                    Some(end) => json.replace_range(end.., &string[1..]),
                    None => json.push_str(&string),
                }
            }
            Some('(') => json.push('['),
            Some(')') => json.push(']'),
            Some(other) => json.push(other),
            None => return Some(json),
        }
    }
}

/// Reads up to and with the closing quote.
fn string(chars: &mut Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' => text.push(escaped(chars)?),
            end if end == quote => return Some(text),
            other => text.push(other),
        }
    }
}

fn escaped(chars: &mut Chars<'_>) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        itself => return Some(itself),
    };
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_constants_become_those_of_json() {
        let printed = r#"[{'a': 'It\'s "True"\n\xe9\U0001f331', 'b': "None's", 'c': [None, True, 1.5]}]"#;
        let json = r#"[{"a": "It's \"True\"\né🌱", "b": "None's", "c": [null, true, 1.5]}]"#;
        assert_eq!(to_json(printed).as_deref(), Some(json));
        assert_eq!(to_json("[('A (b) '\n  \"c\", 'd')]").as_deref(), Some(r#"[["A (b) c", "d"]]"#));
        assert_eq!(to_json("[{'a': 'cut"), None);
    }
}
