//! Each file that was read, and which readings of which chats it gave.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use rusqlite::params;

use super::copies::is_removed;
use super::{Growth, Source, Stamp, Store};
use crate::model::record;
use crate::{Error, Input, Inputs};

/// In the place of a reading's digest: version 2 only says that a file gave a chat.
const UNKNOWN_READING: &str = "";

/// A file that is being read into the library.
pub(crate) struct SourceFile {
    pub(super) id: i64,
    pub(super) growth: Growth,
    /// Whether one of its chats points to a picture that is not there.
    pub lacks_pictures: bool,
    /// Whether it is no archive, so that its pictures are beside it.
    pub is_read_in_place: bool,
    /// Whether only some of its chats are taken, so that their places in it are not known.
    pub is_filtered: bool,
    /// What it gave at its last reading and has not given again so far, by the chat's row.
    earlier: HashMap<i64, Vec<FoundIn>>,
    /// The row that it gave in each place.
    earlier_rows: HashMap<i64, i64>,
    /// Those of the earlier rows that it gave to version 2.
    pub(super) rows_of_second_version: BTreeSet<i64>,
    chats_given: i64,
}

/// A row of `found_in`.
pub(super) struct FoundIn {
    pub row: i64,
    reading: String,
    place: i64,
    pub first_message: i64,
}

impl SourceFile {
    /// The library stores this digest in the place of a file's path.
    pub fn digest(path: &Path) -> String {
        record::digest([&*path.to_string_lossy()])
    }

    pub(super) fn earlier_in_next_place(&self) -> Option<&FoundIn> {
        if self.is_filtered {
            return None;
        }
        self.earlier
            .get(self.earlier_rows.get(&self.chats_given)?)?
            .iter()
            .find(|found| found.place == self.chats_given)
    }

    /// The row of the one chat that it gave at its last reading, unless it has given that again.
    pub(super) fn only_earlier_chat(&self) -> Option<i64> {
        self.earlier.keys().next().copied().filter(|row| self.had_one_chat() && !is_removed(*row))
    }

    /// Whether it was read before, and has not only grown since.
    pub(super) fn was_edited(&self) -> bool {
        self.growth == Growth::Rewritten && !self.earlier_rows.is_empty()
    }

    pub(super) fn had_one_chat(&self) -> bool {
        self.earlier_rows.len() == 1
    }
}

impl Store<'_> {
    /// The id and the stamp of each file that was read, by [its digest](SourceFile::digest).
    pub fn stamps(&self) -> Result<HashMap<String, (i64, Stamp)>, Error> {
        let stamp =
            |(digest, id, json): (_, _, String)| (digest, (id, serde_json::from_str(&json).unwrap_or_default()));
        Ok(self.select("SELECT digest, id, stamp FROM source_files", [])?.into_iter().map(stamp).collect())
    }

    /// The digests of all readings. A chat that has one of them is most likely stored already.
    pub fn known_readings(&self) -> Result<HashSet<String>, Error> {
        Ok(self.select("SELECT digest FROM readings", [])?.into_iter().map(|(digest,)| digest).collect())
    }

    /// The chats that a file gives, without sub-agents.
    pub fn chats_in(&self, file: i64) -> Result<Vec<i64>, Error> {
        let sql = "SELECT conversation_id FROM found_in JOIN trees USING (conversation_id) WHERE file_id = ? AND parent_id IS NULL";
        Ok(self.select(sql, [file])?.into_iter().map(|(row,)| row).collect())
    }

    fn file_id(&self, digest: &str) -> Result<i64, Error> {
        self.execute("INSERT OR IGNORE INTO source_files (digest, stamp) VALUES (?, '{}')", [digest])?;
        let mut find = self.database.prepare_cached("SELECT id FROM source_files WHERE digest = ?")?;
        Ok(find.query_row([digest], |row| row.get(0))?)
    }

    pub(super) fn note_found_by_second_version(&self, path: &Path, row: i64) -> Result<(), Error> {
        let values = params![self.file_id(&SourceFile::digest(path))?, row, UNKNOWN_READING];
        self.execute("INSERT OR IGNORE INTO found_in VALUES (?, ?, ?, -1, 0)", values).map(drop)
    }

    pub fn begin_file(&self, digest: &str, growth: Growth) -> Result<SourceFile, Error> {
        let id = self.file_id(digest)?;
        let (earlier, earlier_rows, rows_of_second_version) = Default::default();
        let mut file = SourceFile {
            id,
            growth,
            lacks_pictures: false,
            is_read_in_place: false,
            is_filtered: false,
            earlier,
            earlier_rows,
            rows_of_second_version,
            chats_given: 0,
        };
        let sql = "SELECT conversation_id, reading, place, first_message FROM found_in WHERE file_id = ?";
        for (row, reading, place, first_message) in self.select::<(i64, String, i64, i64)>(sql, [id])? {
            if reading == UNKNOWN_READING {
                file.rows_of_second_version.insert(row);
            } else {
                file.earlier_rows.insert(place, row);
            }
            file.earlier.entry(row).or_default().push(FoundIn { row, reading, place, first_message });
        }
        Ok(file)
    }

    /// Unlinks a file from what it gave of some chats at its last reading, and returns the digests of those readings.
    pub(super) fn take_earlier_readings(&self, file: &mut SourceFile, rows: &[i64]) -> Result<Vec<String>, Error> {
        rows.iter().for_each(|row| _ = file.rows_of_second_version.remove(row));
        let earlier: Vec<_> = rows.iter().filter_map(|row| file.earlier.remove(row)).flatten().collect();
        for found in &earlier {
            let sql = "DELETE FROM found_in WHERE file_id = ? AND conversation_id = ? AND reading = ?";
            self.execute(sql, params![file.id, found.row, found.reading])?;
        }
        Ok(earlier.into_iter().map(|found| found.reading).collect())
    }

    /// The id and the digest of each other file that gives a chat.
    fn other_files(&self, row: i64, file: &SourceFile) -> Result<Vec<(i64, String)>, Error> {
        let sql =
            "SELECT id, digest FROM found_in JOIN source_files ON id = file_id WHERE conversation_id = ? AND id != ?";
        self.select(sql, [row, file.id])
    }

    /// Whether a file that was read is in no source any more. It may be one that was rewritten, under its former name.
    fn is_gone(&self, digest: &str) -> Result<bool, Error> {
        let sources = if self.state.files_in_sources.get().is_none() { self.sources()? } else { Vec::new() };
        Ok(!self.state.files_in_sources.get_or_init(|| digests_of_files(sources)).contains(digest))
    }

    /// Whether a chat is also given by another file than this one. If this one was rewritten, one that is gone does
    /// not count.
    pub(super) fn is_given_elsewhere(&self, row: i64, file: &SourceFile) -> Result<bool, Error> {
        for (_, digest) in self.other_files(row, file)? {
            if file.growth != Growth::Rewritten || !self.is_gone(&digest)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a file that is gone gave of a chat must not count before what this one gives now.
    pub(super) fn unlink_gone_files(&self, row: i64, file: &SourceFile) -> Result<(), Error> {
        for (id, digest) in self.other_files(row, file)? {
            if self.is_gone(&digest)? {
                self.execute("DELETE FROM found_in WHERE file_id = ? AND conversation_id = ?", [id, row])?;
                self.execute("UPDATE source_files SET stamp = json_remove(stamp, '$.read_with') WHERE id = ?", [id])?;
            }
        }
        Ok(())
    }

    pub(super) fn note_found(
        &self,
        file: &mut SourceFile,
        row: i64,
        reading: &str,
        first_message: i64,
    ) -> Result<(), Error> {
        self.take_earlier_readings(file, &[row])?;
        let place = if file.is_filtered { -1 } else { file.chats_given };
        let values = params![file.id, row, reading, place, first_message];
        self.execute("INSERT OR IGNORE INTO found_in VALUES (?, ?, ?, ?, ?)", values)?;
        file.chats_given += 1;
        Ok(())
    }

    /// Stamps a file, and settles the chats that it gave before and did not give now. If it was rewritten, it has lost
    /// them, and they stay. If not, and if all of it was read without a fault, they were misread, and go. Returns
    /// the file's id.
    pub fn end_file(&mut self, mut file: SourceFile, stamp: &Stamp, was_read_whole: bool) -> Result<i64, Error> {
        self.execute(
            "UPDATE source_files SET stamp = ? WHERE id = ?",
            params![serde_json::json!(stamp).to_string(), file.id],
        )?;
        let were_misread = file.growth != Growth::Rewritten && was_read_whole && file.chats_given > 0;
        if file.growth != Growth::Rewritten && !were_misread {
            return Ok(file.id);
        }
        // A later reading of the whole file may yet find what it gave to version 2.
        let is_settled =
            |row: &i64| !is_removed(*row) && (was_read_whole || !file.rows_of_second_version.contains(row));
        for row in file.earlier.keys().copied().filter(is_settled).collect::<Vec<_>>() {
            let earlier = self.take_earlier_readings(&mut file, &[row])?;
            if were_misread {
                self.drop_readings(row, &earlier, true)?;
            }
        }
        Ok(file.id)
    }

    /// Removes the readings that a file gave, and the chats that have no other.
    pub fn take_back(&mut self, file_digest: &str) -> Result<(), Error> {
        let mut file = self.begin_file(file_digest, Growth::Same)?;
        for row in file.earlier.keys().copied().collect::<Vec<_>>() {
            let earlier = self.take_earlier_readings(&mut file, &[row])?;
            self.drop_readings(row, &earlier, false)?;
        }
        Ok(())
    }

    /// A chat that is left without a reading is deleted. With `spares_changed`, one that its owner has changed stays.
    fn drop_readings(&mut self, row: i64, digests: &[String], spares_changed: bool) -> Result<(), Error> {
        // It may have become a part of another chat meanwhile.
        if self.stored_readings(row)?.is_empty() {
            return Ok(());
        }
        let (chat, mut readings) = self.load_readings(row)?;
        readings.retain(|reading| reading.has_file || !digests.contains(&reading.digest));
        if !readings.is_empty() || chat.changes.is_empty() || !spares_changed {
            self.rewrite(row, readings, &[chat], self.layout_of(row)?)?;
        }
        Ok(())
    }

    /// Has the next refresh read the files that give a chat, or only those that give one reading of it.
    pub(super) fn read_files_again(&self, row: i64, reading: Option<&str>) -> Result<(), Error> {
        let sql = "UPDATE source_files SET stamp = json_remove(stamp, '$.read_with')
            WHERE id IN (SELECT file_id FROM found_in WHERE conversation_id = ? AND reading = coalesce(?, reading))";
        self.execute(sql, params![row, reading]).map(drop)
    }

    /// Has the next refresh replace a reading, though its files have not changed.
    pub(super) fn read_again(&self, row: i64, digest: &mut String) -> Result<(), Error> {
        self.read_files_again(row, Some(digest))?;
        self.execute(
            "UPDATE found_in SET reading = reading || '!' WHERE conversation_id = ? AND reading = ?",
            params![row, *digest],
        )?;
        digest.push('!');
        Ok(())
    }
}

fn digests_of_files(sources: Vec<Source>) -> HashSet<String> {
    let (paths, mut digests) = (sources.into_iter().filter_map(|source| source.path), HashSet::new());
    Inputs::open_where(paths.map(Input::Path), &mut |path, _| {
        digests.insert(SourceFile::digest(path));
        false
    });
    digests
}
