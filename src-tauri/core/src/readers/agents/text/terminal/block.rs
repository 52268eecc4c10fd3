//! The blocks of a screen.

use regex::Regex;
use serde_json::json;

use crate::readers::kit::{Arguments, Draft, Stamp, lines, wrappers};
use crate::{NoticeKind, Role};

pub(super) struct Block {
    /// The sign that opens the block. The banner, which stands before the first sign, gets a space.
    pub mark: char,
    /// Without the mark, the indentation under it, and the spaces that fill each line.
    pub body: String,
}

pub(super) fn all_in(screen: &str, mark: &Regex) -> Vec<Block> {
    let starts: Vec<_> = mark.find_iter(screen).map(|mark| mark.start()).collect();
    let banner = &screen[..starts.first().copied().unwrap_or(screen.len())];
    let mut blocks = Vec::new();
    if !banner.is_empty() {
        blocks.push(Block { mark: ' ', body: banner.to_owned() });
    }
    blocks.extend(lines::cut(screen, &starts).map(Block::new));
    blocks
}

impl Block {
    fn new(text: &str) -> Self {
        let mut chars = text.trim_start_matches(' ').chars();
        let indent = &text[..text.len() - chars.as_str().len()];
        let mark = chars.next().unwrap_or(' ');
        let text = chars.as_str().trim_start_matches([' ', '\u{a0}']);
        // A terminal that wraps a long prompt itself does not indent it.
        let all_have =
            |margin: &&str| text.lines().skip(1).all(|line| line.starts_with(margin) || line.trim().is_empty());
        let full_margin = format!("{indent}  ");
        let margin = [full_margin.as_str(), "  "].into_iter().find(all_have).unwrap_or("");
        let lines = text.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
        let body: String = lines.flat_map(|line| [line.trim_end(), "\n"]).collect();
        // A copy may have a result on its call's line.
        Self { mark, body: body.replacen(")  ⎿", ")\n⎿", 1) }
    }

    pub fn below_first_line(&self) -> &str {
        self.body.split_once('\n').map_or("", |(_, below)| below)
    }

    /// For a block that opens with the top of a box: its lines down to the bottom, without the sides.
    pub fn inside_box(&self) -> String {
        let without_sides = |line: &str| {
            let line = line.trim();
            let line = line.strip_prefix('│').unwrap_or(line);
            let line = line.strip_suffix('│').unwrap_or(line).trim_end();
            format!("{}\n", line.strip_prefix(' ').unwrap_or(line))
        };
        self.below_first_line().lines().take_while(|line| !line.starts_with('╰')).map(without_sides).collect()
    }

    /// Its own lines, and the result that follows them after a corner such as `⎿`.
    pub fn split_at_corner(&self, corner: &str) -> (&str, Option<String>) {
        let own_lines = self.body.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with(corner));
        let (own, result) = self.body.split_at(own_lines.map(str::len).sum());
        let Some((_, result)) = result.split_once(corner) else { return (own, None) };
        // Further lines stand under the first.
        let margin =
            " ".repeat(corner.chars().count() + result.chars().take_while(|c| matches!(c, ' ' | '\u{a0}')).count());
        let lines = result.trim().lines().map(|line| line.strip_prefix(&margin).unwrap_or(line));
        (own, Some(lines.collect::<Vec<_>>().join("\n")))
    }
}

pub(super) fn write_text(role: Role, text: &str, draft: &mut Draft) {
    draft.turn(role, Stamp::default());
    let text = if role == Role::User { wrappers::strip(text, &mut draft.notices) } else { text };
    draft.text(text);
}

/// `input` is what the screen shows of the arguments.
pub(super) fn write_call(name: &str, input: &str, output: Option<&str>, draft: &mut Draft) {
    const SHELLS: [&str; 4] = ["Bash", "Ran", "Shell", "shell"];
    let input = input.trim();
    draft.turn(Role::Assistant, Stamp::default());
    let arguments =
        || if SHELLS.contains(&name) { Arguments::value(&json!({ "command": input })) } else { Arguments::text(input) };
    draft.tool_step(name, arguments, output);
}

/// Counts the lines of a banner, an input box or a status bar.
pub(super) fn count_furniture(text: &str, draft: &mut Draft) {
    draft.notices.add(NoticeKind::Furniture, text.lines().filter(|line| line.contains(char::is_alphanumeric)).count());
}
