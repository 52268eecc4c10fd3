//! The Markdown that browser extensions and editors export. Each has a section of this file.

use std::sync::LazyLock;

use regex::Regex;

use super::text::{ANY_SITE, Dialect, Kind, Labels, both, caption, prompt, reply};
use crate::NoticeKind::{HiddenContext, NotExported, ServiceMessages, ToolMessages, Widgets};
use crate::Role::{Assistant, User};
use crate::pattern::pattern;
use crate::readers::kit::markup::Effect::{
    Attachment, Count, Furniture, QuotedThinking, Replace, Thinking, ToolCall, ToolResult,
};
use crate::readers::kit::markup::Place::{AboveText, Anywhere, Foot, Start};
use crate::readers::kit::markup::{Rule, Rules};

pub(super) static DIALECTS: &[&Dialect] = &[
    &PROMPT_AND_RESPONSE,
    &EXPORTER,
    &SAVE_MY_CHATBOT,
    &SAVEAI,
    &OBSIDIAN_EXPORTER,
    &PIONXZH,
    &CURSOR,
    &GEMINI_CLI,
    &super::specstory::TEXT,
    &super::claude::TEXT_OF_2025,
];

/// The lines of a quote, after its first.
const QUOTE: &str = r"((?:\n>.*)*)";

fn folded_thinking() -> Rule {
    let summary = r"<details>\s*<summary>(?:Thought|Thinking|Reasoning)[^<\n]*</summary>";
    Rule::block(Assistant, Start, summary, "</details>", Thinking)
}

/// Claude Code stores a command in tags, which the programs that export its logs leave as they are.
pub(super) fn slash_command() -> Rule {
    let message = r"(?:\s*<command-message>[^<]*</command-message>\s*?)?";
    let arguments = r"(?:\s*<command-args>((?s:.*?))(?:</command-args>|\z))?";
    prompt(
        Anywhere,
        &format!(r"{message}\s*<command-name>([^<]*)</command-name>{message}{arguments}"),
        Replace("$1 $2"),
    )
}

// Any Markdown, such as Open WebUI's

pub(crate) static MARKDOWN_RULES: Rules = LazyLock::new(markdown_rules);

fn markdown_rules() -> Vec<Rule> {
    let call = r#"<details type="tool_calls"(?:[^>]*? name="(?<name>[^"]*)")?|<details>\s*<summary>[^<a-zA-Z]*Tools? (?i:calls?|used|executed)[^<]*</summary>"#;
    // CodeCompanion lists the files and tools that it sends with a prompt.
    let context = prompt(Start, r"> Context:(?:\n>(?: - <[a-z]+>.*)?)+", Count(HiddenContext));
    vec![folded_thinking(), Rule::block(Assistant, Anywhere, call, "</details>", ToolCall), context, slash_command()]
}

// ChatGPT Exporter, Claude Exporter and Gemini Exporter

const EXPORTER_LABELS: &[Labels] = &[(&["prompt"], &["response"]), (&["user"], &["assistant", ANY_SITE])];

static EXPORTER: Dialect = Dialect {
    signature: Some(&EXPORTER_SIGNATURE),
    heading: Some(2),
    ..Dialect::new(Kind::Exporter, "", EXPORTER_LABELS, &EXPORTER_RULES)
};

/// Their first pair of labels is known without the header too.
static PROMPT_AND_RESPONSE: Dialect =
    Dialect { heading: Some(2), ..Dialect::new(Kind::Exporter, "", EXPORTER_LABELS.split_at(1).0, &EXPORTER_RULES) };

static EXPORTER_SIGNATURE: LazyLock<Regex> =
    pattern!(r"(?im)^(?:\*\*(?:Created|Updated|Exported|Exported with|Link):\*\*|Powered by \[?[A-Za-z]+ Exporter)");

/// Their footer names the site.
pub(crate) static CREDIT: LazyLock<Regex> = pattern!(r"\APowered by \[?(.+?) Exporter");

pub(crate) static EXPORTER_RULES: Rules = LazyLock::new(|| {
    let local_time =
        r"[0-9]{1,4}[./-] ?[0-9]{1,2}[./-] ?[0-9]{1,4}\.?,? (?:\S{2} ?)?[0-9]{1,2}[:.][0-9:.]{2,5}(?:\s?[AaPp][Mm])?";
    let fence =
        |title, effect| Rule::block(Assistant, Anywhere, &format!("````plaintext *\n{title}"), "\n````", effect);
    let search =
        r"\*\*(?<name>[a-z_]*(?:search|fetch))\*\*\s+\*Request\*\s+````[a-z]*\n[^`]*````\s+\*Response\*\s+````.*";
    vec![
        both(Start, &format!("(?:> )?{local_time}"), Furniture),
        caption(Anywhere),
        // The page's own hidden labels.
        prompt(AboveText, "You said", Furniture),
        reply(Start, r"Gemini said *\n-{3,}|#+ Gemini said", Furniture),
        prompt(Anywhere, "> File: (.+)", Attachment),
        prompt(Anywhere, r"\[Attachment: (.+)\]", Attachment),
        Rule::block(Assistant, Anywhere, search, "\n````", ToolResult),
        reply(Start, &format!(r"> (?:Thinking:|\*\*Thinking steps\*\*) *{QUOTE}"), QuotedThinking),
        fence(r"Thought process\b:? *", Thinking),
        fence("(?<name>Web Fetch|Web Search|Tool): *", ToolResult),
        reply(Anywhere, "<FollowUp .*/>", Count(Widgets)),
        reply(Anywhere, "</?Sequence>|<Step>|</Step>", Furniture),
        reply(Anywhere, r#"<Step title="([^"\n]+)">"#, Replace("**$1**")),
        both(Foot, r"(?:---\s*\n)?Powered by \[?[A-Za-z]+ Exporter.*\s*\z", Furniture),
    ]
});

// Save my Chatbot

/// It labels a prompt that is only an upload `Message`.
static SAVE_MY_CHATBOT: Dialect = Dialect {
    signature: Some(&SAVE_MY_CHATBOT_SIGNATURE),
    ..Dialect::new(Kind::Exporter, "", &[(&["user", "message"], &["ai answer", ANY_SITE])], &SAVE_MY_CHATBOT_RULES)
};

static SAVE_MY_CHATBOT_SIGNATURE: LazyLock<Regex> =
    pattern!(r"(?im)^(?:🚀 )?Exported (?:on|with) .*Save ?My ?(?:Chatbot|Phind)");

static SAVE_MY_CHATBOT_RULES: Rules =
    LazyLock::new(|| markdown_rules().into_iter().chain(super::claude::status_rules()).collect());

// SaveAI

static SAVEAI: Dialect = Dialect::new(Kind::Exporter, "", &[(&["you asked"], &["* response"])], &SAVEAI_RULES);

pub(crate) static SAVEAI_RULES: Rules = LazyLock::new(|| {
    vec![
        both(Start, "message time: .*", Furniture),
        prompt(Anywhere, r"\[(?:text|image|application|audio|video)/[[:alnum:].+-]+\] (.+)", Attachment),
        reply(Anywhere, r"Use code with caution\.", Furniture),
    ]
});

// Obsidian AI Exporter. People choose its labels.

static OBSIDIAN_EXPORTER: Dialect =
    Dialect { signature: Some(&OBSIDIAN_SIGNATURE), ..Dialect::new(Kind::Exporter, "", &[], &OBSIDIAN_RULES) };

static OBSIDIAN_SIGNATURE: LazyLock<Regex> = pattern!(r"(?m)^message_count:");

static OBSIDIAN_RULES: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, &format!(r"> \[![A-Za-z]+\]- .*(?i:think|thought|reason).*{QUOTE}"), QuotedThinking),
        reply(Anywhere, &format!(r"> \[!ABSTRACT\]- .*{QUOTE}"), Count(ToolMessages)),
    ]
});

// pionxzh's ChatGPT Exporter

static PIONXZH: Dialect = Dialect {
    heading: Some(4),
    has_footnotes: true,
    ..Dialect::new(Kind::Steps, "chatgpt", &[(&["you"], &["chatgpt"])], &PIONXZH_RULES)
};

static PIONXZH_RULES: Rules = LazyLock::new(|| {
    vec![
        both(Start, "<time datetime=.*</time>", Furniture),
        folded_thinking(),
        both(Anywhere, r"\\?\[Unsupported Content(?:: .*)?\\?\]", Count(NotExported)),
    ]
});

// Cursor

static CURSOR: Dialect = Dialect {
    signature: Some(&CURSOR_SIGNATURE),
    ..Dialect::new(Kind::Steps, "cursor", &[(&["user"], &["cursor"])], &CURSOR_RULES)
};

static CURSOR_SIGNATURE: LazyLock<Regex> = pattern!(r"(?im)^_Exported on .* from Cursor");

static CURSOR_RULES: Rules = LazyLock::new(|| {
    let steps = reply(Anywhere, r"<no message>|\[[0-9]+ tools? called\]", Count(ToolMessages));
    markdown_rules().into_iter().chain([steps]).collect()
});

// Gemini CLI's `/chat share`

static GEMINI_CLI: Dialect = Dialect {
    signature: Some(&GEMINI_CLI_SIGNATURE),
    heading: Some(2),
    ..Dialect::new(Kind::Steps, "gemini-cli", &[(&["user"], &["model"])], &GEMINI_CLI_RULES)
};

static GEMINI_CLI_SIGNATURE: LazyLock<Regex> = pattern!(r"\A\s*(?:🧑.💻 ## USER|## USER 🧑.💻)\n");

static GEMINI_CLI_RULES: Rules = LazyLock::new(|| {
    let call = r#"(?:\*\*Tool Command\*\*:\n)?```json\n\{\s*"name": "(?<name>[^"]*)",\s*"args": "#;
    let result = r#"\*\*Tool Response\*\*:\n```json\n\{\s*(?:"id": ".*",\s*)?"name": "(?<name>[^"]*)",\s*"response": "#;
    let end = r"\n\}\n```";
    vec![
        prompt(
            Start,
            r"(?:<session_context>\s*)?This is the Gemini CLI\. We are setting up the context(?s:.*)",
            Count(HiddenContext),
        ),
        reply(Start, r"Got it\. Thanks for the (?:additional )?context!", Count(ServiceMessages)),
        Rule::block(
            User,
            Anywhere,
            "--- Content from referenced files ---",
            "--- End of content ---",
            Count(HiddenContext),
        ),
        prompt(Start, r"System: Please continue\.\s*\z", Count(HiddenContext)),
        prompt(Start, r"I ran the following shell command:\n```sh\n((?s:.*?))\n```", Replace("!$1")),
        Rule::block(User, Anywhere, r"This produced the following result:\n```\n", r"\n```\s*\z", ToolResult),
        // A call's caption follows the text before it without a line break.
        reply(Anywhere, r"(.+)\*\*Tool Command\*\*:", Replace("$1")),
        Rule::block(Assistant, Anywhere, call, end, ToolCall),
        Rule::block(User, Anywhere, result, end, ToolResult),
    ]
});

// Perplexity's Export as Markdown

pub(crate) static PERPLEXITY_RULES: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, "<div [^>\n]*>⁂</div>", Furniture),
        reply(Anywhere, r"\[\^[0-9_]+\]: (?:https?://\S+|\S+\.\w{2,5})", Count(HiddenContext)),
    ]
});

// revivalstack's AI Chat Exporter

pub(crate) static REVIVALSTACK_RULES: Rules =
    LazyLock::new(|| vec![reply(Anywhere, r"___\s*\n###### \[top\]\(.*\)", Furniture)]);
