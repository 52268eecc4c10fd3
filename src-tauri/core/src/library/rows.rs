//! Writes a chat's rows. Only those that differ are touched, so a long log that grows costs its new end.

use rusqlite::types::ValueRef;
use rusqlite::{params, params_from_iter};

use super::flat::Rows;
use super::search::{self, Sections};
use super::writer::Purpose;
use super::{Entry, Glance, Layout, Store};
use crate::database::StoredTraining;
use crate::locks::lock;
use crate::model::record::time;
use crate::model::{Node, Tools, Tree};
use crate::{Error, Picture, Redaction, database};

const NODE_COLUMNS: &str = "parent, source_id, role, created_at, model, input_tokens, output_tokens, cache_read_tokens,
    cache_write_tokens, separate, parts";

impl Store<'_> {
    pub(super) fn layout_of(&self, row: i64) -> Result<Layout, Error> {
        let mut find =
            self.database.prepare_cached("SELECT has_branch_rows, shows_tools FROM trees WHERE conversation_id = ?")?;
        let (has_branch_rows, shows_tools): (bool, bool) = find.query_row([row], |row| row.try_into())?;
        Ok(Layout { has_branch_rows, tools: Tools::shown_if(shows_tools), ..self.state.layout() })
    }

    /// Stores a chat that has its id, under a row or a new one, which it returns.
    pub(super) fn write_chat(&mut self, known: Option<i64>, mut entry: Entry) -> Result<i64, Error> {
        let row = self.write_conversations(known, &mut entry)?;
        self.write_tree(row, entry).map(|()| row)
    }

    /// Fills every table but those of version 1.
    pub(super) fn write_tree(&mut self, row: i64, entry: Entry) -> Result<(), Error> {
        let Entry { tree, layout, parts, notices, digest, glance, sections, .. } = entry;
        let (current, shows_tools) = (tree.current as i64, layout.tools == Tools::Shown);
        let Tree { head, preamble, .. } = &tree;
        self.execute("DELETE FROM trees WHERE conversation_id = ?", [row])?;
        self.execute(
            "INSERT INTO trees VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
            params![
                row,
                tree.id(),
                head.parent,
                head.project,
                current,
                layout.has_branch_rows,
                shows_tools,
                digest,
                notices,
                preamble,
                StoredTraining::of(&tree).map(|training| serde_json::json!(training).to_string())
            ],
        )?;
        self.write_nodes(row, &tree, &parts)?;
        let glance = if tree.changes.is_empty() { glance } else { None };
        self.write_glance_and_index(row, &tree.with_changes_made(), glance, sections)
    }

    /// `tree` has its owner's changes made. A library in memory only marks the chat, and indexes it later.
    pub(super) fn write_glance_and_index(
        &mut self,
        row: i64,
        tree: &Tree,
        glance: Option<Glance>,
        sections: Option<Sections>,
    ) -> Result<(), Error> {
        self.write_glance(row, &Glance { id: tree.id(), ..glance.unwrap_or_else(|| Glance::of(tree)) })?;
        if self.state.purpose == Purpose::Memory {
            return self.execute("UPDATE trees SET words = NULL WHERE conversation_id = ?", [row]).map(drop);
        }
        search::index(self, row, tree, sections)
    }

    pub(super) fn write_glance(&self, row: i64, glance: &Glance) -> Result<(), Error> {
        let json = serde_json::to_string(glance).expect("strings and numbers always serialise");
        self.execute("DELETE FROM glances WHERE conversation_id = ?", [row])?;
        self.execute("INSERT INTO glances VALUES (?, ?)", params![row, json]).map(drop)
    }

    fn write_conversations(&self, known: Option<i64>, entry: &mut Entry) -> Result<i64, Error> {
        let Entry { tree, layout, flat_rows, .. } = entry;
        let (id, exported_at) = (tree.id(), self.state.exported_at);
        let store = |rows: Rows, known| rows.store(self.database, known, &id, tree.head.id.as_deref(), exported_at);
        if !self.state.has_flat_rows {
            let messages = tree.shown_turns(tree.current, Tools::Counted).count();
            return Ok(store(Rows::of_head(tree.without_messages(), messages), known)?);
        }
        if let Some(row) = known {
            self.delete_branch_rows(row)?;
        }
        let on_screen = flat_rows.take().unwrap_or_else(|| Rows::of(tree.conversation_to(tree.current, layout.tools)));
        let row = store(on_screen, known)?;
        if layout.has_branch_rows && tree.ends().len() > 1 {
            for other in tree.branches(layout.tools).filter(|it| it.branch.as_ref().is_some_and(|it| !it.on_screen)) {
                self.execute("INSERT INTO branches VALUES (?, ?)", [store(Rows::of(other), None)?, row])?;
            }
        }
        Ok(row)
    }

    fn write_nodes(&self, row: i64, tree: &Tree, parts: &[String]) -> Result<(), Error> {
        let times: Vec<_> = tree.nodes.iter().map(|node| node.created_at.map(time)).collect();
        let values = |position: usize| node_values(&tree.nodes[position], times[position].as_deref(), &parts[position]);
        let mut is_stored = vec![false; tree.nodes.len()];
        let mut outdated = Vec::new();
        let mut select = self
            .database
            .prepare_cached(&format!("SELECT {NODE_COLUMNS}, position FROM nodes WHERE conversation_id = ?"))?;
        let mut stored = select.query([row])?;
        while let Some(stored) = stored.next()? {
            let position = stored.get::<_, u32>(11)? as usize;
            let is_same =
                |position| (0..).zip(values(position)).all(|(column, value)| stored.get_ref(column) == Ok(value));
            match is_stored.get_mut(position) {
                Some(is_stored) if is_same(position) => *is_stored = true,
                _ => outdated.push(position as i64),
            }
        }
        for position in outdated {
            self.execute("DELETE FROM nodes WHERE conversation_id = ? AND position = ?", [row, position])?;
        }
        let mut insert = self.database.prepare_cached(&format!(
            "INSERT INTO nodes (conversation_id, position, {NODE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        ))?;
        for position in (0..tree.nodes.len()).filter(|position| !is_stored[*position]) {
            let place = [row, position as i64].map(ValueRef::Integer);
            insert.execute(params_from_iter(place.into_iter().chain(values(position))))?;
        }
        Ok(())
    }

    /// Pictures are only ever added, so one that a later export lacks stays. Returns how many were added, and how many
    /// have no file.
    pub(super) fn write_pictures(&self, row: i64, mut pictures: Vec<Picture>) -> Result<(usize, usize), Error> {
        if pictures.is_empty() || matches!(self.state.purpose, Purpose::Output | Purpose::Search) {
            return Ok((0, 0));
        }
        let redaction = Redaction::of_changes(&database::changes(self.database, row)?);
        pictures.iter_mut().for_each(|picture| _ = redaction.text(picture.pointer_mut()));
        if let Some(held) = &self.state.held_pictures {
            let mut held = lock(held);
            let own = held.entry(row).or_default();
            *own = Picture::united(std::mem::take(own), pictures);
            return Ok((0, 0));
        }
        let (mut added, mut missing) = (0, 0);
        let mut find = self.database.prepare_cached("SELECT 1 FROM pictures WHERE conversation_id = ? AND url = ?")?;
        for picture in pictures {
            if find.exists(params![row, picture.pointer()])? {
                continue;
            }
            match picture.load() {
                Some(file) => {
                    added += self
                        .execute("INSERT INTO pictures VALUES (?, ?, ?)", params![row, picture.pointer(), file.bytes])?
                }
                None => missing += 1,
            }
        }
        Ok((added, missing))
    }

    /// Deletes a chat with its other branches. Triggers delete what hangs on them.
    pub(super) fn delete(&self, row: i64) -> Result<(), Error> {
        self.delete_branch_rows(row)?;
        search::unindex(self.database, row)?;
        if let Some(held) = &self.state.held_pictures {
            lock(held).remove(&row);
        }
        self.execute("DELETE FROM conversations WHERE id = ?", [row]).map(drop)
    }

    fn delete_branch_rows(&self, row: i64) -> Result<(), Error> {
        let sql = "DELETE FROM conversations WHERE id IN (SELECT branch_id FROM branches WHERE conversation_id = ?)";
        self.execute(sql, [row]).map(drop)
    }
}

/// In the order of [`NODE_COLUMNS`].
fn node_values<'a>(node: &'a Node, created_at: Option<&'a str>, parts: &'a str) -> [ValueRef<'a>; 11] {
    let text = |text: Option<&'a str>| text.map_or(ValueRef::Null, ValueRef::from);
    let number =
        |number: Option<u64>| number.map_or(ValueRef::Null, |it| ValueRef::Integer(it.try_into().unwrap_or(i64::MAX)));
    let usage = node.usage;
    [
        number(node.parent.map(|parent| parent as u64)),
        text(node.id.as_deref()),
        node.speaker.as_str().into(),
        text(created_at),
        text(node.model.as_deref()),
        number(usage.map(|usage| usage.input_tokens)),
        number(usage.map(|usage| usage.output_tokens)),
        number(usage.map(|usage| usage.cache_read_tokens)),
        number(usage.map(|usage| usage.cache_write_tokens)),
        ValueRef::Integer(node.stands_apart.into()),
        parts.into(),
    ]
}
