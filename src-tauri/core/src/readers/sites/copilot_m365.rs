//! Microsoft 365 Copilot.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Microsoft 365 Copilot", "M365 Copilot"],
    layouts: &[PAGE],
    ..Site::new("copilot-m365", &["m365.cloud.microsoft", "copilot.cloud.microsoft"])
};

/// The classes are those of Microsoft's component library, which its other products use too, so they are no marker.
const PAGE: Layout = Layout {
    marker: selector!("[id^=m365-copilot], [data-testid=copilot-message-div]"),
    user: selector!(".fai-UserMessage"),
    assistant: selector!(".fai-CopilotMessage"),
    body: selector!(".fai-UserMessage__message, .fai-CopilotMessage__content"),
    markup: Markup { furniture: selector!("[class*=__accessibleHeading]"), ..Markup::PLAIN },
    ..Layout::PLAIN
};
