//! The names of roles.

use super::Draft;
use crate::{NoticeKind, Role};

/// What each name of a role stands for, in any letter case: a speaker, or something to leave out.
const ROLES: [(Result<Role, NoticeKind>, &[&str]); 4] = [
    (Ok(Role::User), &["user", "human", "prompter"]),
    (Ok(Role::Assistant), &["assistant", "gpt", "chatgpt", "model", "ai", "bot", "bard", "bing"]),
    (Err(NoticeKind::SystemMessages), &["system", "developer"]),
    (
        Err(NoticeKind::ToolMessages),
        &[
            "tool",
            "tool_call",
            "tool_response",
            "function",
            "function_call",
            "function_response",
            "observation",
            "ipython",
        ],
    ),
];

impl Draft {
    /// The speaker that a role's name stands for. A message of any other role is counted.
    pub fn speaker(&mut self, name: &str) -> Option<Role> {
        match ROLES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name.trim()))) {
            Some((Ok(role), _)) => return Some(*role),
            Some((Err(kind), _)) => self.note(*kind),
            None => self.notices.add_named(NoticeKind::UnknownRole, name),
        }
        None
    }
}
