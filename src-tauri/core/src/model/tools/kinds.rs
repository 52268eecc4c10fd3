//! The one table of what each agent's and service's tools do.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::arguments::{self, Arguments};

/// What a tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    /// Runs a command or a program.
    Command,
    /// Reads a file.
    Read,
    /// Writes a whole file.
    Write,
    /// Changes or deletes a file.
    Edit,
    /// Searches or lists files.
    Search,
    /// Searches or fetches the web.
    Web,
    /// Keeps a plan or a list of things to do.
    Plan,
    /// Starts or talks to another agent.
    Agent,
    /// Anything else.
    Other,
}

impl ToolKind {
    /// The kind as outputs spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Read => "read",
            Self::Write => "write",
            Self::Edit => "edit",
            Self::Search => "search",
            Self::Web => "web",
            Self::Plan => "plan",
            Self::Agent => "agent",
            Self::Other => "other",
        }
    }
}

/// Only a name's letters and digits count, in any case, so `read_file` also stands for `ReadFile` and `Read file`.
const NAMES: [(ToolKind, &str); 8] = [
    (
        ToolKind::Command,
        "bash bash_tool bash_output bash_code_execution shell local_shell shell_command powershell terminal command
         exec exec_command container.exec execute execute_bash execute_cmd execute_command execute_code run ran
         run_command run_commands run_shell_command run_terminal_cmd run_terminal_command run_in_terminal
         get_terminal_output write_stdin read_bash write_bash stop_bash kill_shell kill_bash command_status
         send_command_input user_accepted_the_command checked_command_status process python code_interpreter
         code_execution repl run_ipython execute_ipython_cell",
    ),
    (
        ToolKind::Read,
        "read read_file read_files read_file_v2 read_many_files read_text_file read_multiple_files read_media_file view
         viewed view_file view_file_outline view_code_item view_image open_file notebook_read fs_read",
    ),
    (ToolKind::Write, "write write_file write_to_file create create_file create_new_file new_file_created save_file"),
    (
        ToolKind::Edit,
        "edit edited update edit_file edit_file_v2 edit_existing_file edited_existing_file multi_edit notebook_edit
         edit_notebook replace str_replace str_replace_file search_replace search_and_replace single_find_and_replace
         replace_in_file replace_string replace_string_in_file multi_replace_string multi_replace_string_in_file
         replace_file_content multi_replace_file_content insert_content insert_edit insert_edit_into_file apply_patch
         apply_diff applied_diff patch code_action text_edit_group notebook_edit_group delete delete_file file_deleted",
    ),
    (
        ToolKind::Search,
        "grep rg glob find ls list explored grep_search glob_file_search file_glob_search file_search find_files
         find_path find_by_name find_text_in_files search_files search_file_content search_codebase codebase_search
         semantic_search ripgrep_raw_search list_dir list_dir_v2 list_directory list_files list_files_top_level
         list_files_recursive list_code_definition_names read_folder search_text finder myfiles_browser",
    ),
    (
        ToolKind::Web,
        "web web.run web_search web_search_call web_results web_fetch web_extract search_web google_search
         google_web_search x_search fetch fetch_url fetch_url_content fetch_webpage fetch_web_content read_url_content
         read_web_page open_url open_page browse browse_page browser browser_action browser_action_launch
         browser_navigate tool_open",
    ),
    (
        ToolKind::Plan,
        "todo todo_write todo_read write_todos update_todo update_todos update_todo_list manage_todo_list set_todo_list
         todo_list update_plan create_plan enter_plan_mode exit_plan_mode task_create task_update task_list task_get
         task_tracker task_boundary",
    ),
    (
        ToolKind::Agent,
        "agent task task_v2 new_task task_output subagent run_subagent use_subagents spawn_agent wait_agent close_agent
         resume_agent read_agent send_input delegate delegate_task delegate_to_agent invoke_agent invoke_subagent
         browser_subagent sessions_spawn codebase_investigator oracle",
    ),
];

/// These read, write or edit, as their argument `command` says.
const EDITORS: &str =
    "str_replace_editor str_replace_based_edit_tool text_editor text_editor_code_execution file_editor editor fs_write";

/// What some agents put before the names of their own tools. Other prefixes name a server whose tools could do anything.
const PREFIXES: [&str; 7] =
    ["copilot_", "developer__", "functions.", "default_api:", "default_api.", "mcp__filesystem__", "Filesystem:"];

/// The opening of a patch inside JSON. Older versions of Codex apply one through the shell.
pub(super) const PATCH_IN_JSON: &str = r"*** Begin Patch\n";

fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

pub(super) fn of(name: &str, input: &str) -> ToolKind {
    /// An editor has no kind of its own.
    static KINDS: LazyLock<HashMap<String, Option<ToolKind>>> = LazyLock::new(|| {
        let rows = NAMES.iter().map(|(kind, names)| (Some(*kind), *names)).chain([(None, EDITORS)]);
        rows.flat_map(|(kind, names)| names.split_whitespace().map(move |name| (key(name), kind))).collect()
    });
    let name = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    match KINDS.get(&key(name)) {
        Some(Some(ToolKind::Command)) if input.contains(PATCH_IN_JSON) => ToolKind::Edit,
        Some(Some(kind)) => *kind,
        Some(None) => match Arguments::of(input).text(arguments::COMMAND).as_deref() {
            Some("view") => ToolKind::Read,
            Some("create" | "write") => ToolKind::Write,
            _ => ToolKind::Edit,
        },
        // DeepSeek's and Grok's searches of the web have these names, and Claude Code's search of files is `Search`.
        None => match name {
            "SEARCH" | "TOOL_SEARCH" | "search" => ToolKind::Web,
            "Search" => ToolKind::Search,
            _ => ToolKind::Other,
        },
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_name_stands_twice() {
        let mut seen = HashSet::new();
        for name in NAMES.iter().map(|(_, names)| *names).chain([EDITORS]).flat_map(str::split_whitespace) {
            assert!(seen.insert(key(name)), "{name}");
        }
    }
}
