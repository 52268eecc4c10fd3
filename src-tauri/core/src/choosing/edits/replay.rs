//! Makes one change.

use std::collections::HashSet;

use super::{Edited, Mark};
use crate::model::{Change, MessageKey, Node, Part, Speaker, Tree};
use crate::{NoticeKind, Redaction, markdown};

/// Sets or takes off a star or a tag. Tags that differ only in letter case are one.
pub(super) fn label(tree: &mut Tree, change: &Change) {
    match change {
        Change::Star { starred } => tree.is_starred = *starred,
        Change::Tag { name, tagged } => {
            tree.tags.retain(|tag| tag.to_lowercase() != name.to_lowercase());
            tree.tags.extend(tagged.then(|| name.clone()));
        }
        _ => {}
    }
}

fn other(speaker: Speaker) -> Speaker {
    if speaker == Speaker::User { Speaker::Assistant } else { Speaker::User }
}

/// The text before a line, and from it on.
fn split_at_line(text: &str, line: usize) -> (&str, &str) {
    text.split_at(text.split_inclusive('\n').take(line).map(str::len).sum())
}

fn text_part(text: &str) -> Option<Part> {
    (!markdown::is_blank(text)).then(|| Part::Text(markdown::trim(text).to_owned()))
}

impl Edited {
    /// `None`, with nothing changed, if it does not fit.
    pub fn apply(&mut self, change: &Change) -> Option<()> {
        match change {
            Change::Describe { title, site, url } => {
                let head = &mut self.tree.head;
                [head.title, head.site, head.url] = [title, site, url].map(|text| text.trim().to_owned());
            }
            Change::Tick { messages, ticked } => {
                self.find_all(messages).into_iter().for_each(|node| self.marks[node].is_unticked = !ticked);
            }
            Change::Private { messages, private } => {
                for node in self.find_all(messages) {
                    (self.tree.nodes[node].is_private, self.marks[node].is_private_itself) = (*private, *private);
                }
            }
            Change::PrivateWithCall { messages, private } => {
                for node in self.find_all(messages) {
                    self.tree.nodes[node].is_private = *private || self.marks[node].is_private_itself;
                }
            }
            Change::SwitchRoles { messages } => {
                for node in self.find_all(messages) {
                    self.set_speaker(node, other(self.tree.nodes[node].speaker));
                }
            }
            Change::Join { message } => self.join(self.find(message)?)?,
            Change::Cut { message, part, line } => self.cut(self.find(message)?, *part, *line)?,
            Change::PutBack { message, part, line, text } => self.put_back(self.find(message)?, *part, *line, text)?,
            Change::RestorePreamble => self.restore_preamble()?,
            Change::RedactSecrets | Change::RedactPhrase { .. } => {
                let mut redaction = Redaction::default();
                redaction.add(change);
                redaction.apply(&mut self.tree);
                self.redaction.add(change);
            }
            Change::Star { .. } | Change::Tag { .. } => label(&mut self.tree, change),
            Change::Bookmark { .. } => {}
        }
        Some(())
    }

    fn find_all(&self, keys: &[MessageKey]) -> Vec<usize> {
        let keys: HashSet<_> = keys.iter().collect();
        (0..self.marks.len()).filter(|node| self.marks[*node].keys.iter().any(|key| keys.contains(key))).collect()
    }

    fn children(&self, parent: usize) -> Vec<usize> {
        (parent + 1..self.marks.len()).filter(|node| self.tree.nodes[*node].parent == Some(parent)).collect()
    }

    /// Two replies in a row would be shown as one, so a new reply stands apart from those around it.
    fn set_speaker(&mut self, node: usize, speaker: Speaker) {
        if self.tree.nodes[node].speaker == speaker {
            return;
        }
        if speaker == Speaker::Assistant {
            for child in self.children(node) {
                let child = &mut self.tree.nodes[child];
                child.stands_apart = child.speaker == Speaker::Assistant;
            }
        }
        let node = &mut self.tree.nodes[node];
        (node.speaker, node.model, node.stands_apart) = (speaker, None, speaker == Speaker::Assistant);
    }

    /// Makes the later pieces of a message that was cut alternate between the two roles. Other messages keep theirs.
    fn alternate_after(&mut self, mut node: usize) {
        while let [next] = self.children(node)[..]
            && self.marks[next].origin == self.marks[node].origin
        {
            self.set_speaker(next, other(self.tree.nodes[node].speaker));
            node = next;
        }
    }

    fn cut(&mut self, node: usize, part: usize, line: usize) -> Option<()> {
        let parts = &self.tree.nodes[node].parts;
        let (before, after) = match parts.get(part)? {
            Part::Text(text) => <[_; 2]>::from(split_at_line(text, line)).map(text_part).into(),
            whole => (None, Some(whole.clone())),
        };
        let before: Vec<_> = parts[..part].iter().cloned().chain(before).collect();
        let after: Vec<_> = after.into_iter().chain(parts[part + 1..].iter().cloned()).collect();
        if before.is_empty() || after.is_empty() {
            return None;
        }
        if self.tree.all_notices().has(NoticeKind::NoLabels) {
            // Such a text was taken for one answer. Now that it has turns, it starts with a prompt.
            self.set_speaker(node, Speaker::User);
            self.forget_notice(NoticeKind::NoLabels);
        }
        let mut key = self.marks[node].keys[0].next();
        while self.find(&key).is_some() {
            key = key.next();
        }
        let first = &mut self.tree.nodes[node];
        first.parts = before;
        let notices = std::mem::take(&mut first.notices);
        let second =
            Node { parts: after, notices, is_private: first.is_private, ..Node::new(first.speaker, Some(node)) };
        self.insert(second, Mark { keys: vec![key], ..self.marks[node].clone() });
        self.alternate_after(node);
        Some(())
    }

    /// Puts a node between its parent and all that followed that.
    fn insert(&mut self, node: Node, mark: Mark) {
        let (parent, at) = (node.parent, node.parent.map_or(0, |parent| parent + 1));
        let moved = |index: Option<usize>| match index {
            _ if index == parent => at,
            Some(index) if index < at => index,
            _ => index.map_or(0, |index| index + 1),
        };
        let tree = &mut self.tree;
        for later in tree.nodes[at..].iter_mut().filter(|later| later.parent.is_some() || parent.is_none()) {
            later.parent = Some(moved(later.parent));
        }
        tree.current = moved(Some(tree.current));
        tree.nodes.insert(at, node);
        self.marks.insert(at, mark);
    }

    /// Other branches would get the words too, so a message at a fork cannot be joined.
    fn join(&mut self, node: usize) -> Option<()> {
        let parent = self.tree.nodes[node].parent?;
        let speaker = self.tree.nodes[parent].speaker;
        if speaker == Speaker::System || self.children(parent) != [node] {
            return None;
        }
        self.set_speaker(node, speaker);
        let mark = self.marks.remove(node);
        self.marks[parent].is_unticked |= mark.is_unticked;
        self.marks[parent].is_private_itself |= mark.is_private_itself;
        let moved = |index: usize| if index == node { parent } else { index - usize::from(index > node) };
        let tree = &mut self.tree;
        let joined = tree.nodes.remove(node);
        tree.nodes[parent].is_private |= joined.is_private;
        tree.nodes[parent].parts.extend(joined.parts);
        tree.nodes[parent].notices.merge(&joined.notices);
        tree.nodes.iter_mut().for_each(|node| node.parent = node.parent.map(moved));
        tree.current = moved(tree.current);
        self.alternate_after(parent);
        Some(())
    }

    fn put_back(&mut self, node: usize, part: usize, line: usize, text: &str) -> Option<()> {
        let added = text_part(text)?;
        let parts = &mut self.tree.nodes[node].parts;
        match parts.get_mut(part) {
            Some(Part::Text(own)) if line > 0 => {
                let (before, after) = split_at_line(own, line);
                let pieces = [before, text, after].map(markdown::trim).into_iter().filter(|piece| !piece.is_empty());
                *own = pieces.collect::<Vec<_>>().join("\n\n");
            }
            _ => parts.insert((part + usize::from(line > 0)).min(parts.len()), added),
        }
        Some(())
    }

    fn restore_preamble(&mut self) -> Option<()> {
        let parts = vec![text_part(self.tree.preamble.as_deref()?)?];
        let speaker = self.tree.nodes.first()?.speaker;
        self.tree.preamble = None;
        self.forget_notice(NoticeKind::Preamble);
        let mark = Mark { keys: vec![MessageKey::of(["preamble"])], ..Mark::default() };
        self.insert(Node { parts, ..Node::new(other(speaker), None) }, mark);
        Some(())
    }

    fn forget_notice(&mut self, kind: NoticeKind) {
        let tree = &mut self.tree;
        tree.notices.remove(kind);
        tree.nodes.iter_mut().for_each(|node| node.notices.remove(kind));
    }
}
