//! Of the lines that could be a dialect's labels, keeps those that take turns as speakers do.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::dialects::{self, Dialect, Kind};
use super::label::Frame;
use super::marks::Mark;
use super::{lines, vocabulary};
use crate::Role;

pub(super) type Turns<'m, 'a> = Vec<(Role, &'m Mark<'a>)>;

/// VS Code and some scripts label prompts with the user's own name, which then opens the text and takes turns with
/// the assistant. Tells whether that is a guess.
pub(super) fn add_named_user<'m, 'a>(turns: &mut Turns<'m, 'a>, marks: &'m [Mark<'a>], top: usize) -> bool {
    let Some(&(_, reply)) = turns.first() else { return false };
    let opener = marks.iter().find(|mark| mark.start == top && mark.label.style == reply.label.style);
    let Some(opener) = opener.filter(|opener| !vocabulary::is_known(&opener.key)) else { return false };
    let prompts: Vec<_> =
        marks.iter().filter(|mark| mark.key == opener.key && mark.label.style == opener.label.style).collect();
    let is_vscode = !opener.key.contains(' ') && turns.iter().any(|(_, mark)| mark.key == "github copilot");
    let has_users = turns.iter().any(|(role, _)| *role == Role::User);
    let takes_turns = !has_users && prompts.last().is_some_and(|last| last.start > reply.start);
    if dialects::SYSTEM_NAMES.contains(&&*opener.key) || !(is_vscode || takes_turns) {
        return false;
    }
    turns.retain(|(role, _)| *role == Role::Assistant);
    turns.extend(prompts.into_iter().map(|mark| (Role::User, mark)));
    turns.sort_by_key(|(_, mark)| mark.start);
    !is_vscode
}

/// An answer that compares models has their names as headings. So where a dialect is open to many names, a role keeps
/// one. Another counts only where the role would otherwise miss its turn, as after a change of model.
pub(super) fn keep_main_names(turns: &mut Turns<'_, '_>, dialect: &Dialect) {
    let [users, assistants] = [Role::User, Role::Assistant].map(|role| main_names(turns, dialect, role));
    let is_main = |(_, mark): &(Role, &Mark<'_>)| users.contains(&&*mark.key) || assistants.contains(&&*mark.key);
    let mut kept = Turns::new();
    for stretch in turns.split_inclusive(is_main) {
        let main = stretch.last().copied().filter(is_main);
        // The last prompt awaits a reply as if another followed.
        let next = main.map_or(Role::User, |(role, _)| role);
        let is_repeated = kept.last().is_some_and(|(role, _)| *role == next);
        kept.extend(stretch.iter().find(|(role, _)| is_repeated && *role != next).copied().into_iter().chain(main));
    }
    *turns = kept;
}

/// The role's usual names if one occurs, else the one that most often follows the other role, else the first.
fn main_names<'m>(turns: &Turns<'m, '_>, dialect: &Dialect, role: Role) -> Vec<&'m str> {
    let listed = if role == Role::User { dialect.users } else { dialect.assistants };
    let usual = if dialect.is_generic() { &listed[..1] } else { listed };
    if turns.iter().any(|(_, mark)| usual.contains(&&*mark.key)) {
        return usual.to_vec();
    }
    let openers = || turns.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0 == role).map(|run| &*run[0].1.key);
    let mut counts = HashMap::<_, usize>::new();
    openers().for_each(|name| *counts.entry(name).or_default() += 1);
    openers().min_by_key(|name| Reverse(counts[name])).into_iter().collect()
}

/// An answer may have a heading `User`, or quote with `You said:`. No reply follows such a line, and it differs from
/// the labels that are certain.
pub(super) fn drop_false_prompts(turns: &mut Turns<'_, '_>, dialect: &Dialect, text: &str) {
    let is_certain = |at: usize| turns[at..].iter().take(2).any(|(role, _)| *role == Role::Assistant);
    let certain = || (0..turns.len()).filter(|at| is_certain(*at)).map(|at| turns[at].1);
    let is_ruled = |mark: &Mark<'_>| lines::before_rule(&text[..mark.start]).is_some();
    let has_own_text = |mark: &Mark<'_>| dialect.kind == Kind::PageWithPreviews && !mark.is_bare_or_preview(text);
    let are_ruled = certain().count() > 2 && certain().skip(1).all(is_ruled);
    let are_bare = certain().next().is_some() && !certain().any(has_own_text);
    let spellings: HashSet<_> = certain().map(|mark| (&*mark.key, mark.label.name)).collect();
    let names: HashSet<_> = spellings.iter().map(|(key, _)| *key).collect();
    let is_odd = |mark: &Mark<'_>| {
        let is_respelt = names.contains(&*mark.key) && !spellings.contains(&(&*mark.key, mark.label.name));
        (are_ruled && !is_ruled(mark))
            || (are_bare && has_own_text(mark))
            || (is_respelt && matches!(mark.label.style.frame, Frame::Heading(_)))
    };
    let is_kept = |at: &usize| *at == 0 || is_certain(*at) || !is_odd(turns[*at].1);
    *turns = (0..turns.len()).filter(is_kept).map(|at| turns[at]).collect();
}
