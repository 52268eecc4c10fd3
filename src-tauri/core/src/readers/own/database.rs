//! Chatsift's own SQLite files, of any version. A chat comes with its owner's changes, which a later step makes.

use rusqlite::Connection;

use crate::database::{self, APPLICATION_ID, Pictures, VERSION, first_version};
use crate::readers::kit::Context;
use crate::readers::{Family, Form, Reader};
use crate::{Error, ErrorKind};

pub(crate) const READER: Reader = Reader {
    id: "sqlite",
    name: "Chatsift database",
    family: Family::Data,
    forms: &[Form::Database { claims, list, read }],
};

fn claims(database: &Connection) -> Result<bool, Error> {
    Ok(database.pragma_query_value(None, "application_id", |row| row.get::<_, i64>(0))? == i64::from(APPLICATION_ID))
}

/// A key lists the rows of a conversation in version 1, and is its one row later.
fn list(database: &Connection) -> Result<Vec<String>, Error> {
    let groups = match database::version(database)? {
        1 => first_version::groups(database)?,
        2..=VERSION => {
            let mut rows = database.prepare("SELECT conversation_id FROM trees ORDER BY 1")?;
            rows.query_map([], |row| Ok(vec![row.get(0)?]))?.collect::<Result<_, _>>()?
        }
        _ => return Err(ErrorKind::LaterDatabase.into()),
    };
    Ok(groups.iter().map(|rows| rows.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")).collect())
}

fn read(database: &Connection, key: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let rows: Vec<i64> = key.split(' ').filter_map(|row| row.parse().ok()).collect();
    let pictures = Pictures::Input(context.file);
    let tree = match (database::version(database)?, &rows[..]) {
        (2, [row]) => database::second_version::load(database, *row, pictures)?,
        (VERSION, [row]) => database::load(database, *row, pictures)?,
        _ => {
            let mut tree = first_version::load(database, &rows)?;
            tree.pictures = pictures.saved_beside(&tree);
            tree
        }
    };
    context.emit_whole(tree);
    Ok(())
}
