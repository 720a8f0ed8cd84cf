//! Applies the rewrites that refusals offer: to a file's bytes, or to a tree in memory.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::change::Change;
use super::file::Yaml;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::language::rewrite::{Replacement, Rewrite};
use crate::language::syntax::Word;
use crate::model::read::files::{decode, encoded_like, is_table};
use crate::model::read::node::{Content, Node};
use crate::model::read::tables;

/// What becomes of each scalar of one file, by the byte at which it starts.
pub struct Changes(BTreeMap<usize, Replacement>);

/// The file that a rewrite changes.
pub fn file_of(rewrite: &Rewrite) -> String {
    rewrite.edits.first().map(|(at, _)| at.file()).unwrap_or_default()
}

impl Changes {
    /// Takes one rewrite for each scalar. Any other is offered again once that one is made.
    pub fn of<'a>(rewrites: impl IntoIterator<Item = &'a Rewrite>) -> Self {
        let mut changes = BTreeMap::new();
        for Rewrite { edits, .. } in rewrites {
            if edits.iter().any(|(at, _)| changes.contains_key(&at.scalar_byte())) {
                continue;
            }
            for (at, replacement) in edits {
                let parts = edits.iter().filter_map(|(part, replacement)| match replacement {
                    Replacement::Text(text) => Some((part.clone(), text.clone())),
                    _ => None,
                });
                let whole = || at.scalar().with_parts(&parts.collect::<Vec<_>>()).text().to_owned();
                let change = match replacement {
                    Replacement::Text(_) => Replacement::Text(whole()),
                    keys => keys.clone(),
                };
                changes.insert(at.scalar_byte(), change);
            }
        }
        Changes(changes)
    }

    /// New texts for whole scalars.
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a Origin, String)>) -> Self {
        let changes = texts.into_iter().map(|(at, new)| (at.scalar_byte(), Replacement::Text(new)));
        Changes(changes.collect())
    }

    pub fn made_in_tree(&self, node: &Node) -> Node {
        let entry = |(key, text): &(&str, String), at: &Origin| {
            (Word::new(at.reworded(key)), Node::of_text(at.reworded(text)))
        };
        let change_of = |node: &Node| self.0.get(&node.at.scalar_byte()).filter(|_| node.is_text());
        match (&node.content, change_of(node)) {
            (_, Some(Replacement::Text(text))) => Node::of_text(node.at.respelt(text)),
            (_, Some(Replacement::Mapping(keys))) => {
                Node::of_entries(keys.iter().map(|it| entry(it, &node.at)).collect(), &node.at)
            }
            (Content::List(items), _) => {
                let items = items.iter().map(|item| self.made_in_tree(item));
                Node::of_items(items.collect(), &node.at)
            }
            (Content::Map(old), _) => {
                let mut new: Vec<_> = old
                    .iter()
                    .map(|(key, value)| (key.clone(), self.made_in_tree(value)))
                    .collect();
                for (_, value) in old.iter() {
                    let Some(Replacement::Beside(keys)) = change_of(value) else { continue };
                    new.retain(|(known, _)| keys.iter().all(|(key, _)| known.folded != *key));
                    new.extend(keys.iter().map(|it| entry(it, &value.at)));
                }
                Node::of_entries(new, &node.at)
            }
            _ => node.clone(),
        }
    }

    pub fn made_in_file(&self, name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
        let mut text = decode(name, bytes)?;
        // The last first, so that each leaves the places of the rest as they are.
        for (&byte, replacement) in self.0.iter().rev() {
            text = match replacement {
                Replacement::Text(new) if is_table(Path::new(name)) => {
                    tables::with_cell(Path::new(name), &text, byte, new).ok_or_else(|| {
                        Error::new(format!("Respite cannot change that cell of {name}"))
                    })?
                }
                _ => in_yaml(Yaml::read(name, &text)?, byte, replacement)?.text,
            };
        }
        Ok(encoded_like(bytes, &text))
    }
}

fn in_yaml(yaml: Yaml, byte: usize, replacement: &Replacement) -> Result<Yaml> {
    let path = yaml.path_to(byte).unwrap_or_default();
    match replacement {
        Replacement::Text(new) => {
            let meant = Changes([(byte, replacement.clone())].into()).made_in_tree(&yaml.root);
            yaml.respelt(byte, new, &meant.to_json())
        }
        Replacement::Mapping(keys) => {
            let mapping = keys.iter().map(|(key, text)| (*key, text.as_str())).collect::<Value>();
            yaml.changed(&path, Change::Set(&mapping))
        }
        Replacement::Beside(keys) => keys.iter().try_fold(yaml, |yaml, (key, text)| {
            let parent = path.split_last().map_or(&[][..], |(_, parent)| parent);
            yaml.changed(&[parent, &[(*key).into()]].concat(), Change::Set(&text.as_str().into()))
        }),
    }
}
