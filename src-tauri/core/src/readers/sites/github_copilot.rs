//! GitHub Copilot.

use std::sync::LazyLock;

use super::Site;
use super::text::{Dialect, Kind, prompt, reply};
use crate::NoticeKind::ServiceMessages;
use crate::Role;
use crate::readers::kit::markup::Effect::{Count, Furniture, Replace, ToolCall};
use crate::readers::kit::markup::Place::{AboveText, Anywhere, Start};
use crate::readers::kit::markup::Rule;
use crate::readers::kit::markup::Rules;

pub(super) const SITE: Site = Site { dialect: Some(&TEXT), ..Site::new("github-copilot", &["github.com/copilot"]) };

/// What VS Code's Copy All gives.
static TEXT: Dialect =
    Dialect::new(Kind::Account, "github-copilot", &[(&[], &["github copilot", "workspace"])], &RULES);

/// Such as `@agent Continue: "Continue to iterate?"`.
pub(super) const SENT_BY_BUTTON: &str = r#"@agent [A-Za-z]+: ".*""#;

static RULES: Rules = LazyLock::new(|| {
    let on_file = r"(?<name>Read|Created|Checked|Edited|Viewed image|Reviewed) (?<body>\[\]\([a-z-]+:.*)";
    let search =
        r"(?<name>Searched) (?<body>(?:for|codebase|text|\S+ for) .*, (?:[0-9]+|no) (?:results?|match(?:es)?))";
    vec![
        reply(Anywhere, on_file, ToolCall),
        // In Japanese, the file comes first.
        reply(Anywhere, r"(?<body>\[\]\([a-z-]+:\S*\) .{0,30}?)(?<name>読み取り|作成)(?:されました)?", ToolCall),
        reply(Anywhere, r"変更を行いました。|ToDo (?:項目が [0-9]+ 件..されました|リストを更新しました)", Furniture),
        reply(Anywhere, search, ToolCall),
        reply(Anywhere, r"(?<name>Fetched) (?<body>https?://\S+|[0-9]+ resources)", ToolCall),
        reply(Anywhere, r"(?:Ran )?(?<name>.{1,100}?) *\nCompleted with input: (?<body>\{(?:\n .*)*\n?\})", ToolCall),
        reply(Anywhere, r"(?<name>Read changed files) (?<body>in .*)", ToolCall),
        reply(Anywhere, "(?<name>Ran terminal command): (?<body>.*)", ToolCall),
        reply(Anywhere, "(?<name>Checked background terminal output)", ToolCall),
        reply(Anywhere, r#"Using "(?<name>[A-Z][\w -]+)""#, ToolCall),
        reply(Anywhere, r"(?<name>Replacing) (?<body>[0-9]+ lines? with [0-9]+ lines? in .*)", ToolCall),
        reply(Anywhere, r"(?<name>Generating patch) (?<body>\([0-9]+ lines?\) in .*)", ToolCall),
        reply(Anywhere, r"(?:Starting|Completed):? (?:\*.+\* )?\([0-9]+/[0-9]+\)(?: \*.+\*)?", Furniture),
        reply(Anywhere, r"Made changes\.|Created [0-9]+ todos|Updated todo list", Furniture),
        // It may land inside the fence of the edit.
        reply(Anywhere, r"`{3,}[[:word:]-]*\n\n+Made changes\.\n+`{3,}", Furniture),
        reply(Anywhere, r"(`{3,}[[:word:]-]*)\n\n+Made changes\.\n", Replace("$1")),
        reply(Start, r"Copilot failed to get ready\. .*", Count(ServiceMessages)),
        // A question with buttons, and what the one that was clicked sends.
        reply(Anywhere, r".{1,80}\n\[object Object\]", Count(ServiceMessages)),
        prompt(Start, SENT_BY_BUTTON, Count(ServiceMessages)),
        // The next sentence follows these without a space.
        Rule::block(
            Role::Assistant,
            Anywhere,
            r"Summarized conversation history|Compacted conversation|Optimizing tool selection\.\.\.",
            "",
            Count(ServiceMessages),
        ),
        // Asked who it is, the model opens its reply with its name.
        reply(AboveText, "GitHub Copilot", Furniture),
    ]
});
