//! The furniture and the markup of each page and exporter.

use std::sync::LazyLock;

use super::markup::Effect::{
    self, Attachment, Count, CountIfRepeated, Drop, QuotedThinking, Replace, StepThinking, Thinking,
};
use super::markup::Place::{self, AboveText, Anywhere, End, Start};
use super::markup::{Rule, Rules};
use crate::NoticeKind::{HiddenContext, NotExported, OtherBranches, ServiceMessages, ToolMessages, Widgets};
use crate::Role::{Assistant, User};

fn prompt(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(Some(User), place, pattern, effect)
}

fn reply(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(Some(Assistant), place, pattern, effect)
}

fn both(place: Place, pattern: &str, effect: Effect) -> Rule {
    Rule::lines(None, place, pattern, effect)
}

/// `Thought for 5s`, in each language. `{}` is the duration.
const CAPTIONS: &[&str] = &[
    "(?:Thought|Reasoned|Worked) for {}",
    "Thought for a (?:second|few seconds|couple of seconds)",
    "(?:Raisonnement terminé|Pensé|Réfléchi) pendant ?{}",
    "Nachgedacht für {}",
    "Nagedacht gedurende {}",
    "Myślał przez {}",
    "思考時間[:：] ?{}",
    "{} 동안 생각함",
    "已(?:深度)?思考(?: ?{}|（用时 ?{}）)",
];
const DURATION: &str = r"(?:[0-9]+ ?(?i:[hms]|min|sec|se[ck][ou]nd(?:s|es?|en?)?|minute[sn]?|[秒分초분]) ?){1,3}";

fn caption(place: Place) -> Rule {
    reply(place, &format!("(?:> )?(?:{})", CAPTIONS.join("|").replace("{}", DURATION)), Drop)
}

/// A local date and time, in any order.
const DATE: &str =
    r"[0-9]{1,4}[./-] ?[0-9]{1,2}[./-] ?[0-9]{1,4}\.?,? (?:\S{2} ?)?[0-9]{1,2}[:.][0-9:.]{2,5}(?:\s?[AaPp][Mm])?";

/// The lines of a quote, after its first.
const QUOTE: &str = r"((?:\n>.*)*)";

fn folded_thinking() -> Rule {
    let summary = r"<details>\s*<summary>(?:Thought|Thinking|Reasoning)[^<\n]*</summary>";
    Rule::block(Assistant, Start, summary, "</details>", Thinking)
}

pub(crate) static CHATGPT: Rules = LazyLock::new(|| {
    let kinds = "Zip Archive|Document|Fichier|File|PDF|Spreadsheet|Presentation|Python";
    vec![
        reply(AboveText, "ChatGPT", Drop),
        reply(Start, "Memory updated|Updated saved memory|記憶已更新|记忆已更新", Count(ServiceMessages)),
        caption(Anywhere),
        prompt(Start, &format!(r"(\S.{{0,200}}\.[[:alnum:]]{{1,5}}) *\n(?:{kinds})"), Attachment),
        prompt(End, "[1-9] ?/ ?[2-9]", Count(OtherBranches)),
        reply(End, r"Sources|4o(?:[- ]mini)?|o[134](?:-mini|-preview|-pro)?(?:-high)?", Drop),
        both(Anywhere, r"ChatGPT can make mistakes\. (?:Check important|Consider checking).*(?:\s*\?\s*\z)?", Drop),
        both(
            End,
            r"No file chosen.*|Ask anything|ChatGPT (?:peut faire des erreurs|kann Fehler machen|puede cometer).*",
            Drop,
        ),
    ]
});

pub(crate) static GEMINI: Rules = LazyLock::new(|| {
    vec![
        prompt(End, "Show thinking", Drop),
        reply(AboveText, "Show thinking", Drop),
        both(Anywhere, r"Gemini (?:is AI and )?can make mistakes.{0,80}", Drop),
    ]
});

const CLAUDE_FOOTER: &str = r"Claude (?:is AI and )?can make mistakes\. Please double-check .{0,20}";

pub(crate) static CLAUDE: Rules = LazyLock::new(|| {
    // The page has each status line twice.
    let status = r"(?:Created|Read|Edited|Viewed|Ran|Searched|Fetched|Used) .{1,100}";
    vec![
        prompt(End, r"[0-9]{1,2}:[0-9]{2}(?:\s?[AaPp][Mm])?", Drop),
        caption(Start),
        reply(Anywhere, &format!(r"{status}\n\n?{status}"), CountIfRepeated(ToolMessages)),
        reply(Anywhere, r"Claude['’]s response was interrupted\.?", Count(ServiceMessages)),
        both(Anywhere, CLAUDE_FOOTER, Drop),
    ]
});

pub(crate) static COPILOT: Rules = LazyLock::new(|| {
    vec![reply(Anywhere, "Edit in a page", Drop), reply(End, "Today|Yesterday|Message Copilot", Drop)]
});

/// The last lines of pages without labels, by site.
pub(crate) const FOOTERS: &[(&str, &str)] = &[
    ("claude", CLAUDE_FOOTER),
    ("deepseek", "AI-generated, for reference only"),
    ("grok", r"How can Grok help\?"),
    ("perplexity", r"Ask a follow-up\W*|Answer from Perplexity: \S+"),
];

/// For a text that has one of the [`FOOTERS`].
pub(crate) static UNLABELLED_PAGE: Rules = LazyLock::new(|| {
    let footers = FOOTERS.iter().map(|(_, footer)| reply(Anywhere, &format!(r"(?:---\s*\n)?(?:{footer})"), Drop));
    let buttons =
        reply(End, r"DeepThink(?: \(R1\))?|Search|Retry|Choose style|Citations:|Prepared using .{1,40}", Drop);
    footers.chain([buttons, caption(Start), reply(Anywhere, "[0-9]+ web pages", Drop)]).collect()
});

pub(crate) static MARKDOWN: Rules = LazyLock::new(|| {
    let tool_calls =
        Rule::block(Assistant, Anywhere, r#"<details type="tool_calls""#, "</details>", Count(ToolMessages));
    vec![folded_thinking(), tool_calls]
});

/// ChatGPT Exporter, Claude Exporter and Gemini Exporter.
pub(crate) static EXPORTER: Rules = LazyLock::new(|| {
    let fence =
        |title, effect| Rule::block(Assistant, Anywhere, &format!("````plaintext *\n{title}"), "\n````", effect);
    let search = r"\*\*[a-z_]*(?:search|fetch)\*\*\s+\*Request\*\s+````[a-z]*\n[^`]*````\s+\*Response\*\s+````";
    vec![
        both(Start, &format!("(?:> )?{DATE}"), Drop),
        caption(Anywhere),
        // The page's own hidden labels.
        prompt(AboveText, "You said", Drop),
        reply(Start, r"Gemini said *\n-{3,}|#+ Gemini said", Drop),
        prompt(Anywhere, "> File: (.+)", Attachment),
        prompt(Anywhere, r"\[Attachment: (.+)\]", Attachment),
        Rule::block(Assistant, Anywhere, search, "\n````", Count(ToolMessages)),
        reply(Start, &format!(r"> (?:Thinking:|\*\*Thinking steps\*\*) *{QUOTE}"), QuotedThinking),
        fence(r"Thought process\b:? *", Thinking),
        fence("(?:Web Fetch|Web Search|Tool):", Count(ToolMessages)),
        reply(Anywhere, "<FollowUp .*/>", Count(Widgets)),
        reply(Anywhere, "</?Sequence>|<Step>|</Step>", Drop),
        reply(Anywhere, r#"<Step title="([^"\n]+)">"#, Replace("**$1**")),
        both(Anywhere, r"(?:---\s*\n)?Powered by \[?[A-Za-z]+ Exporter.*\s*\z", Drop),
    ]
});

pub(crate) static SAVEAI: Rules = LazyLock::new(|| {
    vec![
        both(Start, "message time: .*", Drop),
        prompt(Anywhere, r"\[(?:text|image|application|audio|video)/[[:alnum:].+-]+\] (.+)", Attachment),
        reply(Anywhere, r"Use code with caution\.", Drop),
    ]
});

pub(crate) static PIONXZH: Rules = LazyLock::new(|| {
    vec![
        both(Start, "<time datetime=.*</time>", Drop),
        folded_thinking(),
        both(Anywhere, r"\[Unsupported Content(?:: .*)?\]", Count(NotExported)),
    ]
});

/// Obsidian's folded callouts.
pub(crate) static CALLOUTS: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, &format!(r"> \[![A-Za-z]+\]- .*(?i:think|thought|reason).*{QUOTE}"), QuotedThinking),
        reply(Anywhere, &format!(r"> \[!ABSTRACT\]- .*{QUOTE}"), Count(ToolMessages)),
    ]
});

pub(crate) static SPECSTORY: Rules = LazyLock::new(|| {
    let element = |role, names, kind| {
        Rule::block(role, Anywhere, &format!("<(?:{names})[ >]"), &format!("</(?:{names})>"), Count(kind))
    };
    let message = r"(?:\s*<command-message>[^<]*</command-message>\s*?)?";
    let arguments = r"(?:\s*<command-args>((?s:.*?))(?:</command-args>|\z))?";
    vec![
        Rule::block(
            Assistant,
            Anywhere,
            "<think><details><summary>.*?</summary>",
            r"</details>\s*</think>",
            StepThinking,
        ),
        Rule::block(Assistant, Anywhere, r"<details>\s*<summary>Tool use", "</details>", Count(ToolMessages)),
        element(Assistant, "tool-use", ToolMessages),
        element(User, "local-command-stdout|local-command-stderr|bash-stdout|bash-stderr", ToolMessages),
        element(User, "local-command-caveat|system-reminder|ide_opened_file|ide_selection", HiddenContext),
        prompt(
            Anywhere,
            &format!(r"{message}\s*<command-name>([^<]*)</command-name>{message}{arguments}"),
            Replace("$1 $2"),
        ),
        prompt(Start, "Caveat: The messages below were generated by the user.*", Count(HiddenContext)),
        prompt(Start, r"\[Request interrupted by user.*\]", Count(ServiceMessages)),
    ]
});

/// Claude Code folds a run of tool calls into one line, which has no mark of its own.
pub(crate) static TERMINAL: Rules = LazyLock::new(|| {
    let calls = r"(?:Searched for|Read|Listed|Ran|Recalled|Wrote) [0-9]+ .*\(ctrl\+o to expand\)";
    vec![both(Anywhere, calls, Count(ToolMessages))]
});

pub(crate) static PERPLEXITY: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, "<div [^>\n]*>⁂</div>", Drop),
        reply(Anywhere, r"\[\^[0-9_]+\]: https?://\S+", Count(HiddenContext)),
    ]
});

pub(crate) static REVIVALSTACK: Rules = LazyLock::new(|| vec![reply(Anywhere, r"___\s*\n###### \[top\]\(.*\)", Drop)]);

pub(crate) static AIDER: Rules = LazyLock::new(|| {
    let tag = "thinking-content-[0-9a-f]+";
    let heading = |word| format!(r"(?:-{{3,}}\s*)?► \*\*{word}\*\*");
    vec![
        // The program's own lines end in two spaces, which a quote in an answer does not.
        reply(Anywhere, r">.*  (?:\n>.*)*|> (?:Tokens: |Applied edit to |Commit [0-9a-f]{7} ).*", Count(ToolMessages)),
        Rule::block(Assistant, Anywhere, &format!("<{tag}>"), &format!("</{tag}>"), Thinking),
        Rule::block(Assistant, Anywhere, &heading("THINKING"), &heading("ANSWER"), Thinking),
        // A file's name stands above the fence of its edits, or inside it.
        Rule::block(
            Assistant,
            Anywhere,
            r"(?:\S+\n)?```.*\n(?:\S+\n)?<{7} SEARCH",
            r">{7} REPLACE\s*```+",
            Count(ToolMessages),
        ),
    ]
});
