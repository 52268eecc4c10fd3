//! ChatGPT.

mod share;

use std::sync::LazyLock;

use dom_query::NodeRef;

use super::Site;
use super::page::{Layout, Numbers};
use super::text::{Dialect, Kind, Labels, both, caption, prompt, reply};
use crate::NoticeKind::{Citations, NotExported, ServiceMessages};
use crate::html::{self, Markup, selector};
use crate::readers::kit::markup::Effect::{Attachment, Count, Furniture};
use crate::readers::kit::markup::Place::{AboveText, Anywhere, BelowSpace, End, EndApart, Foot, Start};
use crate::readers::kit::markup::Rules;

pub(super) const SITE: Site = Site {
    titles: &["ChatGPT"],
    layouts: &[PAGE, PAGE_OF_2023],
    read_data: Some(share::read),
    dialect: Some(&TEXT),
    top_lines: TOP_LINES,
    ..Site::new("chatgpt", &["chatgpt.com", "chat.openai.com"])
};

/// The role attribute is from before September 2026, the unit keys from after.
const PAGE: Layout = Layout {
    marker: selector!(
        "[data-testid^=conversation-turn-], [data-turn], [data-message-model-slug]",
        "[data-message-author-role] .markdown, [data-content-search-turn-key]",
        "[data-content-search-unit-key], [data-chatgpt-search-unit-key], [data-turn-key]",
        "[data-markdown-text-style], .bg-user-message, .user-message-bubble-color"
    ),
    inside_answer: selector!(
        "[data-start][data-end], [data-math-source], [data-markdown-copy], .markdown.prose, [class*=MarkdownRoot]"
    ),
    user: selector!(
        "[data-turn=user], [data-message-author-role=user], [data-user-message-bubble], .bg-user-message",
        "[data-content-search-unit-key$=':user'], [data-chatgpt-search-unit-key$=':user']",
        // A prompt that is being edited has a hidden twin, which gives its field the right size.
        "[data-testid^=conversation-turn-] textarea + .invisible"
    ),
    assistant: selector!(
        "[data-turn=assistant], [data-message-author-role=assistant], .agent-turn",
        "[data-content-search-unit-key$=':assistant'], [data-chatgpt-search-unit-key$=':assistant']",
        "[data-markdown-text-style=assistant-message], [data-turn-key] [class*=MarkdownRoot]"
    ),
    body: selector!(
        "[data-message-author-role=user], [data-message-author-role=assistant], [data-user-message-bubble]",
        ".bg-user-message, [data-markdown-text-style], [class*=MarkdownRoot], .markdown",
        ".whitespace-pre-wrap, .ProseMirror, .cm-content, pre, img, iframe"
    ),
    attachment: selector!("[class~='group/file-tile'], div:has(> .truncate.font-semibold)"),
    shell: selector!("[data-turn]"),
    numbers: &[Numbers { attribute: "data-testid", prefix: "conversation-turn-", first: 2, is_consecutive: true }],
    model,
    markup: Markup {
        // The second is the warning that a message may break the site's rules.
        furniture: selector!("[data-markdown-copy=exclude]", "[class*=text-orange-]:has(a[href*='/policies/'])"),
        citation: selector!("[data-testid=webpage-citation-pill]"),
        code_block: selector!("[data-markdown-copy=code-block]"),
        formula: selector!("[data-math-source]"),
        tex_attribute: Some("data-math-source"),
        worded_button: selector!("[class*=entity], .behavior-btn"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// No attribute told the role yet. Both messages are in the same box, and only a reply is rendered.
const PAGE_OF_2023: Layout = Layout {
    marker: selector!(
        ".text-base [class~='min-h-[20px]'].whitespace-pre-wrap",
        "[class~='min-h-[20px]'].whitespace-pre-wrap > .markdown"
    ),
    user: selector!("[class~='min-h-[20px]']:not(:has(.markdown))"),
    assistant: selector!("[class~='min-h-[20px]']"),
    ..Layout::PLAIN
};

fn model(turn: NodeRef<'_>) -> Option<String> {
    Some(html::find(turn, &selector!("[data-message-model-slug]"))?.attr("data-message-model-slug")?.to_string())
}

static TEXT: Dialect = Dialect::new(Kind::Page, "chatgpt", LABELS, &RULES);

/// A custom GPT has its own name for `ChatGPT`.
const LABELS: &[Labels] = &[
    (&["you said"], &["chatgpt said", "* said"]),
    (&["vous avez dit"], &["chatgpt a dit", "* a dit"]),
    (&["dijiste", "tú dijiste"], &["chatgpt dijo", "chatgpt plus", "* dijo"]),
    (&["você disse"], &["o chatgpt disse", "chatgpt disse", "* disse"]),
    (&["je zei"], &["chatgpt zei", "* zei"]),
    (&["powiedziałeś"], &["chatgpt powiedział", "* powiedział"]),
    (&["bạn đã nói"], &["chatgpt đã nói", "* đã nói"]),
    (&["du"], &["chatgpt", "chatgpt sagte", "* sagte"]),
    (&["hai detto"], &["chatgpt ha detto", "* ha detto"]),
    (&["du sade"], &["chatgpt sade", "* sade"]),
    (&["вы сказали"], &["chatgpt сказал", "* сказал"]),
    (&["您说", "你说"], &["chatgpt 说", "* 说"]),
    (&["你說", "您說"], &["chatgpt 說", "* 說"]),
    (&["あなた"], &["chatgpt"]),
    (&["나의 말"], &["chatgpt의 말", "* 말"]),
];

static RULES: Rules = LazyLock::new(|| {
    let kinds = "Zip Archive|Document|Fichier|File|PDF|Spreadsheet|Presentation|Python";
    let chip = r"[^\n]{0,40}[^\s\d]{2}\n\+[0-9]{1,2}";
    let model = "4o(?:[- ]mini)?|o[134](?:-mini|-preview|-pro)?(?:-high)?|(?:Light|Standard|Extended|Heavy) thinking";
    vec![
        reply(AboveText, "ChatGPT", Furniture),
        // What became of a canvas.
        reply(AboveText, "Edited|Failed to edit", Furniture),
        reply(Start, "Memory updated|Updated saved memory|記憶已更新|记忆已更新", Count(ServiceMessages)),
        caption(Anywhere),
        reply(Anywhere, "Received app response", Furniture),
        prompt(Start, &format!(r"(\S.{{0,200}}\.[[:alnum:]]{{1,5}}) *\n(?:{kinds})"), Attachment),
        // A copy has only the label of each picture.
        prompt(Start, "Uploaded image", Count(NotExported)),
        // The counter of an edited prompt mostly shows the last version, and nobody types `2/2` for a fraction.
        prompt(End, "2 ?/ ?2|3 ?/ ?3|4 ?/ ?4|5 ?/ ?5", Furniture),
        both(EndApart, "[1-9] ?/ ?[2-9]", Furniture),
        // A citation's chip has a line for each site, and below each how many more there are.
        reply(Anywhere, &format!(r"(?:{chip}\n)+{chip}"), Count(Citations)),
        reply(BelowSpace, r"(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|ai|dev|co|uk|de|fr)", Count(Citations)),
        both(
            Anywhere,
            "Messages beyond this point are only visible to you|This is a copy of a conversation between .*",
            Furniture,
        ),
        // A page that was turned into Markdown may have this button's word twice.
        reply(End, "Sources", Furniture),
        reply(EndApart, "Sources", Furniture),
        reply(Anywhere, &format!(r"Sources\s+(?:{model})\s*\z"), Furniture),
        reply(EndApart, model, Furniture),
        both(Foot, r"ChatGPT can make mistakes\. (?:Check important|Consider checking).*(?:\s*\?\s*\z)?", Furniture),
        both(End, "No file chosen.*|ChatGPT (?:peut faire des erreurs|kann Fehler machen|puede cometer).*", Furniture),
        both(EndApart, "Ask anything", Furniture),
    ]
});

const TOP_LINES: &[&str] = &[
    "Skip to content",
    "Ignorer et passer au contenu",
    "Gå vidare till innehållet",
    "Zum Inhalt springen",
    "Saltar al contenido",
    "Chuyển đến nội dung",
    "Chat history",
    "Chatthistorik",
    "Chatgeschiedenis",
    "Lịch sử đoạn chat",
    "New chat",
    "Explore GPTs",
];
