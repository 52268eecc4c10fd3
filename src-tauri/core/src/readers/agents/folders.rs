//! Where the agents that Chatsift reads keep their chats.

use std::ffi::OsString;
use std::fs;
use std::io::Read as _;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::input::json;

#[derive(Clone, Copy, Debug, PartialEq)]
enum System {
    Linux,
    MacOs,
    Windows,
}

use System::{Linux, MacOs, Windows};

struct Place {
    systems: &'static [System],
    /// Each starts with a variable, and the first whose variable is set counts. `HOME` is the home on every system.
    roots: &'static [&'static str],
    /// Folders or files under the root. A `*` in a name stands for any text.
    chats: &'static [&'static str],
}

const fn on(systems: &'static [System], roots: &'static [&'static str], chats: &'static [&'static str]) -> Place {
    Place { systems, roots, chats }
}

const ALL: &[System] = &[Linux, MacOs, Windows];

/// These name only what holds chats, since the agents keep their keys and caches close by.
const AGENTS: &[Place] = &[
    on(ALL, &["CLAUDE_CONFIG_DIR", "HOME/.claude"], &["projects"]),
    on(ALL, &["XDG_CONFIG_HOME/claude", "HOME/.config/claude"], &["projects"]),
    on(ALL, &["CODEX_HOME", "HOME/.codex"], &["sessions", "archived_sessions"]),
    on(ALL, &["GEMINI_CLI_HOME/.gemini", "HOME/.gemini"], &["tmp/*/chats"]),
    on(&[MacOs], &["HOME/.cache/.gemini"], &["tmp/*/chats"]),
    on(ALL, &["HOME/.gemini"], &["antigravity*/brain/*/.system_generated/logs"]),
    on(ALL, &["QWEN_RUNTIME_DIR", "QWEN_HOME", "HOME/.qwen"], &["projects/*/chats", "projects/*/subagents"]),
    on(ALL, &["COPILOT_HOME", "HOME/.copilot"], &["session-state/*/events.jsonl", "session-state/*.jsonl"]),
    on(ALL, &["CURSOR_DATA_DIR", "HOME/.cursor"], &["projects/*/agent-transcripts"]),
    on(ALL, &["CONTINUE_GLOBAL_DIR", "HOME/.continue"], &["sessions"]),
    on(ALL, &["CLINE_DATA_DIR", "CLINE_DIR/data", "HOME/.cline/data"], &["tasks"]),
    on(
        ALL,
        &["CLINE_SESSION_DATA_DIR", "CLINE_DATA_DIR/sessions", "CLINE_DIR/data/sessions", "HOME/.cline/data/sessions"],
        &[""],
    ),
    on(ALL, &["PI_CODING_AGENT_SESSION_DIR", "PI_CODING_AGENT_DIR/sessions", "HOME/.pi/agent/sessions"], &[""]),
    on(ALL, &["XDG_DATA_HOME/opencode", "HOME/.local/share/opencode"], &["opencode*.db", "storage/session"]),
    on(ALL, &["OPENCODE_DB"], &[""]),
    on(ALL, &["XDG_DATA_HOME/kilo", "HOME/.local/share/kilo"], &["kilo*.db", "storage/session"]),
    on(&[Linux, MacOs], &["GOOSE_PATH_ROOT/data", "XDG_DATA_HOME/goose", "HOME/.local/share/goose"], &["sessions"]),
    on(&[Windows], &["GOOSE_PATH_ROOT/data", "APPDATA/Block/goose/data"], &["sessions"]),
    on(&[Linux], &["XDG_DATA_HOME/zed", "HOME/.local/share/zed"], &["threads/threads.db", "conversations"]),
    on(&[Linux], &["HOME/.var/app/dev.zed.Zed/data/zed"], &["threads/threads.db", "conversations"]),
    on(&[Linux], &["XDG_CONFIG_HOME/zed", "HOME/.config/zed"], &["conversations"]),
    on(&[MacOs], &["HOME"], &["Library/Application Support/Zed/threads/threads.db", ".config/zed/conversations"]),
    on(&[Windows], &["LOCALAPPDATA/Zed"], &["threads/threads.db", "conversations"]),
    on(ALL, &["OPENCLAW_STATE_DIR", "HOME/.openclaw"], &["agents/*/sessions"]),
    on(ALL, &["HERMES_HOME", "HOME/.hermes"], &["state.db", "profiles/*/state.db"]),
    on(ALL, &["KIMI_SHARE_DIR", "HOME/.kimi"], &["sessions"]),
    on(ALL, &["KIMI_CODE_HOME", "HOME/.kimi-code"], &["sessions"]),
    on(ALL, &["XDG_DATA_HOME/amp", "HOME/.local/share/amp"], &["threads"]),
    on(
        ALL,
        &["OPENHANDS_CONVERSATIONS_DIR", "OPENHANDS_PERSISTENCE_DIR/conversations", "HOME/.openhands/conversations"],
        &["*/events"],
    ),
    on(ALL, &["HOME/.openhands"], &["sessions/*/events"]),
    on(&[Linux], &["XDG_DATA_HOME", "HOME/.local/share"], &["amazon-q/data.sqlite3", "kiro-cli/data.sqlite3"]),
    on(&[MacOs], &["HOME/Library/Application Support"], &["amazon-q/data.sqlite3", "kiro-cli/data.sqlite3"]),
    on(ALL, &["HOME"], &[".kiro/sessions/cli", ".factory/sessions", ".iflow/projects"]),
    on(ALL, &["DSH_HOME", "HOME/.dsh"], &["sessions"]),
];

const EDITORS: &[&str] =
    &["Code", "Code - Insiders", "Code - OSS", "VSCodium*", "Cursor", "Windsurf*", "Antigravity*", "Kiro", "Trae"];

/// The folders of VS Code and its forks: on this machine's desktop, moved by a variable, and as a remote's server.
const EDITOR_FOLDERS: &[Place] = &[
    on(&[Linux], &["VSCODE_APPDATA", "XDG_CONFIG_HOME", "HOME/.config"], EDITORS),
    on(&[MacOs], &["VSCODE_APPDATA", "HOME/Library/Application Support"], EDITORS),
    on(&[Windows], &["VSCODE_APPDATA", "APPDATA"], EDITORS),
    on(ALL, &["VSCODE_PORTABLE"], &["user-data"]),
    on(ALL, &["HOME"], &[".vscode-server*/data", ".cursor-server/data"]),
];

/// The editor's own chats, and those of its extensions.
const IN_EACH_EDITOR: &[&str] = &[
    "User/workspaceStorage/*/chatSessions",
    "User/globalStorage/emptyWindowChatSessions",
    "User/profiles/*/globalStorage/emptyWindowChatSessions",
    "User/globalStorage/saoudrizwan.claude-dev/tasks",
    "User/globalStorage/rooveterinaryinc.roo-*/tasks",
    "User/globalStorage/kilocode.kilo-code/tasks",
];
/// Every fork has this file, but only Cursor's holds chats.
const CURSOR_DATABASE: (&str, &str) = ("Cursor", "User/globalStorage/state.vscdb");

/// Crush keeps a database in each project, and lists the projects here.
const CRUSH_LISTS: &[Place] = &[
    on(&[Linux, MacOs], &["CRUSH_GLOBAL_DATA", "XDG_DATA_HOME/crush", "HOME/.local/share/crush"], &["projects.json"]),
    on(&[Windows], &["CRUSH_GLOBAL_DATA", "XDG_DATA_HOME/crush", "LOCALAPPDATA/crush"], &["projects.json"]),
];

/// The folders and files on this machine that hold coding agents' chats. New projects add to them.
pub(crate) fn usual_folders() -> Vec<PathBuf> {
    let system = match std::env::consts::OS {
        "macos" => MacOs,
        "windows" => Windows,
        _ => Linux,
    };
    folders_on(system, &|name| {
        if name == "HOME" { std::env::home_dir().map(Into::into) } else { std::env::var_os(name) }
    })
}

fn folders_on(system: System, variable: &dyn Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let root = |root: &&str| {
        let (name, below) = root.split_once('/').unwrap_or((root, ""));
        Some(existing(Path::new(&variable(name).filter(|value| !value.is_empty())?), below))
    };
    let find = |places: &[Place]| -> Vec<PathBuf> {
        let places = places.iter().filter(|place| place.systems.contains(&system));
        places.flat_map(|place| under(&place.roots.iter().find_map(root).unwrap_or_default(), place.chats)).collect()
    };
    let mut found = find(AGENTS);
    let mut editors = find(EDITOR_FOLDERS);
    found.extend(under(&editors, IN_EACH_EDITOR));
    editors.retain(|editor| editor.ends_with(CURSOR_DATABASE.0));
    found.extend(under(&editors, &[CURSOR_DATABASE.1]));
    found.extend(under(
        &find(CRUSH_LISTS).iter().flat_map(|list| crush_folders(list)).collect::<Vec<_>>(),
        &["crush.db"],
    ));
    found.retain(|path| !is_plain_text(path));
    found.sort();
    found.dedup();
    found
}

/// Agents keep databases and JSON. Other text under such a file's name would be read as a pasted reply, as is any text
/// that is named as an input. A file that is damaged or cannot be opened stays, so that reading it gives an error.
fn is_plain_text(path: &Path) -> bool {
    const TELLING_BYTES: u64 = 4096;
    let mut start = Vec::new();
    if !path.is_file()
        || fs::File::open(path).and_then(|file| file.take(TELLING_BYTES).read_to_end(&mut start)).is_err()
    {
        return false;
    }
    let has_json_line = start.split(|byte| *byte == b'\n').any(|line| json::opening(line).is_some());
    !has_json_line && !start.contains(&0)
}

fn under(roots: &[PathBuf], patterns: &[&str]) -> Vec<PathBuf> {
    roots.iter().flat_map(|root| patterns.iter().flat_map(|pattern| existing(root, pattern))).collect()
}

/// What exists under `root` and fits `pattern`.
fn existing(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let root = glob::Pattern::escape(&root.to_string_lossy());
    glob::glob(format!("{root}/{pattern}").trim_end_matches('/')).into_iter().flatten().flatten().collect()
}

/// From `{"projects": [{"path": "/shop", "data_dir": "/shop/.crush"}]}`.
fn crush_folders(list: &Path) -> Vec<PathBuf> {
    let list: Value = fs::read(list).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let folder = |project: &Value| Some(Path::new(project["path"].as_str()?).join(project["data_dir"].as_str()?));
    list["projects"].as_array().into_iter().flatten().filter_map(folder).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that exactly the `chats` are found among them and the `others`. Variables name folders of the home.
    fn assert_finds(system: System, variables: &[(&str, &str)], chats: &[&str], others: &[&str]) {
        let home = tempfile::tempdir().unwrap();
        chats.iter().chain(others).for_each(|path| fs::create_dir_all(home.path().join(path)).unwrap());
        let variable = |name: &str| {
            let (_, folder) = variables.iter().chain(&[("HOME", "")]).find(|(known, _)| *known == name)?;
            Some(home.path().join(folder).into())
        };
        let mut expected: Vec<_> = chats.iter().map(|path| home.path().join(path)).collect();
        expected.sort();
        assert_eq!(folders_on(system, &variable), expected);
    }

    const LINUX: &[&str] = &[
        ".config/Code - Insiders/User/workspaceStorage/1a/chatSessions",
        ".config/Cursor/User/globalStorage/state.vscdb",
        ".local/share/zed/threads/threads.db",
    ];
    const MAC_OS: &[&str] = &[
        "Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev/tasks",
        "Library/Application Support/Zed/threads/threads.db",
    ];
    const WINDOWS: &[&str] = &[
        "Roaming/VSCodium/User/globalStorage/rooveterinaryinc.roo-cline/tasks",
        "Roaming/Block/goose/data/sessions",
        "Local/Zed/threads/threads.db",
    ];

    #[test]
    fn each_system_has_its_own_folders() {
        let variables = [("APPDATA", "Roaming"), ("LOCALAPPDATA", "Local")];
        let everywhere = [LINUX, MAC_OS, WINDOWS].concat();
        for (system, chats) in [(Linux, LINUX), (MacOs, MAC_OS), (Windows, WINDOWS)] {
            assert_finds(system, &variables, chats, &everywhere);
        }
    }

    #[test]
    fn keys_and_caches_are_not_among_them() {
        let chats = [".codex/archived_sessions", ".gemini/tmp/shop/chats", ".local/share/opencode/opencode.db"];
        let others = [
            ".codex/auth.json",
            ".gemini/tmp/bin",
            ".local/share/opencode/opencode.db-wal",
            ".config/Code/User/globalStorage/state.vscdb",
        ];
        assert_finds(Linux, &[], &chats, &others);
    }

    #[test]
    fn a_variable_moves_a_folder() {
        let variables = [("CLAUDE_CONFIG_DIR", "work"), ("XDG_DATA_HOME", "data"), ("PI_CODING_AGENT_DIR", "pi")];
        let chats = ["work/projects", "data/goose/sessions", "pi/sessions"];
        assert_finds(MacOs, &variables, &chats, &[".claude/projects", ".local/share/goose/sessions"]);
    }

    #[test]
    fn plain_text_under_the_name_of_a_database_or_a_log_is_not_among_them() {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str, content: &str| {
            let path = home.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, content).unwrap();
            path
        };
        write(".hermes/state.db", "not a database");
        write(".copilot/session-state/a/events.jsonl", "not a log");
        let log = write(".copilot/session-state/b/events.jsonl", "{\"type\": \"session.start\"}\n");
        let database = write(".hermes/profiles/work/state.db", "SQLite format 3\0");
        assert_eq!(folders_on(Linux, &|name| (name == "HOME").then(|| home.path().into())), [log, database]);
    }

    #[test]
    fn crush_lists_its_projects() {
        let home = tempfile::tempdir().unwrap();
        let (shop, database) = (home.path().join("shop"), home.path().join("shop/.crush/crush.db"));
        fs::create_dir_all(&database).unwrap();
        let list =
            serde_json::json!({"projects": [{"path": shop, "data_dir": ".crush"}, {"path": "gone", "data_dir": "x"}]});
        fs::write(home.path().join("projects.json"), list.to_string()).unwrap();
        let variable = |name: &str| (name == "CRUSH_GLOBAL_DATA").then(|| home.path().into());
        assert_eq!(folders_on(Linux, &variable), [database]);
    }
}
