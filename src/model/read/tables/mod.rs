//! Writes the tables that rulebooks name into them, so that nothing later knows of their files.
//!
//! `formats/` turns any file into cells, `options` and `rolled` find the table among the cells, and
//! `cell` gives each its meaning.

mod cell;
mod formats;
mod heading;
mod lexicon;
mod mangled;
mod markup;
mod mentions;
mod numerals;
mod options;
mod pasted;
mod results;
mod rolled;
mod sheet;
mod two_way;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::files::{Files, is_table};
use super::node::{Content, Node};
use crate::language::diagnostic::{Result, map_all};
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Word;

pub use formats::with_cell;
pub use lexicon::CHOICES;
use lexicon::Lexicon;
pub use lexicon::day_name;
use mentions::Mentions;
pub use options::is_column_of_coins;
pub use pasted::{Pasted, PastedOptions, PastedRolls};
use results::Purpose;
use sheet::Sheet;

/// For each choice that comes from a table, the headings of the columns that nothing reads.
pub type TextColumns = IndexMap<String, Vec<Word>>;

pub const BLOCKS: [&str; 4] = ["procedures", "setup", "adventure", "rules"];

/// `layers` are the rulebooks, each with the folder that its paths start from. Each file that is
/// read joins `read`.
pub fn written_in(
    layers: &[(Node, PathBuf)],
    scenario: &Node,
    is_strict: bool,
    files: &dyn Files,
    read: &mut Vec<PathBuf>,
) -> Result<(Vec<Node>, TextColumns)> {
    let rulebooks: Vec<&Node> = layers.iter().map(|(rulebook, _)| rulebook).collect();
    let mut sheets = IndexMap::new();
    map_all(layers, |(rulebook, folder)| {
        let mut load = |_: TableUse, name: &Origin| {
            sheets.insert(name.identity(), load(files, folder, name, read)?);
            Ok(None)
        };
        each_table(rulebook, &mut load)
    })?;
    if sheets.is_empty() {
        return Ok((rulebooks.into_iter().cloned().collect(), TextColumns::new()));
    }
    let lexicon = Lexicon::of(&rulebooks, scenario, is_strict);
    let mentions =
        Mentions::of(rulebooks.iter().copied().chain([scenario]), sheets.values(), &lexicon);
    let mut text_columns = TextColumns::new();
    let mut write = |usage: TableUse, name: &Origin| {
        let sheet = sheets[&name.identity()].clone();
        match usage {
            TableUse::Choice(choice) => {
                let (options, unread) = options::read(sheet, choice, name, &mentions, &lexicon)?;
                text_columns.entry(choice.folded.clone()).or_default().extend(unread);
                Ok(Some(options))
            }
            TableUse::Block(block, purpose) => {
                rolled::read(sheet, block, purpose, name, &lexicon).map(Some)
            }
        }
    };
    let written = map_all(rulebooks, |rulebook| each_table(rulebook, &mut write))?;
    Ok((written, text_columns))
}

/// Where a table's file is named.
#[derive(Clone, Copy)]
enum TableUse<'a> {
    Choice(&'a Word),
    /// The mapping that has the key `table`.
    Block(&'a Node, Purpose),
}

/// Gives what replaces the options or the block, or None to leave them.
type Visit<'a> = &'a mut dyn FnMut(TableUse, &Origin) -> Result<Option<Node>>;

fn each_table(rulebook: &Node, visit: Visit) -> Result<Node> {
    rulebook.with_values(|(section, node)| match section.folded.as_str() {
        section if CHOICES.contains(&section) => node.with_values(|(choice, options)| {
            let replaced =
                file_named_by(options).map(|_| visit(TableUse::Choice(choice), &options.at));
            Ok(replaced.transpose()?.flatten().unwrap_or_else(|| options.clone()))
        }),
        "formulas" => node.with_values(|(_, formula)| in_block(formula, Purpose::Value, visit)),
        section if BLOCKS.contains(&section) => {
            node.with_values(|(_, block)| in_block(block, Purpose::Action, visit))
        }
        _ => Ok(node.clone()),
    })
}

fn in_block(block: &Node, purpose: Purpose, visit: Visit) -> Result<Node> {
    if let Content::List(items) = &block.content {
        let items = map_all(items.iter(), |item| in_block(item, purpose, visit))?;
        return Ok(Node::of_items(items, &block.at));
    }
    let named = block.get("table").filter(|table| file_named_by(table).is_some());
    if let Some((key, _)) = block.entry("column").filter(|_| named.is_none()) {
        return Err(key
            .error("`column` picks a column of a table's file")
            .help("name the file under `table`, or remove this"));
    }
    let replaced =
        named.map(|table| visit(TableUse::Block(block, purpose), &table.at)).transpose()?;
    replaced.flatten().as_ref().unwrap_or(block).with_values(|(key, node)| match named {
        Some(_) if key.folded == "table" => Ok(node.clone()),
        _ => in_block(node, purpose, visit),
    })
}

/// The path, and what follows any `#`.
fn file_named_by(node: &Node) -> Option<(&str, Option<&str>)> {
    split_name(node.at.text().trim()).filter(|_| node.is_text())
}

fn split_name(name: &str) -> Option<(&str, Option<&str>)> {
    let with_pick =
        name.match_indices('#').map(|(at, _)| (&name[..at], Some(name[at + 1..].trim())));
    with_pick.chain([(name, None)]).find(|(path, _)| is_table(Path::new(path)))
}

fn load(files: &dyn Files, folder: &Path, name: &Origin, read: &mut Vec<PathBuf>) -> Result<Sheet> {
    let (path, pick) = split_name(name.text().trim()).unwrap_or_default();
    let path = folder.join(path.replace('\\', "/"));
    // The scenario's own file counts too.
    if read.len() + 1 >= limits::FILES {
        return Err(name
            .error("this is past the limit of 256 files")
            .help("name a table once, in a formula or a procedure, and call that"));
    }
    read.push(path.clone());
    formats::read(files, &path, pick).map_err(|error| match error.origin() {
        Some(_) => error.see(name, "named here"),
        None => error.at(name),
    })
}
