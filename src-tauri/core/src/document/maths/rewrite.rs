//! Rewrites the TeX that chat pages accept into the smaller set that the converter knows.

use super::chemistry;
use super::tokens::{take_argument, take_scope, take_token};
use super::vocabulary::{
    COLOURS, FUNCTIONS, MACROS, PLAIN_TEXT_COMMANDS, SWITCHES, TEXT_COMMANDS, UNSEEN, environment,
};

const MOST_DEPTH: usize = 32;

/// `None` if it nests too deeply or lacks an argument.
pub(super) fn for_converter(tex: &str) -> Option<String> {
    rewritten(tex, 0)
}

/// Rows and columns that stand in no environment get one.
fn rewritten(tex: &str, depth: usize) -> Option<String> {
    let mut rewriter = Rewriter::default();
    rewriter.maths(tex, depth)?;
    let Rewriter { tex, has_rows, has_columns, .. } = rewriter;
    Some(match (has_rows, has_columns) {
        (_, true) => format!(r"\begin{{aligned}}{tex}\end{{aligned}}"),
        (true, false) => format!(r"\begin{{gathered}}{tex}\end{{gathered}}"),
        (false, false) => tex,
    })
}

#[derive(Default)]
struct Rewriter {
    tex: String,
    open_environments: usize,
    /// Whether `\\` or `&` stands outside any environment.
    has_rows: bool,
    has_columns: bool,
}

impl Rewriter {
    fn maths(&mut self, mut rest: &str, depth: usize) -> Option<()> {
        if depth > MOST_DEPTH {
            return None;
        }
        while let Some(token) = take_token(&mut rest) {
            let is_outside = self.open_environments == 0;
            match token {
                // On the last line it would hide the rest of the formula, and after a number it means per cent.
                "%" if !rest.contains('\n') || self.tex.ends_with(|c: char| c.is_ascii_digit()) => self.tex += r"\%",
                "%" => rest = rest.split_once('\n')?.1,
                "#" => self.tex += r"\#",
                "\\\n" => self.tex += r"\ ",
                "&" => {
                    self.has_columns |= is_outside;
                    self.tex += token;
                }
                r"\\" => {
                    self.has_rows |= is_outside;
                    self.tex += token;
                    rest = without_row_spacing(rest);
                }
                _ if token.starts_with('\\') && token.ends_with(|c: char| c.is_ascii_alphabetic()) => {
                    self.command(&token[1..], &mut rest, depth + 1)?
                }
                _ => self.tex += token,
            }
        }
        Some(())
    }

    fn command(&mut self, name: &str, rest: &mut &str, depth: usize) -> Option<()> {
        match name {
            "begin" => self.begin(take_argument(rest)?, rest)?,
            "end" => {
                self.open_environments = self.open_environments.saturating_sub(1);
                self.tex += &format!(r"\end{{{}}}", environment(take_argument(rest)?));
            }
            "tag" if rest.starts_with('*') => {
                *rest = &rest[1..];
                self.maths(&format!(r"\qquad\text{{{}}}", take_argument(rest)?), depth)?;
            }
            "operatorname" if rest.starts_with('*') => {
                *rest = &rest[1..];
                self.tex += r"\operatornamewithlimits";
            }
            // The converter has no box. A stretch that is crossed out twice stands in for one, and `Element` reads it so.
            "boxed" => {
                self.tex.extend([r"\xcancel{", &rewritten(take_argument(rest)?, depth)?, "}"]);
            }
            "color" if !rest.starts_with('[') => {
                let colour = take_argument(rest)?.trim();
                let known = COLOURS.iter().find(|(name, _)| *name == colour).map(|(_, hex)| *hex);
                let switch = match known.or(colour.strip_prefix('#')) {
                    Some(hex) => format!(r"\color[HTML]{{{hex}}}"),
                    None => format!(r"\color{{{colour}}}"),
                };
                self.switch(&switch, rest, depth)?;
            }
            _ if is_among(name, SWITCHES) => self.switch(&format!(r"\{name} "), rest, depth)?,
            _ if is_among(name, FUNCTIONS) => self.tex += &format!(r"\operatorname{{{name}}}"),
            "left" | "right" if rest.starts_with(['<', '>']) => {
                let bracket = if take_token(rest)? == "<" { r"\langle " } else { r"\rangle " };
                self.tex.extend(["\\", name, bracket]);
            }
            "hspace" => {
                *rest = rest.trim_start_matches('*');
                self.tex += r"\hspace";
            }
            "cline" => {
                take_argument(rest)?;
                self.tex += r"\hline ";
            }
            "ce" => self.maths(&chemistry::to_tex(take_argument(rest)?), depth)?,
            _ if UNSEEN.contains(&name) => drop(take_argument(rest)?),
            _ if TEXT_COMMANDS.contains(&name) => self.text(name, take_argument(rest)?, depth)?,
            _ if PLAIN_TEXT_COMMANDS.contains(&name) => self.text("text", take_argument(rest)?, depth)?,
            _ => match MACROS.iter().find(|(known, _)| *known == name) {
                Some((_, template)) => {
                    self.maths(&expanded(template, rest)?, depth)?;
                    self.tex.push(' ');
                }
                None => self.tex.extend(["\\", name]),
            },
        }
        Some(())
    }

    /// The converter would let a switch run on into the next cell, so it gets a group.
    fn switch(&mut self, switch: &str, rest: &mut &str, depth: usize) -> Option<()> {
        self.tex.extend(["{", switch]);
        self.maths(take_scope(rest), depth)?;
        self.tex.push('}');
        Some(())
    }

    fn begin(&mut self, name: &str, rest: &mut &str) -> Option<()> {
        self.open_environments += 1;
        self.tex += &format!(r"\begin{{{}}}", environment(name));
        match name.trim_end_matches('*') {
            "eqnarray" => self.tex += "{rcl}",
            "array" | "tabular" => self.tex += &format!("{{{}}}", plain_columns(take_argument(rest)?)?),
            // Their argument counts the columns.
            "alignat" | "alignedat" => drop(take_argument(rest)?),
            _ => {}
        }
        Some(())
    }

    /// Words, in which maths may stand again between dollars, and in which `_` or `%` is meant as itself.
    fn text(&mut self, command: &str, mut rest: &str, depth: usize) -> Option<()> {
        self.tex += &format!(r"{{\{command}{{");
        while let Some(token) = take_token(&mut rest) {
            let closer = if token == "$" { "$" } else { r"\)" };
            match (token, matches!(token, "$" | r"\(").then(|| rest.split_once(closer)).flatten()) {
                (_, Some((maths, after))) => {
                    self.tex.push('}');
                    self.maths(maths, depth)?;
                    self.tex += &format!(r"\{command}{{");
                    rest = after;
                }
                ("_" | "%" | "&" | "#" | "$", _) => self.tex.extend(["\\", token]),
                _ if is_symbol(token, rest) => {
                    self.tex.push('}');
                    self.maths(token, depth)?;
                    self.tex += &format!(r"\{command}{{");
                }
                ("^", _) => self.tex += r"\textasciicircum{}",
                _ => self.tex += token,
            }
        }
        self.tex += "}}";
        Some(())
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether a token among words is one of maths, as in `\text{5 \mu m}`.
fn is_symbol(token: &str, rest: &str) -> bool {
    let name = token.strip_prefix('\\').unwrap_or("");
    let is_of_text = (name.starts_with("text") && name != "textmu") || is_among(name, "ss ae AE oe OE aa AA");
    name.len() > 1 && name.is_ascii() && !is_of_text && !is_among(name, SWITCHES) && !rest.starts_with('{')
}

/// An array's columns without the spacing of `@{}` and the width of `p{2cm}`.
fn plain_columns(mut columns: &str) -> Option<String> {
    let mut plain = String::new();
    while let Some(token) = take_token(&mut columns) {
        match token {
            "@" => drop(take_argument(&mut columns)?),
            "p" => plain += take_argument(&mut columns).map(|_| "l")?,
            "*" => {
                let count: u8 = take_argument(&mut columns)?.parse().ok()?;
                plain += &take_argument(&mut columns)?.repeat(count.into());
            }
            _ => plain += token,
        }
    }
    Some(plain)
}

fn expanded(template: &str, rest: &mut &str) -> Option<String> {
    let mut pieces = template.split('#');
    let mut expanded = pieces.next()?.to_owned();
    for piece in pieces {
        expanded.extend([take_argument(rest)?, &piece[1..]]);
    }
    Some(expanded)
}

/// Passes the `[6pt]` of `\\[6pt]`.
fn without_row_spacing(rest: &str) -> &str {
    let spacing = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let is_length = |length: &str| ["pt", "em", "ex", "mm", "cm"].iter().any(|unit| length.ends_with(unit));
    spacing.filter(|(length, _)| is_length(length)).map_or(rest, |(_, after)| after)
}
