//! The command that takes up an agent's session again.

use super::Head;

/// For each site: what stands before the session's id.
const COMMANDS: [(&str, &str); 8] = [
    ("claude-code", "claude --resume"),
    ("codex", "codex resume"),
    ("gemini-cli", "gemini --resume"),
    ("qwen-code", "qwen --resume"),
    ("copilot-cli", "copilot --resume"),
    ("opencode", "opencode --session"),
    ("goose", "goose session --resume --session-id"),
    ("pi-agent", "pi --session"),
];

/// `None` if the agent has no such command. It starts in the session's folder, since most agents look only there.
pub fn resume_command(head: &Head) -> Option<String> {
    if head.parent.is_some() {
        return None;
    }
    let (_, command) = COMMANDS.iter().find(|(site, _)| *site == head.site)?;
    let id = head.id.as_deref().filter(|id| id.starts_with(char::is_alphanumeric))?;
    let folder = if std::path::Path::new(&head.project).is_absolute() {
        format!("cd {} && ", shell_word(&head.project))
    } else {
        String::new()
    };
    Some(format!("{folder}{command} {}", shell_word(id)))
}

/// A text as one word of a command that a person will paste. A terminal would obey control characters, so they go.
pub fn shell_word(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

#[cfg(test)]
#[test]
fn a_folder_and_an_id_stay_words() {
    let project = std::env::temp_dir().join("my $shop").display().to_string();
    let mut head = Head { site: "codex".into(), id: Some("a; b".into()), project: project.clone(), ..Head::default() };
    assert_eq!(
        shlex::split(&resume_command(&head).unwrap()).unwrap(),
        ["cd", &project, "&&", "codex", "resume", "a; b"]
    );
    head.id = Some("--yes".into());
    assert_eq!(resume_command(&head), None);
}
