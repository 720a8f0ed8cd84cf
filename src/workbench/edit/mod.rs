//! Changes that a control makes to the text. Each touches only what it must, so comments and
//! layout survive, and is refused if the text would then say anything else.

mod coin;
mod editor;
mod kinds;
mod knob;
mod naming;
mod order;
mod rewrite;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use serde::Deserialize;
use serde_json::Value;

use super::problems::OfferedRewrite;
use super::project::Project;
use crate::language::diagnostic::Result;
use crate::language::effect::Effect;
use crate::model::address::Address;
use editor::Editor;

pub use kinds::{Offered, RuleKind, offered};
pub use naming::{Use, uses};
pub use tables::{Preview, Source};

/// Each `path` is an address: see `model/address.rs`.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Edit {
    /// Gives a knob a value, wherever that is written.
    Turn { knob: String, value: String },
    /// Gives several paths new values at once, as `balance --write` does.
    Reprice { values: Vec<(String, String)> },
    /// Takes one of the spellings that a mistake offers.
    Rewrite(OfferedRewrite),
    Set {
        path: Address,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: Value,
    },
    /// Puts an item into a list, before the one that is there.
    Insert {
        path: Address,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: Value,
    },
    /// Replaces an entry, key and all, with YAML.
    Write { path: Address, text: String },
    /// Changes, removes or adds one statement of a text.
    Effect { path: Address, place: usize, effect: Option<Effect> },
    /// Gives a row of a roll table other results or another label.
    Row { path: Address, results: String, label: String },
    /// Also removes what has no sense without it.
    Remove { path: Address },
    /// Carries the new name everywhere.
    Rename { path: Address, name: String },
    /// Swaps an item, a rule or an option with the next.
    Lower { path: Address },
    /// Adds an entry under `path`, numbering its name if that is taken. It is a copy of the one
    /// that `like` names, or else `value`.
    Add {
        path: Address,
        name: String,
        #[cfg_attr(test, ts(optional))]
        like: Option<String>,
        #[cfg_attr(test, ts(type = "unknown", optional))]
        value: Option<Value>,
    },
    /// Adds a rule that works as it stands, and whatever it needs.
    NewRule { section: String, kind: RuleKind },
    /// Adds a choice's options, or updates those that it has. `fields` has a name, or nothing, for
    /// each column.
    PasteOptions { source: Source, section: String, name: String, fields: Vec<String> },
    /// Adds a rule that rolls on the table.
    PasteRolls { source: Source, section: String, name: String, roll: String },
    /// Writes a table that is in a file of its own into the rules.
    Inline { path: Address },
    /// Several edits, as one.
    All { edits: Vec<Edit> },
}

/// Also gives what the user should be told of it, if anything.
pub fn apply(project: &Project, saved: &Project, edit: &Edit) -> Result<(Project, Option<String>)> {
    let mut editor = Editor { project: project.clone(), saved, news: None };
    editor.apply(edit)?;
    Ok((editor.project, editor.news))
}

impl Editor<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Turn { knob, value } => {
                self.project = knob::turn(&self.project, self.saved, knob, value.trim())?
            }
            Edit::Reprice { values } => self.project = self.project.repriced(values)?,
            Edit::Rewrite(offered) => self.project = rewrite::apply(&self.project, offered)?,
            Edit::Set { path, value } => self.set(path, value)?,
            Edit::Insert { path, value } => self.insert(path, value)?,
            Edit::Write { path, text } => self.write(path, text)?,
            Edit::Effect { path, place, effect } => self.effect(path, *place, effect.as_ref())?,
            Edit::Row { path, results, label } => self.relabel(path, results, label)?,
            Edit::Remove { path } => self.remove(path)?,
            Edit::Rename { path, name } => self.rename(path, name.trim())?,
            Edit::Lower { path } => self.lower(path)?,
            Edit::Add { path, name, like, value } => {
                self.add(path, name, like.as_deref(), value.as_ref()).map(drop)?
            }
            Edit::NewRule { section, kind } => self.new_rule(section, kind)?,
            Edit::PasteOptions { source, section, name, fields } => {
                self.paste_options(source, section, name, fields)?
            }
            Edit::PasteRolls { source, section, name, roll } => {
                self.paste_rolls(source, section, name, roll)?
            }
            Edit::Inline { path } => self.inline(path)?,
            Edit::All { edits } => edits.iter().try_for_each(|edit| self.apply(edit))?,
        }
        Ok(())
    }
}
