//! Copies that share no message, such as the parts of a log, or exports from before and after an automatic deletion.

use std::collections::HashMap;

use crate::model::{Node, Part, Tree};

/// The two in the order of their times. `None` if they have none, if their times overlap, or if they are versions of
/// one start.
pub(super) fn joined(newer: &Tree, older: &Tree) -> Option<Tree> {
    // A service dates a chat from its very start. Two copies with that date and nothing in common had their first
    // prompt edited.
    let began = |tree: &Tree| tree.head.created_at.map(|time| time.timestamp_millis());
    let are_versions = !newer.head.url.is_empty() && began(newer) == began(older);
    if are_versions { None } else { inserted(newer, older).or_else(|| inserted(older, newer)) }
}

/// `guest` in a gap of the branch that `host` has on screen, or before or after it.
fn inserted(host: &Tree, guest: &Tree) -> Option<Tree> {
    let times = |tree: &Tree, path: &[usize]| path.iter().map(|index| tree.nodes[*index].millis()).collect::<Vec<_>>();
    let path = host.path(host.current);
    let (host_times, guest_times) = (times(host, &path), times(guest, &guest.path(guest.current)));
    let (first, last) = (guest_times.iter().flatten().min()?, guest_times.iter().flatten().max()?);
    host_times.iter().flatten().next()?;
    let place = host_times.iter().position(|time| time.is_some_and(|time| time > *first)).unwrap_or(path.len());
    if host_times[place..].iter().flatten().any(|time| time < last) || host_times.iter().flatten().min() == Some(first)
    {
        return None;
    }

    let mut tree = Tree { nodes: host.nodes.clone(), current: host.current, ..Tree::default() };
    let (offset, before) = (host.nodes.len(), place.checked_sub(1).map(|place| path[place]));
    let moved = |node: &Node| Node { parent: node.parent.map(|parent| parent + offset).or(before), ..node.clone() };
    tree.nodes.extend(guest.nodes.iter().map(moved));
    let guest_ends = guest.ends().into_iter().map(|end| end + offset);
    let ends: Vec<_> = match path.get(place) {
        Some(after) => {
            tree.nodes[*after].parent = Some(guest.current + offset);
            guest_ends.chain(host.ends()).collect()
        }
        None => {
            tree.current = guest.current + offset;
            host.ends().into_iter().chain(guest_ends).collect()
        }
    };
    tree.keep_branches(&ends);
    Some(tree)
}

/// Where a log was cut between a call and its result, the result stood alone. It goes to its call.
pub(super) fn pair_tool_results(tree: &mut Tree) {
    let mut calls: HashMap<String, (usize, usize)> = HashMap::new();
    for index in tree.path(tree.current) {
        for part in std::mem::take(&mut tree.nodes[index].parts) {
            if let Part::Tool(later) = &part
                && !later.id.is_empty()
            {
                let known = calls.get(&later.id).and_then(|(node, part)| tree.nodes[*node].parts.get_mut(*part));
                match known {
                    Some(Part::Tool(call))
                        if later.input.is_none() && (call.output.is_none() || call.output == later.output) =>
                    {
                        (call.output, call.is_error) = (later.output.clone(), later.is_error);
                        continue;
                    }
                    _ => drop(calls.insert(later.id.clone(), (index, tree.nodes[index].parts.len()))),
                }
            }
            tree.nodes[index].parts.push(part);
        }
    }
}
