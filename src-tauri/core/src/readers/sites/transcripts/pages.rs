//! Text that is copied from a site's page, or that the site itself gives. A block for each site.

use std::sync::LazyLock;

use regex::Regex;

use super::{Dialect, Kind, Labels, both, caption, prompt, reply};
use crate::NoticeKind::{OtherBranches, ServiceMessages, ToolMessages};
use crate::pattern::pattern;
use crate::readers::kit::markup::Effect::{Attachment, Count, CountIfRepeated, Furniture, ToolCall};
use crate::readers::kit::markup::Place::{AboveText, Anywhere, End, EndApart, EndOfMost, Foot, Start};
use crate::readers::kit::markup::Rules;

// ChatGPT

pub(super) static CHATGPT: Dialect = Dialect::new(Kind::Page, "chatgpt", CHATGPT_LABELS, &CHATGPT_RULES);

/// A custom GPT has its own name for `ChatGPT`.
const CHATGPT_LABELS: &[Labels] = &[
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

static CHATGPT_RULES: Rules = LazyLock::new(|| {
    let kinds = "Zip Archive|Document|Fichier|File|PDF|Spreadsheet|Presentation|Python";
    let model = "4o(?:[- ]mini)?|o[134](?:-mini|-preview|-pro)?(?:-high)?";
    vec![
        reply(AboveText, "ChatGPT", Furniture),
        reply(Start, "Memory updated|Updated saved memory|記憶已更新|记忆已更新", Count(ServiceMessages)),
        caption(Anywhere),
        prompt(Start, &format!(r"(\S.{{0,200}}\.[[:alnum:]]{{1,5}}) *\n(?:{kinds})"), Attachment),
        // The counter of an edited prompt mostly shows the last version, and nobody types `2/2` for a fraction.
        prompt(End, "2 ?/ ?2|3 ?/ ?3|4 ?/ ?4|5 ?/ ?5", Count(OtherBranches)),
        prompt(EndApart, "[1-9] ?/ ?[2-9]", Count(OtherBranches)),
        reply(End, "Sources", Furniture),
        reply(Anywhere, &format!(r"Sources\s+(?:{model})\s*\z"), Furniture),
        reply(EndApart, model, Furniture),
        both(Foot, r"ChatGPT can make mistakes\. (?:Check important|Consider checking).*(?:\s*\?\s*\z)?", Furniture),
        both(End, "No file chosen.*|ChatGPT (?:peut faire des erreurs|kann Fehler machen|puede cometer).*", Furniture),
        both(EndApart, "Ask anything", Furniture),
    ]
});

// Claude

pub(super) static CLAUDE: Dialect =
    Dialect::new(Kind::PageWithPreviews, "claude", &[(&["you said"], &["claude responded"])], &CLAUDE_RULES);

const CLAUDE_FOOTER: &str = r"Claude (?:is AI and )?can make mistakes\. Please double-check .{0,20}";

static CLAUDE_RULES: Rules = LazyLock::new(|| {
    // The page has each status line twice.
    let status = r"(?:Created|Read|Edited|Viewed|Ran|Searched|Fetched|Used) .{1,100}";
    let day = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [0-9]{1,2}";
    vec![
        prompt(End, r"[0-9]{1,2}:[0-9]{2}\s?[AaPp][Mm]", Furniture),
        prompt(EndOfMost, &format!("[0-9]{{1,2}}:[0-9]{{2}}|{day}"), Furniture),
        caption(Start),
        reply(Anywhere, &format!(r"{status}\n\n?{status}"), CountIfRepeated(ToolMessages)),
        reply(Anywhere, r"Claude['’]s response was interrupted\.?", Count(ServiceMessages)),
        both(Foot, CLAUDE_FOOTER, Furniture),
    ]
});

// Gemini

pub(super) static GEMINI: Dialect = Dialect::new(Kind::PageWithPreviews, "google-gemini", GEMINI_LABELS, &GEMINI_RULES);

const GEMINI_LABELS: &[Labels] = &[(&["you said"], &["gemini said"]), (&["você disse"], &["o gemini disse"])];

static GEMINI_RULES: Rules = LazyLock::new(|| {
    vec![
        prompt(End, "Show thinking", Furniture),
        reply(AboveText, "Show thinking", Furniture),
        both(Foot, r"Gemini (?:is AI and )?can make mistakes.{0,80}", Furniture),
    ]
});

// Copilot

pub(super) static COPILOT: Dialect =
    Dialect::new(Kind::PageWithPreviews, "copilot", &[(&["you said"], &["copilot said"])], &COPILOT_RULES);

static COPILOT_RULES: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, r"Edit in a page(?:\s+(?:Today|Yesterday)\s*\z)?", Furniture),
        reply(EndApart, "Today|Yesterday", Furniture),
        reply(End, "Message Copilot", Furniture),
    ]
});

// GitHub Copilot, from VS Code's Copy All

pub(super) static VS_CODE: Dialect =
    Dialect::new(Kind::Account, "github-copilot", &[(&[], &["github copilot", "workspace"])], &VS_CODE_RULES);

static VS_CODE_RULES: Rules = LazyLock::new(|| {
    let on_file = r"(?<name>Read|Created|Checked|Edited|Viewed image|Reviewed) (?<body>\[\]\([a-z-]+:.*)";
    let search = r"(?<name>Searched) (?<body>(?:for|codebase|text) .*, (?:[0-9]+|no) (?:results?|match(?:es)?))";
    vec![
        reply(Anywhere, on_file, ToolCall),
        reply(Anywhere, search, ToolCall),
        reply(Anywhere, r"Ran (?<name>.+?) *\nCompleted with input: (?<body>\{(?:\n .*)*\n?\})", ToolCall),
        reply(Anywhere, r"(?<name>Read changed files) (?<body>in .*)", ToolCall),
        reply(Anywhere, "(?<name>Ran terminal command): (?<body>.*)", ToolCall),
        reply(Anywhere, r#"Using "(?<name>[A-Z][\w -]+)""#, ToolCall),
        reply(Anywhere, r"(?<name>Replacing) (?<body>[0-9]+ lines? with [0-9]+ lines? in .*)", ToolCall),
        reply(Anywhere, r"(?:Starting|Completed):? (?:\*.+\* )?\([0-9]+/[0-9]+\)(?: \*.+\*)?", Furniture),
        reply(Anywhere, r"Made changes\.|Created [0-9]+ todos|Updated todo list", Furniture),
        reply(Anywhere, r"Summarized conversation history|Optimizing tool selection\.\.\.", Count(ServiceMessages)),
        // Asked who it is, the model opens its reply with its name.
        reply(AboveText, "GitHub Copilot", Furniture),
    ]
});

// Duck.ai, from its own download. The replies are labelled with the model's name.

pub(super) static DUCK_AI: Dialect =
    Dialect { signature: Some(&DUCK_AI_SIGNATURE), ..Dialect::new(Kind::Exporter, "duckduckgo", &[], &NO_RULES) };

static DUCK_AI_SIGNATURE: LazyLock<Regex> =
    pattern!(r"(?m)^This conversation was generated with (?:Duck\.ai|DuckDuckGo AI Chat) .*");

static NO_RULES: Rules = LazyLock::new(Vec::new);

// Pages that print no labels

/// Their last lines, by site.
pub(crate) const FOOTERS: &[(&str, &str)] = &[
    ("claude", CLAUDE_FOOTER),
    ("deepseek", "AI-generated, for reference only"),
    ("grok", r"How can Grok help\?"),
    ("perplexity", r"Ask a follow-up\W*|Answer from Perplexity: \S+"),
];

/// For a text that has one of the [`FOOTERS`].
pub(crate) static UNLABELLED_RULES: Rules = LazyLock::new(|| {
    let footers = FOOTERS.iter().map(|(_, footer)| reply(Foot, &format!(r"(?:---\s*\n)?(?:{footer})"), Furniture));
    let buttons = r"DeepThink(?: \(R1\))?|Search|Retry|Choose style|Citations:|Prepared using .{1,40}";
    let others = [reply(End, buttons, Furniture), caption(Start), reply(Anywhere, "[0-9]+ web pages", Furniture)];
    footers.chain(others).collect()
});

// The top of any of these pages

/// Lines that only the top of a page has.
pub(crate) static PAGE_TOP: LazyLock<Regex> = pattern!(
    r"(?imx) ^\#*\ *(?: Skip\ to\ content | Chat\ history | Conversation\ with\ Gemini | Ignorer\ et\ passer\ au\ contenu
      | Gå\ vidare\ till\ innehållet | Chatthistorik | Zum\ Inhalt\ springen | Saltar\ al\ contenido | New\ chat
      | Explore\ GPTs | Conversa\ com\ o\ Gemini | Chatgeschiedenis | Chuyển\ đến\ nội\ dung | Lịch\ sử\ đoạn\ chat
    )\ *$"
);
/// Those of them that end the top, however long it is.
pub(crate) static END_OF_TOP: LazyLock<Regex> = pattern!("(?i)Gemini");
/// Titles of other chats follow this.
pub(crate) static SIDEBAR: LazyLock<Regex> = pattern!(r"(?im)^(?:New chat|Today|Yesterday|Previous \d+ Days|Chats) *$");
/// All that some pages have above their first label.
pub(crate) static DAY_OR_MODEL: LazyLock<Regex> =
    pattern!(r"(?i)\A\s*(?:Today|Yesterday|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|ChatGPT(?: \d\S*)?)\s*\z");
