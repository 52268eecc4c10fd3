//! NotebookLM.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["NotebookLM", "Google NotebookLM"],
    layouts: &[PAGE],
    ..Site::new("google-notebooklm", &["notebooklm.google.com"])
};

const PAGE: Layout = Layout {
    marker: selector!("chat-message :is(.from-user-container, .to-user-container)"),
    user: selector!(".from-user-container"),
    assistant: selector!(".to-user-container"),
    body: selector!(".message-text-content"),
    markup: Markup {
        furniture: selector!("mat-card-actions"),
        citation: selector!(".citation-marker"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
