//! `chatsift/tree@1`, as `-f tree` wrote it.

use crate::Error;
use crate::model::record::{TREE_SCHEMA, TreeRecord};
use crate::model::{Part, Tree};
use crate::readers::kit::{Context, json, saved_pictures};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "tree",
    name: "Chatsift tree",
    family: Family::Data,
    forms: &[Form::Record { rank: Rank::Exact, claims: |record| record["schema"] == TREE_SCHEMA, read }],
};

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut tree = Tree::from(json::parse::<TreeRecord<'_>>(record)?);
    for part in tree.nodes.iter().flat_map(|node| &node.parts) {
        let urls = match part {
            Part::Picture { url, .. } => vec![url.clone()],
            Part::Text(text) => saved_pictures::image_urls(text),
            _ => continue,
        };
        let saved = urls.iter().filter_map(|url| Some(context.file.picture(url, saved_pictures::locator(url)?)));
        tree.pictures.extend(saved);
    }
    context.emit_whole(tree);
    Ok(())
}
