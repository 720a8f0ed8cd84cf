//! Respells a baseline or a `run.json` of Respite 0.1, so that it gives the figures that it stored.

use super::edit::rewrite::Changes;
use super::read::document::{Dialect, Document};
use super::read::node::Node;
use crate::language::diagnostic::Result;

/// Each round mends some twenty forms, or at least one.
pub const MOST_ROUNDS: usize = 2_000;

/// `build` gives a document's mistakes. Any that no spelling mends are left for the caller to meet.
pub fn migrated(mut document: Document, build: impl Fn(Document) -> Result<()>) -> Document {
    document.dialect = Dialect::Strict;
    for _ in 0..MOST_ROUNDS {
        let Err(error) = build(document.clone()) else { break };
        let file = &document.root.at.source().name;
        let kept: Vec<_> = error
            .views()
            .filter_map(|view| view.rewrites.into_iter().find(|it| it.keeps_figures))
            .filter(|rewrite| rewrite.edits.iter().all(|(at, _)| at.source().name == *file))
            .collect();
        if kept.is_empty() {
            break;
        }
        let changes = Changes::of(kept);
        let is_in_file = |layer: &&mut Node| layer.at.source().name == *file;
        for layer in document.layers.iter_mut().filter(is_in_file) {
            *layer = changes.made_in_tree(layer);
        }
        document.root = changes.made_in_tree(&document.root);
    }
    Document { dialect: Dialect::Current, ..document }
}
