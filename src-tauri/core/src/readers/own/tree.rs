//! `chatsift/tree@1`, as `-f tree` wrote it.

use crate::Error;
use crate::input::saved_pictures;
use crate::model::Tree;
use crate::model::record::{TREE_SCHEMA, TreeRecord};
use crate::readers::kit::{Context, json};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "tree",
    name: "Chatsift tree",
    family: Family::Data,
    forms: &[Form::Record { rank: Rank::Exact, claims: |record| record["schema"] == TREE_SCHEMA, read }],
};

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut tree = Tree::from(json::parse::<TreeRecord<'_>>(record)?);
    tree.pictures =
        saved_pictures::in_tree(&tree).into_iter().map(|(url, locator)| context.file.picture(&url, locator)).collect();
    context.emit_whole(tree);
    Ok(())
}
