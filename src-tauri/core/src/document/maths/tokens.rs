//! Takes TeX apart, a piece at a time from its start.

/// All up to the end of the group or the cell that `rest` starts in.
pub(super) fn take_scope<'a>(rest: &mut &'a str) -> &'a str {
    let (whole, mut ahead, mut depth) = (*rest, *rest, 0_usize);
    while let Some(token) = take_token(&mut ahead) {
        match token {
            "}" | r"\end" | r"\right" | "&" | r"\\" | r"\middle" if depth == 0 => break,
            "{" | r"\begin" | r"\left" => depth += 1,
            "}" | r"\end" | r"\right" => depth -= 1,
            _ => {}
        }
        *rest = ahead;
    }
    &whole[..whole.len() - rest.len()]
}

/// A command with its backslash, or one character.
pub(super) fn take_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let length = match rest.strip_prefix('\\') {
        Some(name) => 1 + name.bytes().take_while(u8::is_ascii_alphabetic).count().max(1),
        None => rest.chars().next()?.len_utf8(),
    };
    let token;
    (token, *rest) = rest.split_at(rest.ceil_char_boundary(length));
    Some(token)
}

/// A group without its braces, or one token.
pub(super) fn take_argument<'a>(rest: &mut &'a str) -> Option<&'a str> {
    *rest = rest.trim_start();
    let (whole, mut depth) = (*rest, 0_usize);
    loop {
        match take_token(rest)? {
            "{" => depth += 1,
            "}" if depth == 1 => return Some(&whole[1..whole.len() - rest.len() - 1]),
            "}" => depth = depth.checked_sub(1)?,
            token if depth == 0 => return Some(token),
            _ => {}
        }
    }
}
