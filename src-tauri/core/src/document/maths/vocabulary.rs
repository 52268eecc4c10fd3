//! What chat pages know of TeX beyond the converter, and what it comes to.

/// A command, and what it stands for. `#1` and so on are its arguments.
pub(super) const MACROS: &[(&str, &str)] = &[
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
    ("dotsi", r"\cdots"),
    ("dotso", r"\ldots"),
    ("iddots", "⋰"),
    ("thicksim", r"\sim"),
    ("thickapprox", r"\approx"),
    ("shortmid", r"\mid"),
    ("lparen", "("),
    ("rparen", ")"),
    ("qed", r"\square"),
    ("Q", r"\mathbb{Q}"),
    ("C", r"\mathbb{C}"),
    ("AA", r"\mathrm{Å}"),
    ("angstrom", r"\mathrm{Å}"),
    ("celsius", r"{}^\circ\mathrm{C}"),
    ("ohm", r"\Omega"),
    ("upmu", r"\mathrm{\mu}"),
    ("textmu", r"\mathrm{\mu}"),
    ("si", r"\mathrm{#1}"),
    ("SI", r"#1\,\mathrm{#2}"),
    ("num", "{#1}"),
    ("nicefrac", "{#1}/{#2}"),
    ("sfrac", "{#1}/{#2}"),
    ("overarc", r"\overparen{#1}"),
    ("wideparen", r"\overparen{#1}"),
    ("xlongrightarrow", r"\xrightarrow"),
    ("xLongrightarrow", r"\xRightarrow"),
    ("varprojlim", r"\projlim"),
    ("varinjlim", r"\injlim"),
    ("textcircled", r"\text{(#1)}"),
    ("rlap", "{#1}"),
    ("llap", "{#1}"),
    ("mathrlap", "{#1}"),
    ("mathllap", "{#1}"),
    ("vcenter", "{#1}"),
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
pub(super) const UNSEEN: [&str; 3] = ["label", "require", "vspace"];
pub(super) const FUNCTIONS: &str = "arccot arcsec arccsc sech csch sgn tr Tr rank diag lcm Var Cov";
/// They last to the end of their group or cell.
pub(super) const SWITCHES: &str =
    "displaystyle textstyle scriptstyle bf rm it sf tt cal tiny small large Large LARGE huge Huge";
/// Chat pages take the colours of CSS, which the converter lacks or has brighter.
pub(super) const COLOURS: [(&str, &str); 5] =
    [("green", "008000"), ("darkgreen", "006400"), ("darkblue", "00008B"), ("darkred", "8B0000"), ("navy", "000080")];
pub(super) const TEXT_COMMANDS: [&str; 7] = ["text", "textbf", "textit", "textrm", "textsf", "texttt", "emph"];
pub(super) const PLAIN_TEXT_COMMANDS: [&str; 4] = ["mbox", "hbox", "textnormal", "textup"];

/// The converter would number the rows of these, from 1 in every formula.
pub(super) fn environment(name: &str) -> &str {
    match name.trim_end_matches('*') {
        "align" | "alignat" | "alignedat" | "flalign" | "split" => "aligned",
        "equation" | "displaymath" | "gather" | "multline" => "gathered",
        "eqnarray" | "tabular" => "array",
        "smallmatrix" => "matrix",
        _ => name,
    }
}
