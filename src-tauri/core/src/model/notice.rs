//! What was left out by design, and what a user should check, counted by kind.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kinds of [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum NoticeKind {
    /// Conversations without messages.
    EmptyConversations,
    /// Conversations of which a newer or equal copy was read.
    OlderCopies,
    /// Edited prompts, retried replies and drafts that were not on screen.
    OtherBranches,
    /// System and developer messages.
    SystemMessages,
    /// Tool calls, their results, file edits and the output of commands.
    ToolMessages,
    /// Memory, custom instructions and other text that nobody typed or saw.
    HiddenContext,
    /// Messages that the user deleted, which the export still holds.
    DeletedMessages,
    /// Messages or logs of sub-agents.
    SubAgents,
    /// Citations for which the input has no address.
    Citations,
    /// Interactive widgets and cards.
    Widgets,
    /// Sound and video.
    Recordings,
    /// The service's own error, safety and status messages.
    ServiceMessages,
    /// Content of which the input holds only a placeholder or an encrypted form.
    NotExported,
    /// Activity records, posts and tasks that are no chat.
    OtherActivity,
    /// Files in a zip or folder that hold no chat.
    OtherFiles,
    /// Text before the first label.
    Preamble,
    /// Blocks of a type that no reader knows; the notice names it.
    UnknownContent,
    /// Messages of a role that no reader knows; the notice names it.
    UnknownRole,

    /// Text without speaker labels became one assistant message.
    NoLabels,
    /// The input does not settle where a turn starts, or who spoke.
    UnclearSpeaker,
    /// A page holds only some of its turns.
    MissingTurns,
    /// Copied code has no end mark and stays text.
    CopiedCode,
    /// Formulas whose TeX is not in the input.
    MathsWithoutTex,
    /// A label ended a fence that never closes.
    UnclosedFence,
    /// Edits to a document that could not be applied, shown as given.
    UnappliedEdits,
    /// The input names a branch that it lacks, so the newest stands in.
    NewestBranch,
    /// Exchanges without a conversation link stand alone.
    UngroupedExchanges,
    /// The input has no ids, so equal titles form one conversation.
    GroupedByTitle,
    /// The service cut answers short.
    ShortenedAnswers,
    /// The export holds prompts without their answers.
    PromptsOnly,
    /// ChatGPT's slim export lacks generated images, canvas documents and executed code.
    SlimExport,
    /// Prompts that still begin with a verb of Takeout's, in a language that is not known.
    UnknownPrefix,
    /// Dates that could have the day or the month first give no time.
    UnclearDates,
    /// Text that was read as one message holds a chat's JSON below its first lines.
    WrappedJson,
    /// Halves of surrogate pairs became U+FFFD.
    BrokenCharacters,
    /// Images whose file is not in the export keep their pointer.
    MissingImages,
    /// Conversations that took the place of a different copy in a database.
    ReplacedCopies,
    /// Copies of a conversation that were merged into it.
    MergedCopies,
    /// Conversations that a database holds already, and that a selection did not replace.
    KeptInDatabase,
    /// Lines of a page or a transcript that are nobody's words, such as buttons, timers and footers.
    Furniture,
    /// Text that stood beside the messages in a file of no known format.
    PassedOver,
    /// Conversations in no known format, whose turns were found by their shape.
    ReadByShape,
    /// Places where a secret, an address or given text was blacked out.
    Redacted,
    /// Conversations that were removed from the library, and are not added again.
    RemovedChats,
    /// Files in a refreshed folder that were up to date.
    UnchangedFiles,
    /// Files in a refreshed folder that a person has edited, and that were therefore left.
    EditedFiles,
    /// Formulas that could not be set, and are shown as TeX.
    FormulasAsTex,
    /// Characters for which the system has no font, and which a PDF shows as boxes.
    MissingGlyphs,
    /// Pictures that a PDF cannot hold, and describes instead.
    UndrawnImages,
    /// Logs that go on from an earlier file, which is not among the input.
    MissingEarlierLog,
    /// Lines that look like labels, but do not take turns.
    LabelsOutOfTurn,
    /// Lines that look like labels, in what seems to be settings or a form.
    LabelsOfFields,
    /// The same in what seems to be a FAQ or a quiz.
    LabelsOfQuestions,
    /// The same in what seems to be an example inside a document.
    LabelsOfExample,
    /// The labels at which a text in no known format was cut, the user's first.
    GuessedLabels,
    /// A label that was given, with which no line begins.
    UnusedLabel,
    /// Messages that their owner marked as private.
    PrivateMessages,
    /// Uploads of which a document gives only the name.
    Uploads,
    /// Texts that were to be redacted, and are nowhere.
    NothingRedacted,
    /// Conversations that lack something of their file in a refreshed folder, and were saved beside it.
    SlimmerCopies,
    /// Conversations without a reply, which are no training data.
    Unanswered,
    /// Files whose last version does not follow from the chat.
    UnknownFiles,
    /// Results of tool calls of which a document shows only a part.
    ShortenedResults,
    /// An id that was given, and that no conversation has.
    UnusedId,
    /// Files of a refreshed folder that were written with less redaction, and whose chats this save did not have.
    LessRedactedFiles,
    /// Conversations whose newer or fuller file was replaced, since words had to be redacted from it.
    RedactedOverFuller,
    /// Files of a refreshed folder that were left as they are, since they hide words that this save would show.
    MoreRedactedFiles,
}

impl NoticeKind {
    /// Whether it tells of something left out, not of something to check.
    fn is_left_out(self) -> bool {
        use NoticeKind::*;
        match self {
            EmptyConversations | OlderCopies | OtherBranches | SystemMessages | ToolMessages | HiddenContext
            | DeletedMessages | SubAgents | Citations | Widgets | Recordings | ServiceMessages | NotExported
            | OtherActivity | OtherFiles | Preamble | UnknownContent | UnknownRole | Furniture | PassedOver
            | Redacted | RemovedChats | PrivateMessages | Uploads | Unanswered | UnknownFiles | ShortenedResults => {
                true
            }
            NoLabels | UnclearSpeaker | MissingTurns | MissingEarlierLog | CopiedCode | MathsWithoutTex
            | UnclosedFence | UnappliedEdits | NewestBranch | UngroupedExchanges | GroupedByTitle
            | ShortenedAnswers | PromptsOnly | SlimExport | UnknownPrefix | UnclearDates | WrappedJson
            | BrokenCharacters | MissingImages | ReplacedCopies | MergedCopies | KeptInDatabase | ReadByShape
            | UnchangedFiles | EditedFiles | FormulasAsTex | MissingGlyphs | UndrawnImages | LabelsOutOfTurn
            | LabelsOfFields | LabelsOfQuestions | LabelsOfExample | GuessedLabels | UnusedLabel | NothingRedacted
            | SlimmerCopies | UnusedId | LessRedactedFiles | RedactedOverFuller | MoreRedactedFiles => false,
        }
    }
}

/// One kind of thing, and how often it occurred.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Notice {
    /// What it is about.
    pub kind: NoticeKind,
    /// The input's name for an unknown type or role, or its label.
    pub name: Option<String>,
    /// How often.
    pub count: usize,
    /// Whether it tells of something left out, not of something to check.
    pub left_out: bool,
}

impl Notice {
    /// Whether it tells of content that no reader knows.
    pub fn is_unknown_content(&self) -> bool {
        matches!(self.kind, NoticeKind::UnknownContent | NoticeKind::UnknownRole)
    }
}

/// Notices in a fixed order, one for each kind and name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Notices(Vec<Notice>);

/// Names come from the input, so they are bounded in length and number.
const NAME_CHARS: usize = 60;
const MOST_NOTICES: usize = 200;

impl Notices {
    /// Counts `count` more of a kind.
    pub fn add(&mut self, kind: NoticeKind, count: usize) {
        self.count(kind, None, count);
    }

    pub(crate) fn add_named(&mut self, kind: NoticeKind, name: &str) {
        let name: String = name.chars().filter(|c| !c.is_control()).take(NAME_CHARS).collect();
        self.count(kind, Some(&name), 1);
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there is a notice of this kind.
    pub fn has(&self, kind: NoticeKind) -> bool {
        self.iter().any(|notice| notice.kind == kind)
    }

    pub(crate) fn remove(&mut self, kind: NoticeKind) {
        self.0.retain(|notice| notice.kind != kind);
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: &Self) {
        for notice in other.iter() {
            self.count(notice.kind, notice.name.as_deref(), notice.count);
        }
    }

    /// Takes the larger of each count, for two copies that have counted the same things.
    pub(crate) fn raise_to(&mut self, other: &Self) {
        for notice in other.iter() {
            let own =
                self.iter().find(|own| (own.kind, &own.name) == (notice.kind, &notice.name)).map_or(0, |own| own.count);
            self.count(notice.kind, notice.name.as_deref(), notice.count.saturating_sub(own));
        }
    }

    /// The notices, those of things left out first.
    pub fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.0.iter()
    }

    fn count(&mut self, kind: NoticeKind, name: Option<&str>, count: usize) {
        if count == 0 {
            return;
        }
        let left_out = kind.is_left_out();
        let wanted = (!left_out, kind, name);
        match self.0.binary_search_by(|notice| (!notice.left_out, notice.kind, notice.name.as_deref()).cmp(&wanted)) {
            Ok(known) => self.0[known].count += count,
            Err(_) if name.is_some() && self.0.len() >= MOST_NOTICES => self.count(kind, None, count),
            Err(place) => self.0.insert(place, Notice { kind, name: name.map(str::to_owned), count, left_out }),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.count == 1 { 0 } else { 1 };
        // Braces hold a count, a name, or a singular and a plural.
        for (index, part) in wording(self.kind).split(['{', '}']).enumerate() {
            match part {
                _ if index % 2 == 0 => f.write_str(part)?,
                "n" => write!(f, "{}", self.count)?,
                "name" => f.write_str(self.name.as_deref().unwrap_or("other"))?,
                forms => f.write_str(forms.split('|').nth(plural).unwrap_or(forms))?,
            }
        }
        Ok(())
    }
}

fn wording(kind: NoticeKind) -> &'static str {
    use NoticeKind::*;
    match kind {
        EmptyConversations => "{n} empty conversation{|s}",
        OlderCopies => "{n} older or equal {copy|copies} of a conversation",
        OtherBranches => "{n} other branch{|es}",
        SystemMessages => "{n} system message{|s}",
        ToolMessages => "{n} tool message{|s}",
        HiddenContext => "{n} piece{|s} of hidden context",
        DeletedMessages => "{n} deleted message{|s}",
        SubAgents => "{n} sub-agent record{|s}",
        Citations => "{n} citation{|s} without an address",
        Widgets => "{n} widget{|s}",
        Recordings => "{n} sound or video recording{|s}",
        ServiceMessages => "{n} error or status message{|s} of the service",
        NotExported => "{n} block{|s} that the service did not export in readable form",
        OtherActivity => "{n} activity record{|s} without a chat",
        OtherFiles => "{n} file{|s} without a chat",
        Preamble => "{n} passage{|s} before the first speaker label",
        UnknownContent => "{n} block{|s} of the unknown type \"{name}\" (please report it)",
        UnknownRole => "{n} message{|s} with the unknown role \"{name}\"",
        NoLabels => "no speaker labels were found, so the text is one assistant message",
        LabelsOutOfTurn => "lines such as \"{name}\" start no turn, since they do not take turns with another label",
        LabelsOfFields => {
            "lines such as \"{name}\" start no turn, since they look like settings or the fields of a form"
        }
        LabelsOfQuestions => "lines such as \"{name}\" start no turn, since the text looks like a FAQ or a quiz",
        LabelsOfExample => "lines such as \"{name}\" start no turn, since they look like an example inside a document",
        GuessedLabels => "these labels take turns, and were taken for the user and the assistant: {name}",
        UnusedId => "no conversation has the id \"{name}\"",
        UnusedLabel => "no line begins with the label \"{name}\"",
        UnclearSpeaker => "in {n} place{|s} the input does not show who spoke or where a turn starts; check the roles",
        MissingTurns => "turns are missing: a page holds only the part of a long chat that was on screen",
        MissingEarlierLog => {
            "turns are missing: {n} log{ goes|s go} on from an earlier file that was not found; give the agent's whole folder"
        }
        CopiedCode => {
            "{n} copied code block{ has|s have} no end mark and {stays|stay} text; to get code, paste the page into \
             the window or save it as HTML"
        }
        MathsWithoutTex => "in {n} place{|s} maths has no TeX in the input and keeps its visible form",
        UnclosedFence => "{n} code fence{ was|s were} never closed and {ends|end} at the next speaker label",
        UnappliedEdits => "{n} edit{|s} to a document could not be applied and {is|are} shown as given",
        NewestBranch => "{n} conversation{ does|s do} not say which branch was on screen; the newest was taken",
        UngroupedExchanges => "{n} exchange{ has|s have} no conversation link and {stands|stand} alone",
        GroupedByTitle => "the export has no ids, so chats with the same title form one conversation",
        ShortenedAnswers => "the service shortened {n} answer{|s} in its export",
        PromptsOnly => "the export holds prompts without their answers",
        SlimExport => "ChatGPT's slim export lacks generated images, canvas documents and code that ran",
        UnknownPrefix => "{n} prompt{|s} may still begin with Takeout's word for \"Prompted\"",
        UnclearDates => "{n} date{|s} could have the day or the month first, and {is|are} left out",
        WrappedJson => "the text holds a chat's JSON; to read that, remove the lines and any fence around it",
        BrokenCharacters => "{n} half character{|s} became U+FFFD",
        MissingImages => "{n} image{ is|s are} not in the export and {keeps its|keep their} pointer",
        ReplacedCopies => "{n} conversation{|s} replaced a different copy in the database",
        MergedCopies => "{n} {copy|copies} of a conversation {was|were} merged with another",
        KeptInDatabase => "{n} conversation{ is|s are} in the database already and {stays as it is|stay as they are}",
        PrivateMessages => "{n} private message{|s}",
        Uploads => "the text of {n} upload{|s}",
        NothingRedacted => "{n} text{|s} to redact {was|were} found nowhere; only whole words count",
        SlimmerCopies => {
            "{n} conversation{ lacks|s lack} messages or pictures that {its|their} earlier file has, and {was|were} saved beside it"
        }
        LessRedactedFiles => {
            "{n} other file{|s} in the folder {was|were} written with less redaction, and {stays|stay} so"
        }
        MoreRedactedFiles => {
            "{n} file{ was|s were} written with a redaction that this run lacks, and {stays as it is|stay as they are}"
        }
        RedactedOverFuller => "to redact {it|them}, {n} conversation{|s} replaced a newer or fuller file",
        Unanswered => "{n} conversation{|s} without a reply",
        UnknownFiles => "{n} changed file{|s} whose whole text is not in the chat",
        ShortenedResults => "the full text of {n} tool result{|s}",
        Redacted => "{n} redacted passage{|s}",
        RemovedChats => "{n} conversation{|s} that {was|were} removed from the library",
        UnchangedFiles => "{n} file{ was|s were} up to date",
        EditedFiles => {
            "{n} file{ was|s were} edited by hand and {stays as it is|stay as they are}, without the chat's changes"
        }
        FormulasAsTex => "{n} formula{|s} could not be set and {is|are} shown as TeX",
        MissingGlyphs => "{n} character{ has|s have} no font on this system and {shows as a box|show as boxes}",
        UndrawnImages => {
            "{n} picture{ is|s are} damaged or of a type that the document cannot hold, and {is|are} described"
        }
        Furniture => "{n} line{|s} of buttons, captions or footers",
        PassedOver => "{n} piece{|s} of text beside the messages",
        ReadByShape => {
            "{n} conversation{ is|s are} in no known format and {was read by its|were read by their} shape; check the roles"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_up_and_are_worded_by_number() {
        let mut notices = Notices::default();
        notices.add_named(NoticeKind::UnknownContent, "holo\u{1b}gram");
        notices.add(NoticeKind::OtherBranches, 1);
        notices.add(NoticeKind::OtherBranches, 2);
        notices.add(NoticeKind::Widgets, 0);
        let worded: Vec<_> = notices.iter().map(Notice::to_string).collect();
        assert_eq!(worded, ["3 other branches", "1 block of the unknown type \"hologram\" (please report it)"]);
    }
}
