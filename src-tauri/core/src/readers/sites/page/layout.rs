//! Where a site's page keeps the parts of a chat.

use dom_query::NodeRef;

use super::Numbers;
use crate::html::{Markup, Selector};

/// Write one as the fields that differ from [`Layout::PLAIN`].
pub(crate) struct Layout {
    /// Shows that a page has this layout, where neither its address nor its title does.
    pub marker: Selector,
    /// Markup that is still there when only a part of one answer was copied.
    pub inside_answer: Selector,
    /// A prompt. Of turns inside one another, the outermost counts.
    pub user: Selector,
    /// A reply, unless `user` matches it too.
    pub assistant: Selector,
    /// The parts of a turn that hold the message. A turn without any is read whole.
    pub body: Selector,
    /// A turn that is only the speaker's heading, with the message after it.
    pub heading: Selector,
    /// A turn that stays in the page with no message in it, when it is off screen or was stopped.
    pub shell: Selector,
    /// The card of an uploaded file, whose first text is its name.
    pub attachment: Selector,
    /// Has a message's time in `datetime`.
    pub time: Selector,
    /// Shows the chat's title, on a page whose own title only names the site.
    pub title: Selector,
    /// The link from an exporter's file to the chat.
    pub source: Selector,
    pub numbers: &'static [Numbers],
    /// Whether two replies in a row are two answers, and not parts of one.
    pub replies_stand_apart: bool,
    /// The model that wrote a reply.
    pub model: fn(NodeRef<'_>) -> Option<String>,
    /// Rewrites a turn before it is read, for a quirk that no selector describes.
    pub mend: fn(NodeRef<'_>),
    pub markup: Markup,
}

impl Layout {
    pub const PLAIN: Self = Self {
        marker: Selector::NOTHING,
        inside_answer: Selector::NOTHING,
        user: Selector::NOTHING,
        assistant: Selector::NOTHING,
        body: Selector::NOTHING,
        heading: Selector::NOTHING,
        shell: Selector::NOTHING,
        attachment: Selector::NOTHING,
        time: Selector::NOTHING,
        title: Selector::NOTHING,
        source: Selector::NOTHING,
        numbers: &[Numbers::ARIA],
        replies_stand_apart: false,
        model: |_| None,
        mend: |_| {},
        markup: Markup::PLAIN,
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::html;

    #[test]
    fn every_selector_compiles_and_leaves_a_plain_paragraph_alone() {
        let page = html::parse("<p>a</p>").unwrap();
        for (site, layout) in super::super::all_layouts() {
            let Layout {
                marker,
                inside_answer,
                user,
                assistant,
                body,
                heading,
                shell,
                attachment,
                time,
                title,
                source,
                ..
            } = layout;
            let Markup {
                furniture,
                reasoning,
                citation,
                widget,
                code_block,
                code_header,
                inline_code,
                formula,
                worded_button,
                ..
            } = &layout.markup;
            let of_turns =
                [marker, inside_answer, user, assistant, body, heading, shell, attachment, time, title, source];
            let of_messages =
                [furniture, reasoning, citation, widget, code_block, code_header, inline_code, formula, worded_button];
            for selector in of_turns.into_iter().chain(of_messages) {
                assert!(html::find(page.root(), selector).is_none(), "{site}");
            }
        }
    }
}
