//! Claude.

use std::sync::LazyLock;

use regex::Regex;

use super::Site;
use super::page::{Layout, Numbers};
use super::text::{Dialect, Kind, both, caption, prompt, reply};
use crate::NoticeKind::{self, ServiceMessages, ToolMessages};
use crate::html::{Markup, selector};
use crate::pattern::pattern;
use crate::readers::kit::markup::Effect::{Count, CountIfRepeated, Furniture};
use crate::readers::kit::markup::Place::{AboveText, Anywhere, End, EndOfMost, Foot, Start};
use crate::readers::kit::markup::{Rule, Rules};

pub(super) const SITE: Site = Site {
    titles: &["Claude"],
    layouts: &[PAGE],
    dialect: Some(&TEXT),
    footer: Some(FOOTER),
    buttons: &["Retry", "Choose style"],
    ..Site::new("claude", &["claude.ai"])
};

/// A step row holds reasoning under its status button, or a part of the answer without one. In 2025, a row's
/// button unfolded reasoning or a tool's panel.
const PAGE: Layout = Layout {
    marker: selector!(".font-claude-response, .font-claude-message, [class*=font-user-message], [data-is-streaming]"),
    inside_answer: selector!(".font-claude-response-body, .standard-markdown, .code-block__code"),
    user: selector!(
        // The menu of fonts has the prompt's font too.
        "[data-testid=user-message], .font-user-message:not(select)",
        "[data-test-render-count]:has([data-testid=user-message]):not(:has([data-is-streaming]))",
        "[data-test-render-count]:has([data-testid=file-thumbnail]):not(:has([data-is-streaming]))"
    ),
    assistant: selector!(
        "[data-is-streaming], .font-claude-message",
        ":is([data-index], [role=article]) .font-claude-response"
    ),
    body: selector!(
        "[data-testid=user-message], .standard-markdown, .progressive-markdown, .font-claude-response-body",
        ".font-claude-message, .font-claude-response:not(:has(.row-start-1)), .artifact-block-cell, iframe, img"
    ),
    attachment: selector!("[data-testid=file-thumbnail]"),
    numbers: &[Numbers::ARIA, Numbers { attribute: "data-index", prefix: "", first: 0, is_consecutive: true }],
    markup: Markup {
        furniture: selector!(
            "[role=group]:has([data-testid=action-bar-copy])",
            "button[class~='group/row'] + .overflow-hidden:not(:has(.font-claude-response))"
        ),
        reasoning: selector!(
            "[class~='group/status'] ~ div .standard-markdown",
            "button[class~='group/row'] + .overflow-hidden .font-claude-response"
        ),
        citation: selector!("a[class~='group/tag']"),
        widget: selector!(".artifact-block-cell"),
        code_header: selector!("div.text-text-500:has(+ div pre, + pre)"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

static TEXT: Dialect =
    Dialect::new(Kind::PageWithPreviews, "claude", &[(&["you said"], &["claude responded"])], &RULES);

const FOOTER: &str = r"Claude (?:is AI and )?can make mistakes\. Please double-check .{0,20}";

static RULES: Rules = LazyLock::new(|| {
    let day = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [0-9]{1,2}";
    let mut rules = vec![
        prompt(End, r"[0-9]{1,2}:[0-9]{2}\s?[AaPp][Mm]", Furniture),
        prompt(EndOfMost, &format!("[0-9]{{1,2}}:[0-9]{{2}}|{day}"), Furniture),
        caption(Start),
        both(Foot, FOOTER, Furniture),
    ];
    rules.extend(status_rules());
    rules
});

/// The page has each status line twice: that of a tool, or the summary of some reasoning.
pub(super) fn status_rules() -> [Rule; 3] {
    let status = r"(?:Created|Read|Edited|Viewed|Ran|Searched|Fetched|Used) .{1,100}";
    let summary = r"[A-Z][a-z]+ed(?: \S+){2,20}";
    [
        reply(Anywhere, &format!(r"{status}\n\n?{status}"), CountIfRepeated(ToolMessages)),
        reply(Anywhere, &format!(r"{summary}\n\n?{summary}"), CountIfRepeated(NoticeKind::Furniture)),
        reply(Anywhere, r"Claude['’]s response was interrupted\.?(?:\s*\nRetry)?", Count(ServiceMessages)),
    ]
}

/// It has no labels. But a button ends each message, and the person's initials stand above each prompt.
pub(super) static TEXT_OF_2025: Dialect = Dialect {
    signature: Some(&BELOW_LAST_BUTTON),
    ..Dialect::new(Kind::Buttons, "claude", &[(&["retry"], &["edit"])], &RULES_OF_2025)
};

/// Word makes them bold, and ends each line with a backslash.
const INITIALS: &str = r"(?:\*\*)?[A-Z]{1,2}(?:\*\*)?\\?";

static BELOW_LAST_BUTTON: LazyLock<Regex> = pattern!(&format!(r"(?m)^Retry\\?\n+(?:{INITIALS}$|\[?{FOOTER})"));

static RULES_OF_2025: Rules = LazyLock::new(|| {
    let model_and_account = r"(?:\nThis conversation has reached .*)?(?:\n+.{1,30}){0,5}\s*\z";
    vec![
        // The title and a button.
        prompt(AboveText, r"(?:.*\n+)?Share\\?", Furniture),
        prompt(AboveText, INITIALS, Furniture),
        prompt(Start, &format!(r"\[?{FOOTER}(?:\]\(.*)?(?:{model_and_account})?"), Furniture),
    ]
});
