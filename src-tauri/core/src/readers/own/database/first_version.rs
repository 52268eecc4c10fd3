//! Version 1, which has a row for each branch and no link between them.

use std::collections::HashMap;

use rusqlite::Connection;

use super::{head, time};
use crate::model::Tree;
use crate::{Branch, Message, Role};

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

/// The tree of one of the [`groups`]. `None` if it has no messages.
pub(crate) fn load(database: &Connection, rows: &[i64]) -> rusqlite::Result<Option<Tree>> {
    let mut oldest_first = rows.to_vec();
    oldest_first.sort_unstable();
    let view = |id: &i64| {
        let mut find = database.prepare_cached("SELECT * FROM conversations WHERE id = ?")?;
        let (head, leaf) = find.query_row([id], |row| Ok((head(row)?, row.get::<_, Option<String>>("leaf")?)))?;
        let mut view = Tree { head, ..Tree::default() }.without_messages();
        view.branch =
            Some(Branch { number: 0, count: rows.len(), on_screen: *id == rows[0], leaf: leaf.unwrap_or_default() });
        let mut messages =
            database.prepare_cached("SELECT * FROM messages WHERE conversation_id = ? ORDER BY position")?;
        let messages = messages.query_map([id], |row| {
            let role = if row.get_ref("role")?.as_str()? == "user" { Role::User } else { Role::Assistant };
            Ok(Message {
                role,
                content: row.get("content")?,
                created_at: time(row, "created_at")?,
                model: row.get("model")?,
            })
        })?;
        view.messages = messages.collect::<Result<_, _>>()?;
        Ok(view)
    };
    let mut failure = None;
    let tree =
        Tree::of_branches(oldest_first.iter().map_while(|id| view(id).map_err(|error| failure = Some(error)).ok()));
    failure.map_or(Ok(tree), Err)
}
