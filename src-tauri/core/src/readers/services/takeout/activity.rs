//! One activity, from either form of the file, as messages.

use std::collections::HashSet;

use dom_query::NodeRef;

use crate::html::{self, Converted, Markup};
use crate::input::Locator;
use crate::readers::kit::images::write_exported;
use crate::readers::kit::{Draft, Stamp};
use crate::{Error, NoticeKind, Role, Timestamp, markdown};

/// What stands before a prompt. Only known words are cut off: a prompt may have a colon of its own.
const PROMPTED: &[&str] = &[
    "Prompted",
    "Branched",
    "Eingegebener Prompt:",
    "送信したメッセージ:",
    "Has dicho:",
    "Hiciste la petición",
    "Υποβλήθηκε το ερώτημα",
    "Pokyn",
    "Sorulan istem:",
];
const CANVAS: &str = "Created Gemini Canvas titled";
const NO_CHAT: &[&str] = &["Used an Assistant feature", "Selected preferred draft", "Gave feedback", "Answered survey"];
const PICTURE_EXTENSIONS: &[&str] = &["avif", "bmp", "gif", "heic", "jpeg", "jpg", "png", "webp"];

#[derive(Default)]
pub(super) struct Activity {
    /// A verb, then the prompt or the name of a canvas.
    pub title: String,
    pub time: Option<Timestamp>,
    pub links: Vec<String>,
    pub subtitles: Vec<Subtitle>,
    /// Alternative answers.
    pub drafts: Vec<Result<Converted, Error>>,
    /// Files beside the activity file, uploaded or generated, that no answer shows.
    pub files: Vec<String>,
}

/// An upload's name and file; or, without a file, a caption or the body of a canvas.
pub(super) struct Subtitle {
    pub text: String,
    pub file: String,
}

pub(super) fn convert(answer: NodeRef<'_>) -> Converted {
    html::convert(&[answer], Role::Assistant, &Markup::PLAIN)
}

/// The rest of `title` after a verb and the space of any kind that follows it.
fn after<'a>(title: &'a str, verb: &str) -> Option<&'a str> {
    let rest = title.strip_prefix(verb)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(char::is_whitespace) }
}

impl Activity {
    fn prompt(&self) -> Option<&str> {
        PROMPTED.iter().find_map(|verb| after(self.title.trim_start(), verb))
    }

    /// The title of a canvas. In another language it keeps its verb.
    pub fn canvas(&self) -> Option<&str> {
        let first_line = Some(&self.title).filter(|_| self.prompt().is_none())?.lines().next()?;
        let is_translated = first_line.contains("Gemini Canvas") && self.drafts.is_empty();
        after(first_line, CANVAS).or(is_translated.then_some(first_line))
    }

    /// Where the verb is not known, only an answer shows that it was a prompt.
    pub fn is_chat(&self) -> bool {
        let is_answered = !self.drafts.is_empty() && !NO_CHAT.iter().any(|verb| self.title.starts_with(verb));
        self.prompt().is_some() || self.canvas().is_some() || is_answered
    }

    /// Writes the exchange with one of its drafts.
    pub fn write(&self, answer: usize, draft: &mut Draft) -> Result<(), Error> {
        let stamp = || Stamp::new(self.time, None);
        let captions =
            || self.subtitles.iter().filter(|subtitle| subtitle.file.is_empty()).map(|subtitle| &*subtitle.text);
        let (mut uploads, mut unnamed) = self.files_by_name();
        if let Some(title) = self.canvas() {
            draft.turn(Role::Assistant, stamp());
            draft.document(title, "markdown", &captions().collect::<Vec<_>>().join("\n\n"));
            uploads.append(&mut unnamed);
            return self.write_answer(answer, &uploads, draft);
        }
        if !captions().any(|caption| caption.contains("generated")) {
            uploads.append(&mut unnamed);
        }

        draft.turn(Role::User, stamp());
        uploads.iter().for_each(|file| file.write(draft));
        draft.verbatim(self.prompt().unwrap_or(&self.title));
        if self.prompt().is_none() {
            draft.note(NoticeKind::UnknownPrefix);
        }

        draft.separate_turn(Role::Assistant, stamp());
        self.write_answer(answer, &unnamed, draft)
    }

    fn write_answer(&self, answer: usize, files: &[File<'_>], draft: &mut Draft) -> Result<(), Error> {
        if let Some(answer) = self.drafts.get(answer) {
            draft.converted(answer.as_ref().map_err(Error::clone)?);
        }
        files.iter().for_each(|file| file.write(draft));
        Ok(())
    }

    /// The uploads that subtitles name, and the files that neither they nor an answer mention.
    fn files_by_name(&self) -> (Vec<File<'_>>, Vec<File<'_>>) {
        let named = self.subtitles.iter().filter(|subtitle| !subtitle.file.is_empty());
        let uploads: Vec<_> = named
            .map(|Subtitle { text, file }| File { name: text.strip_prefix('-').unwrap_or(text).trim(), path: file })
            .collect();
        let mut seen: HashSet<_> = uploads.iter().map(|upload| upload.path).collect();

        let others = self.files.iter().filter(|path| !markdown::is_blank(path) && seen.insert(path));
        let others = others.map(|path| File { name: path, path }).collect();
        (uploads, others)
    }
}

struct File<'a> {
    name: &'a str,
    path: &'a str,
}

impl File<'_> {
    fn write(&self, draft: &mut Draft) {
        let extension = |name: &str| name.rsplit('.').next().unwrap_or("").to_ascii_lowercase();
        if [self.name, self.path].iter().any(|name| PICTURE_EXTENSIONS.contains(&&*extension(name))) {
            write_exported(draft, self.name, self.path, Locator::Path);
        } else {
            draft.attachment(self.name, "");
        }
    }
}
