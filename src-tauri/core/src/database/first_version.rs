//! Version 1, which has a row for each branch and no link between them.

use std::collections::HashMap;

use rusqlite::Connection;

use super::{head, time};
use crate::model::{Node, Part, Speaker, Tree, record};

/// The rows of each conversation, with that of the branch on screen first. A row with a `leaf` belongs to the nearest
/// row without one that has its site and id, or without an id its site, title and address.
pub(crate) fn groups(database: &Connection) -> rusqlite::Result<Vec<Vec<i64>>> {
    let mut all = database.prepare(
        "SELECT id, leaf IS NOT NULL, json_array(site, coalesce(source_id, json_array(title, url)))
         FROM conversations ORDER BY leaf IS NOT NULL, id",
    )?;
    let mut groups: Vec<Vec<i64>> = Vec::new();
    let mut groups_named: HashMap<String, Vec<usize>> = HashMap::new();
    for row in all.query_map([], |row| row.try_into())? {
        let (id, has_leaf, name): (i64, bool, String) = row?;
        let namesakes = groups_named.entry(name).or_default();
        match namesakes.iter().copied().filter(|_| has_leaf).min_by_key(|group| groups[*group][0].abs_diff(id)) {
            Some(group) => groups[group].push(id),
            None => {
                namesakes.push(groups.len());
                groups.push(vec![id]);
            }
        }
    }
    Ok(groups)
}

/// The tree of one of the [`groups`], with each message as a single text. What its branches share is there once.
pub(crate) fn load(database: &Connection, rows: &[i64]) -> rusqlite::Result<Tree> {
    let mut tree = Tree::default();
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    let mut oldest_first = rows.to_vec();
    oldest_first.sort_unstable();
    for id in oldest_first {
        let mut last: Option<usize> = None;
        for mut node in messages(database, id)? {
            node.parent = last;
            node.stands_apart = node.continues(last.map(|last| tree.nodes[last].speaker));
            let siblings = children.entry(last).or_default();
            let is_same =
                |known: &usize| (tree.nodes[*known].speaker, &tree.nodes[*known].parts) == (node.speaker, &node.parts);
            last = siblings.iter().copied().find(is_same);
            if last.is_none() {
                last = Some(tree.nodes.len());
                siblings.push(tree.nodes.len());
                tree.nodes.push(node);
            }
        }
        let mut find = database.prepare_cached("SELECT * FROM conversations WHERE id = ?")?;
        let (head, leaf) = find.query_row([id], |row| Ok((head(row)?, row.get::<_, Option<String>>("leaf")?)))?;
        if let Some(end) = last {
            tree.nodes[end].id = leaf.filter(|leaf| !leaf.is_empty() && !leaf.starts_with(record::DERIVED));
        }
        if id == rows[0] {
            (tree.head, tree.current) = (head, last.unwrap_or(0));
        }
    }
    Ok(tree)
}

fn messages(database: &Connection, conversation: i64) -> rusqlite::Result<Vec<Node>> {
    let mut select = database.prepare_cached("SELECT * FROM messages WHERE conversation_id = ? ORDER BY position")?;
    let nodes = select.query_map([conversation], |row| {
        let speaker = if row.get_ref("role")?.as_str()? == "user" { Speaker::User } else { Speaker::Assistant };
        let (parts, created_at) = (vec![Part::Text(row.get("content")?)], time(row, "created_at")?);
        Ok(Node { parts, created_at, model: row.get("model")?, ..Node::new(speaker, None) })
    })?;
    nodes.collect()
}
