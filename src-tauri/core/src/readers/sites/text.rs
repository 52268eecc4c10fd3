//! How a site or an exporter describes its text: its labels, its signature and its furniture.

use std::sync::LazyLock;

use regex::Regex;

use super::{SITES, exporters, table};
use crate::Role;
use crate::readers::kit::markup::{Effect, Place, Rule, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A page's own phrases. They count in any markup, since editors turn them into headings.
    Page,
    /// The same, and the rest of a label's line is a preview that the message repeats.
    PageWithPreviews,
    /// A page without labels, where the caption of the button below each message stands for the next one's label.
    Buttons,
    /// Labels stand alone on their lines.
    Exporter,
    /// The same, and a reply has a label for each of its steps.
    Steps,
    /// The prompts are labelled with the name of the account, which opens the text.
    Account,
}

/// Labels in lower case and without marks or numbers: the user's, then the assistant's. `*` stands for any words.
pub(crate) type Labels = (&'static [&'static str], &'static [&'static str]);

/// Among an assistant's labels, this stands for the name of any site.
pub(crate) const ANY_SITE: &str = "<site>";

/// The text of one page or exporter.
pub(crate) struct Dialect {
    pub kind: Kind,
    pub site: &'static str,
    /// A pair for each language. Without any, the labels vary and are found by their shape.
    pub labels: &'static [Labels],
    /// Must be above the first label, on it or on the last line. Where buttons are the labels, it may be anywhere.
    pub signature: Option<&'static LazyLock<Regex>>,
    /// The level of its labels, if they are always headings.
    pub heading: Option<usize>,
    /// Whether its footnotes are citations.
    pub has_footnotes: bool,
    pub rules: &'static Rules,
}

impl Dialect {
    pub(super) const fn new(kind: Kind, site: &'static str, labels: &'static [Labels], rules: &'static Rules) -> Self {
        let has_footnotes = matches!(kind, Kind::Exporter);
        Self { kind, site, labels, signature: None, heading: None, has_footnotes, rules }
    }

    pub fn is_page(&self) -> bool {
        matches!(self.kind, Kind::Page | Kind::PageWithPreviews | Kind::Buttons)
    }
}

/// Of two that fit a text equally well, the earlier is taken.
pub(crate) static DIALECTS: LazyLock<Vec<&Dialect>> =
    LazyLock::new(|| SITES.iter().filter_map(|site| site.dialect).chain(exporters::DIALECTS.iter().copied()).collect());

/// The rules for plain text whose replies are labelled with a site's name, whatever its prompts are labelled with.
pub(crate) fn rules_of_copy(site: &str) -> Option<&'static Rules> {
    let dialect = dialect_of(site)?;
    matches!(dialect.kind, Kind::Page | Kind::Account).then_some(dialect.rules)
}

/// Whether a site's plain labels stand above Markdown, as VS Code's do. All others stand above what the page showed.
pub(crate) fn is_copied_as_markdown(site: &str) -> bool {
    dialect_of(site).is_some_and(|dialect| dialect.kind == Kind::Account)
}

fn dialect_of(site: &str) -> Option<&'static Dialect> {
    table::by_id(site)?.dialect
}

pub(super) fn prompt(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(Some(Role::User), place, pattern, effect)
}

pub(crate) fn reply(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(Some(Role::Assistant), place, pattern, effect)
}

pub(super) fn both(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(None, place, pattern, effect)
}

/// `Thought for 5s`, in each language. `{}` is the duration.
const CAPTIONS: &[&str] = &[
    "(?:Thought|Reasoned|Worked) for {}",
    "Stopped (?:thinking|reasoning)",
    "Thought for a (?:second|few seconds|couple of seconds)",
    "(?:Raisonnement terminé|Pensé|Réfléchi) pendant ?{}",
    "Pens(?:ou|ei|ó|ado) (?:por|durante) {}",
    "Nachgedacht für {}",
    "Nagedacht gedurende {}",
    "Myślał przez {}",
    "思考時間[:：] ?{}",
    "{} 동안 생각함",
    "已(?:深度)?思考(?: ?{}|（用时 ?{}）)",
];
const DURATION: &str =
    r"(?:[0-9]+ ?(?i:[hms]|min|sec|se[ckg][ou]nd(?:s|[eo]s?|en?)?|minut[eo][sn]?|[秒分초분]) ?){1,3}";

pub(crate) fn caption(place: Place) -> Rule {
    reply(place, &format!("(?:> )?(?:{})", CAPTIONS.join("|").replace("{}", DURATION)), Effect::Furniture)
}
