//! Rewrites the TeX that chat pages accept into the smaller set that the converter knows.

use super::chemistry;

const MOST_DEPTH: usize = 32;

/// A command, and what it stands for. `#1` and so on are its arguments.
const MACROS: &[(&str, &str)] = &[
    ("sout", r"\cancel{#1}"),
    ("xcancel", r"\cancel{#1}"),
    ("fbox", r"\boxed{\text{#1}}"),
    ("framebox", r"\boxed{\text{#1}}"),
    ("textcolor", r"{\color{#1}#2}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("tag", r"\qquad\text{(#1)}"),
    ("eqref", r"\text{(#1)}"),
    ("ref", r"\text{#1}"),
    ("cancelto", r"\overset{#1}{\cancel{#2}}"),
    ("pmb", r"\boldsymbol{#1}"),
    ("mathbbm", r"\mathbb{#1}"),
    ("mathds", r"\mathbb{#1}"),
    ("mathnormal", "{#1}"),
    ("smash", "{#1}"),
    ("mathclap", "{#1}"),
    ("ensuremath", "{#1}"),
    ("textsubscript", r"{}_{\text{#1}}"),
    ("textsuperscript", r"{}^{\text{#1}}"),
    ("abs", r"\left|#1\right|"),
    ("norm", r"\left\|#1\right\|"),
    ("set", r"\{#1\}"),
    ("pod", r"\quad(#1)"),
    ("pu", r"\mathrm{#1}"),
    ("dotsb", r"\cdots"),
    ("dotsc", r"\ldots"),
    ("dotsm", r"\cdots"),
    ("varlimsup", r"\limsup"),
    ("varliminf", r"\liminf"),
    ("smallsetminus", r"\setminus"),
    ("centernot", r"\not"),
    ("cr", r"\\"),
    ("hfill", r"\quad"),
    ("euro", r"\text{€}"),
    ("LaTeX", r"\text{LaTeX}"),
    ("TeX", r"\text{TeX}"),
    ("nonumber", ""),
    ("notag", ""),
    ("allowbreak", ""),
];

/// Commands that show nothing, with their argument.
const UNSEEN: [&str; 3] = ["label", "require", "vspace"];
const TEXT_COMMANDS: [&str; 7] = ["text", "textbf", "textit", "textrm", "textsf", "texttt", "emph"];
const PLAIN_TEXT_COMMANDS: [&str; 4] = ["mbox", "hbox", "textnormal", "textup"];

/// The converter would number the rows of these, from 1 in every formula.
fn environment(name: &str) -> &str {
    match name.trim_end_matches('*') {
        "align" | "alignat" | "alignedat" | "flalign" | "split" => "aligned",
        "equation" | "displaymath" | "gather" | "multline" => "gathered",
        "eqnarray" | "tabular" => "array",
        "smallmatrix" => "matrix",
        _ => name,
    }
}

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
                _ if token.len() > 2 && token.starts_with('\\') => self.command(&token[1..], &mut rest, depth + 1)?,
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

    fn begin(&mut self, name: &str, rest: &mut &str) -> Option<()> {
        self.open_environments += 1;
        self.tex += &format!(r"\begin{{{}}}", environment(name));
        match name.trim_end_matches('*') {
            "eqnarray" => self.tex += "{rcl}",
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
                ("^", _) => self.tex += r"\textasciicircum{}",
                _ => self.tex += token,
            }
        }
        self.tex += "}}";
        Some(())
    }
}

/// A command with its backslash, or one character.
fn take_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let length = match rest.strip_prefix('\\') {
        Some(name) => 1 + name.bytes().take_while(u8::is_ascii_alphabetic).count().max(1),
        None => rest.chars().next()?.len_utf8(),
    };
    let token;
    (token, *rest) = rest.split_at(rest.ceil_char_boundary(length));
    Some(token)
}

/// A group without its braces, or one token.
fn take_argument<'a>(rest: &mut &'a str) -> Option<&'a str> {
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
