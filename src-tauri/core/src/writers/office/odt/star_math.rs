//! A formula in the notation of LibreOffice's editor, which prefers it to the MathML beside it and misreads much of that.

use crate::document::Alignment;
use crate::document::maths::{Element, Glyphs, Kind, Operation, Role, Shape, combining};

/// The signs that have a name. Any other is written as text.
const SIGNS: &str = "= = < < > > + + − - ± +- ∓ -+ × times ⋅ cdot · cdot ÷ div ∘ circ ∩ intersection ∪ union ≠ <> ≤ <= \
                     ≥ >= ≈ approx ≡ equiv ∼ sim ∝ prop ∈ in ∉ notin ⊂ subset ⊆ subseteq → toward";
const OPERATORS: &str = "∑ sum ∏ prod ∐ coprod ∫ int ∬ iint ∭ iiint ∮ lint ∯ llint ∰ lllint";
/// Every bracket. A closing one is looked up here too, unless it is in `CLOSERS`.
const OPENERS: &str = "( ( ) ) [ [ ] ] { lbrace } rbrace ⟨ langle ⟩ rangle ⌈ lceil ⌉ rceil ⌊ lfloor ⌋ rfloor ⟦ ldbracket \
                       ⟧ rdbracket | lline ∣ lline ‖ ldline ∥ ldline";
/// The bars, which have other names on the right.
const CLOSERS: &str = "| rline ∣ rline ‖ rdline ∥ rdline";
const ACCENTS: &str = "\u{300} grave \u{301} acute \u{302} hat \u{303} tilde \u{304} bar \u{306} breve \u{307} dot \
                       \u{308} ddot \u{30a} circle \u{30c} check \u{20d7} vec \u{20db} dddot";
const WIDE_ACCENTS: &str = "\u{302} widehat \u{303} widetilde \u{20d7} widevec \u{304} overline \u{305} overline \
                            \u{332} overline ‾ overline ¯ overline _ overline";
const BRACES: &str = "⏞ overbrace ⏟ underbrace";

/// The name after `sign` in a list of signs and names.
fn name(list: &'static str, sign: &str) -> Option<&'static str> {
    let words = || list.split(' ');
    words().zip(words().skip(1)).step_by(2).find(|(known, _)| *known == sign).map(|(_, name)| name)
}

pub(super) fn of(lines: &[Element]) -> String {
    lines.iter().map(|line| row(&line.children)).collect::<Vec<_>>().join(" newline ")
}

fn row(mut row: &[Element]) -> String {
    let mut terms = Vec::new();
    while let [first, rest @ ..] = row {
        terms.push(Operation::take(&mut row).map(operation).unwrap_or_else(|| {
            row = rest;
            term(first)
        }));
    }
    terms.retain(|term| !term.is_empty());
    terms.join(" ")
}

fn group(elements: &[Element]) -> String {
    format!("{{{}}}", row(elements))
}

fn one(element: &Element) -> String {
    group(if let Shape::Row(row) = element.shape() { row } else { std::slice::from_ref(element) })
}

/// Each script that is there, after its command.
fn scripts(commands: [&str; 2], below: Option<&Element>, above: Option<&Element>) -> String {
    let script = |(command, script): (&str, Option<&Element>)| Some(format!(" {command} {}", one(script?)));
    commands.into_iter().zip([below, above]).filter_map(script).collect()
}

fn operation(Operation { operator, below, above, is_stacked, operand }: Operation<'_>) -> String {
    let operator = name(OPERATORS, &operator.text).map_or_else(|| format!("oper {}", operator.text), str::to_owned);
    let limits = scripts(if is_stacked { ["from", "to"] } else { ["_", "^"] }, below, above);
    format!("{operator}{limits} {}", group(operand))
}

fn term(element: &Element) -> String {
    match element.shape() {
        Shape::Glyphs(glyphs) => self::glyphs(glyphs, element.role()),
        Shape::Space(ems) if ems > 0.0 => {
            if ems < 0.9 {
                "`".to_owned()
            } else {
                "~~".repeat((ems.round() as usize).min(8))
            }
        }
        Shape::Space(_) => String::new(),
        Shape::Row(row) => group(row),
        Shape::Coloured { colour, row } => {
            let [_, red, green, blue] = colour.to_be_bytes();
            format!("{{color rgb {red} {green} {blue} {}}}", group(row))
        }
        Shape::Fenced { opener, row, closer } => {
            let closer = name(CLOSERS, closer).or(name(OPENERS, closer)).unwrap_or("none");
            let opener = name(OPENERS, opener).unwrap_or("none");
            // Brackets that grow turn into hairlines around a low row.
            if row.iter().any(is_tall) || [opener, closer].contains(&"none") {
                format!("left {opener} {} right {closer}", group(row))
            } else {
                format!("{{\\{opener} {} \\{closer}}}", group(row))
            }
        }
        // Without `alignc`, a fraction takes on the alignment of a cell around it.
        Shape::Fraction { above, below, has_line: true } => format!("{{alignc {} over {}}}", one(above), one(below)),
        Shape::Fraction { above, below, .. } => format!("{{alignc binom {} {}}}", one(above), one(below)),
        Shape::Root { row, index: None } => format!("sqrt {}", group(row)),
        Shape::Root { row, index: Some(index) } => format!("nroot {} {}", one(index), group(row)),
        // A font's prime is small and raised already.
        Shape::Scripts { base, below, above: Some(primes) } if primes.is_primes() => {
            format!("{{{}{} {}}}", one(base), scripts(["_", "^"], below, None), term(primes))
        }
        Shape::Scripts { base, below, above } => one(base) + &scripts(["_", "^"], below, above),
        Shape::Prescripts { base, below, above } => one(base) + &scripts(["lsub", "lsup"], Some(below), Some(above)),
        Shape::Limits { base, below, above } => match (base.shape(), below.xor(above)) {
            (Shape::Accent { base, mark, .. }, Some(label)) if name(BRACES, mark).is_some() => {
                brace(base, mark, &one(label))
            }
            _ => one(base) + &scripts(["csub", "csup"], below, above),
        },
        Shape::Accent { base, mark, is_below } => accent(base, mark, is_below),
        Shape::Table(rows) => table(rows),
        // The editor has no box, so it is made of four lines.
        Shape::Boxed(row) => format!("{{overline underline {{left lline {} right rline}}}}", group(row)),
        Shape::Cancelled(row) => format!("{{overstrike {}}}", group(row)),
        Shape::Phantom(row) => format!("{{phantom {}}}", group(row)),
    }
}

fn is_tall(element: &Element) -> bool {
    matches!(element.shape(), Shape::Fraction { .. } | Shape::Table(_))
        || element.is_large_operator()
        || element.children.iter().any(is_tall)
}

fn glyphs(Glyphs { text, kind }: Glyphs<'_>, role: Option<Role>) -> String {
    // Nothing can be escaped inside quotes.
    let quoted = format!("\"{}\"", text.replace('"', "”").replace('\\', "∖"));
    match kind {
        _ if text.is_empty() => String::new(),
        Kind::Variable if text.is_ascii() => text.to_owned(),
        Kind::Variable if matches!(text.chars().next(), Some('α'..='ω' | 'ϑ'..='ϵ')) => {
            format!("{{ital {quoted}}}")
        }
        Kind::Upright if text.bytes().all(|byte| byte.is_ascii_digit()) => text.to_owned(),
        Kind::Operator => match (name(SIGNS, text), role) {
            (Some(name), _) => name.to_owned(),
            (None, Some(Role::Relation | Role::Binary)) => format!("` {quoted} `"),
            (None, _) => quoted,
        },
        Kind::Text { is_bold: true, .. } => format!("{{bold {quoted}}}"),
        Kind::Text { is_italic: true, .. } => format!("{{ital {quoted}}}"),
        _ => quoted,
    }
}

fn brace(base: &Element, mark: &str, label: &str) -> String {
    format!("{{{} {} {label}}}", one(base), name(BRACES, mark).unwrap_or_default())
}

fn accent(base: &Element, mark: &str, is_below: bool) -> String {
    let (narrow, wide) = (name(ACCENTS, combining(mark)), name(WIDE_ACCENTS, combining(mark)));
    let command = if matches!(base.shape(), Shape::Glyphs(_)) { narrow.or(wide) } else { wide.or(narrow) };
    match command {
        _ if name(BRACES, mark).is_some() => brace(base, mark, "{}"),
        Some("overline" | "bar") if is_below => format!("{{underline {}}}", one(base)),
        Some(command) if !is_below => format!("{{{command} {}}}", one(base)),
        _ => {
            let mark = glyphs(Glyphs { text: mark, kind: Kind::Upright }, None);
            format!("{} {} {{{mark}}}", one(base), if is_below { "csub" } else { "csup" })
        }
    }
}

fn table(rows: &[Element]) -> String {
    let Some(columns) = rows.iter().map(|row| row.children.len()).max().filter(|columns| *columns > 0) else {
        return "{}".to_owned();
    };
    let cell = |cell: Option<&Element>| {
        let side = match cell.map(Element::alignment) {
            Some(Alignment::Left) => "alignl",
            Some(Alignment::Right) => "alignr",
            _ => "alignc",
        };
        format!("{side} {}", group(cell.map_or(&[], |cell| &cell.children)))
    };
    let line =
        |row: &Element| (0..columns).map(|column| cell(row.children.get(column))).collect::<Vec<_>>().join(" # ");
    format!("matrix {{{}}}", rows.iter().map(line).collect::<Vec<_>>().join(" ## "))
}

#[cfg(test)]
mod tests {
    use crate::document::maths;

    #[test]
    fn what_the_editor_would_refuse_is_completed() {
        let cases = [
            (r"(a+b)^2", r"{{\( {a + b} \)}} ^ {2}"),
            (r"[0, 1)", r#"{\[ {0 "," 1} \)}"#),
            (
                r"\text{a row of words that is long} = \text{and one more of them}",
                r#""a row of words that is long" newline {} = "and one more of them""#,
            ),
            (r"= x +", "{} = x + {}"),
            (r"x^+ | y)", r#"{x} ^ {"+"} "|" y ")""#),
            (r"\sum_i a_i = \frac12", "sum from {i} {{a} _ {i}} = {alignc {1} over {2}}"),
            (r#"\text{a" over "b}"#, r#""a” over ”b""#),
        ];
        for (tex, expected) in cases {
            assert_eq!(
                super::of(&maths::set(tex, true).unwrap().lines_for_editors(20.0)).replace('\u{a0}', " "),
                expected
            );
        }
    }
}
