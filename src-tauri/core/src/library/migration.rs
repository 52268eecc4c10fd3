//! Brings a database to the current version. A new one starts at version 0, and takes the same steps.

use super::{Entry, Keeping, Writer};
use crate::readers::own::database::{self, APPLICATION_ID, VERSION};
use crate::{Error, ErrorKind};

/// Runs inside the writer's transaction, so a failure leaves the file as it was.
pub(super) fn to_current(writer: &Writer) -> Result<(), Error> {
    let connection = &writer.connection;
    let version = database::version(connection)?;
    if version > VERSION {
        return Err(ErrorKind::LaterDatabase.into());
    }
    if version < 1 {
        connection.execute_batch(include_str!("schema-1.sql"))?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    if version < 2 {
        connection.execute_batch(include_str!("schema-2.sql"))?;
        add_trees(writer)?;
        connection.pragma_update(None, "user_version", VERSION)?;
    }
    Ok(())
}

/// The rows of version 1 stay as they are, and each conversation gets the tree that its branches form.
fn add_trees(writer: &Writer) -> Result<(), Error> {
    for rows in database::first_version::groups(&writer.connection)? {
        let (Some(tree), [main, others @ ..]) = (database::first_version::load(&writer.connection, &rows)?, &rows[..])
        else {
            continue;
        };
        let entry = Entry::without_rows(tree, Keeping { branch_rows: true, ..Keeping::default() });
        writer.write_tree(*main, &entry)?;
        for other in others {
            writer.link_branch(*other, *main)?;
        }
    }
    Ok(())
}
