//! Finds TeX between its delimiters, before Markdown can misread it.

use std::ops::Range;

/// Models write these without any delimiter around them.
const ENVIRONMENTS: &str = "align alignat aligned array bmatrix cases eqnarray equation gather multline pmatrix";

/// The end of a box is looked for this far.
const MOST_BOX_BYTES: usize = 1000;

/// How sure it must be that what stands between two delimiters is maths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Confidence {
    /// Any pair of delimiters.
    Possible,
    /// Single dollars touch what they hold, unlike those of `$5 and $10`.
    Likely,
    /// Sure enough to set it: `$5-$10`, `$HOME/$USER` and the escaped brackets of `\[1\]` are not.
    Sure,
}

pub(crate) struct Formula {
    /// With its delimiters.
    pub source: Range<usize>,
    pub tex: Range<usize>,
    delimiter: Delimiter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Delimiter {
    Dollar,
    TwoDollars,
    Parenthesis,
    Bracket,
    /// An environment, or an answer in a box, that starts a line.
    Bare,
}

impl Formula {
    /// Whether its delimiters ask for a line of its own.
    pub fn is_display(&self) -> bool {
        !matches!(self.delimiter, Delimiter::Dollar | Delimiter::Parenthesis)
    }

    fn reaches(&self, confidence: Confidence, text: &str) -> bool {
        let tex = &text[self.tex.clone()];
        let (before, after) = (&text[..self.source.start], &text[self.source.end..]);
        let is_padded = (tex.starts_with(char::is_whitespace), tex.ends_with(char::is_whitespace));
        match (confidence, self.delimiter) {
            (Confidence::Likely, Delimiter::Dollar) => is_padded == (false, false),
            (Confidence::Possible | Confidence::Likely, delimiter) => delimiter != Delimiter::Bare,
            _ if tex.trim().is_empty() => false,
            (_, Delimiter::Dollar) if after.starts_with(|c: char| c.is_ascii_alphanumeric()) => false,
            (_, Delimiter::Dollar) if tex.contains('`') => false,
            (_, Delimiter::Dollar) => match is_padded {
                (false, false) => true,
                // `$ n $` is maths, but `5 $ - 6 $` has prices.
                (true, true) => reads_as_maths(tex) && !before.trim_end().ends_with(|c: char| c.is_ascii_digit()),
                _ => has_command(tex),
            },
            // Guides rate prices from `$$` to `$$$$`.
            (_, Delimiter::TwoDollars) => reads_as_maths(tex) && !tex.starts_with('$') && !after.starts_with('$'),
            (_, Delimiter::Bracket) => is_padded.0 || tex.contains(['\\', '^', '_', '=', '+', '\n']),
            (_, Delimiter::Parenthesis | Delimiter::Bare) => true,
        }
    }
}

fn has_command(tex: &str) -> bool {
    tex.as_bytes().windows(3).any(|three| three[0] == b'\\' && three[1..].iter().all(u8::is_ascii_alphabetic))
}

/// It has TeX's signs, or else letters and digits that make no word.
fn reads_as_maths(tex: &str) -> bool {
    let has_word = tex.split(|c: char| !c.is_lowercase()).any(|letters| letters.chars().count() >= 2);
    tex.contains(['\\', '^', '_', '=']) || (!has_word && tex.contains(char::is_alphanumeric))
}

/// The formulas in order. None starts or ends at an offset that `is_verbatim`, such as one inside code.
pub(crate) fn find(text: &str, confidence: Confidence, is_verbatim: impl Fn(usize) -> bool) -> Vec<Formula> {
    let mut formulas = Vec::new();
    let mut from = 0;
    while let Some(mark) = next_mark(text, from) {
        let formula = starting_at(text, mark.start).filter(|formula| {
            formula.reaches(confidence, text) && !is_verbatim(mark.start) && !is_verbatim(formula.source.end - 1)
        });
        from = formula.as_ref().map_or(mark.end, |formula| formula.source.end);
        formulas.extend(formula);
    }
    formulas
}

/// The next `$` or `$$`, or the next backslash with the byte that it escapes.
fn next_mark(text: &str, from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = from + memchr::memchr2(b'$', b'\\', bytes.get(from..)?)?;
    let is_single = bytes[start] == b'$' && bytes.get(start + 1) != Some(&b'$');
    Some(start..start + if is_single { 1 } else { 2 })
}

fn starting_at(text: &str, start: usize) -> Option<Formula> {
    let pairs = [
        ("$$", "$$", Delimiter::TwoDollars),
        ("$", "$", Delimiter::Dollar),
        (r"\(", r"\)", Delimiter::Parenthesis),
        (r"\[", r"\]", Delimiter::Bracket),
    ];
    let Some((opener, closer, delimiter)) = pairs.into_iter().find(|(opener, ..)| text[start..].starts_with(opener))
    else {
        let starts_line = text[..start].trim_end_matches([' ', '>', '*']).chars().next_back().is_none_or(|c| c == '\n');
        let source = start..starts_line.then(|| environment_end(text, start).or_else(|| box_end(text, start)))??;
        return Some(Formula { tex: source.clone(), source, delimiter: Delimiter::Bare });
    };
    let tex = start + opener.len()..closer_at(text, start + opener.len(), opener, closer)?;
    let breaks_line = delimiter == Delimiter::Dollar && text[tex.clone()].contains('\n');
    (!tex.is_empty() && !breaks_line).then(|| Formula { source: start..tex.end + closer.len(), tex, delimiter })
}

fn box_end(text: &str, start: usize) -> Option<usize> {
    let inside = text[start..].strip_prefix(r"\boxed{")?;
    let mut depth = 1;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    Some(text.len() - inside.len() + inside.bytes().take(MOST_BOX_BYTES).position(closes)? + 1)
}

fn environment_end(text: &str, start: usize) -> Option<usize> {
    let rest = text[start..].strip_prefix(r"\begin{")?;
    let name = &rest[..rest.find(|c: char| !c.is_ascii_lowercase() && c != '*')?];
    if !ENVIRONMENTS.split(' ').any(|known| known == name.trim_end_matches('*')) {
        return None;
    }
    let closer = format!(r"\end{{{name}}}");
    Some(closer_at(text, start + 1, &format!(r"\begin{{{name}}}"), &closer)? + closer.len())
}

/// The search ends at another opener, so that many which never close take no longer than one.
fn closer_at(text: &str, mut from: usize, opener: &str, closer: &str) -> Option<usize> {
    loop {
        let mark = next_mark(text, from)?;
        if text[mark.start..].starts_with(closer) {
            return Some(mark.start);
        }
        if text[mark.start..].starts_with(opener) {
            return None;
        }
        from = mark.end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, confidence: Confidence) -> Vec<&str> {
        let spans = crate::markdown::Spans::of(text);
        find(text, confidence, |at| spans.at(at).is_some()).into_iter().map(|formula| &text[formula.tex]).collect()
    }

    #[test]
    fn every_delimiter_holds_maths() {
        let text = "$a$$b$, $$c\n=\nd$$, \\(e_1\\), $ n $, \\[ f[i](x) \\\\[2pt] \\]\n\\begin{align*}g\\end{align*}";
        let expected = ["a", "b", "c\n=\nd", "e_1", " n ", r" f[i](x) \\[2pt] ", r"\begin{align*}g\end{align*}"];
        assert_eq!(found(text, Confidence::Sure), expected);
        assert_eq!(found("Use \\boxed{a}\n**\\boxed{\\frac{1}{2}}**.", Confidence::Sure), [r"\boxed{\frac{1}{2}}"]);
    }

    #[test]
    fn prices_variables_code_and_escapes_do_not() {
        let prices = ["$5 and $10", "$5-$10", "5 $ - 6 $", "from $$ to $$$$", "Price: $$\n- Price: $$"];
        let others = ["$HOME/$USER", "`$a$`", r"\$a\$", r"see \[1\]", "[a](https://e.org/$a$)", "\\é$", "\\"];
        for text in prices.into_iter().chain(others) {
            assert!(found(text, Confidence::Sure).is_empty(), "{text}");
        }
        assert_eq!(found("$5,$x$", Confidence::Sure), ["x"]);
    }

    #[test]
    fn less_confidence_finds_more() {
        let text = "$5-$10, $ a | b$";
        assert_eq!(found(text, Confidence::Likely), ["5-"]);
        assert_eq!(found(text, Confidence::Possible), ["5-", " a | b"]);
    }
}
