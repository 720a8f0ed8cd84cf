//! Writes a table into the rules: one that was pasted, or one from a file of its own.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::editor::Editor;
use super::kinds::purse;
use super::naming::checked_name;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::span::labelled_key;
use crate::language::text::fold;
use crate::model::address::{Address, holder, in_rules, layers};
use crate::model::edit::{Change, PathSegment, gone};
use crate::model::mentions::Kind;
use crate::model::read::document::Document;
use crate::model::read::tables::{Pasted, PastedOptions, PastedRolls};
use crate::model::settings::draft_of;
use crate::workbench::problems::for_the_page;
use crate::workbench::project::Project;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PasteSource"))]
pub enum Source {
    Text(String),
    /// One of the project's.
    File(String),
}

/// Both ways to read some cells, each with why not if it cannot be.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preview {
    looks_rolled: bool,
    options: std::result::Result<PastedOptions, String>,
    rolls: std::result::Result<PastedRolls, String>,
}

impl Source {
    pub fn preview(&self, project: &Project) -> Result<Preview> {
        let document = project.open().0?;
        let (pasted, why) =
            (self.read(project, &document)?, |error: Error| for_the_page(&error.in_a_line()));
        Ok(Preview {
            looks_rolled: pasted.looks_rolled(),
            options: pasted.as_options().map_err(why),
            rolls: as_rolls(&pasted, &document).map_err(why),
        })
    }

    fn read(&self, project: &Project, document: &Document) -> Result<Pasted> {
        let (rulebooks, scenario) = (&document.layers, &document.root);
        match self {
            Source::Text(text) => Pasted::of_text(text, rulebooks, scenario),
            Source::File(path) => {
                Pasted::of_file(&project.reader(), path.as_ref(), rulebooks, scenario)
            }
        }
    }
}

fn as_rolls(pasted: &Pasted, document: &Document) -> Result<PastedRolls> {
    pasted.as_rolls(purse(&draft_of(document)).as_deref())
}

impl Editor<'_> {
    pub fn paste_options(
        &mut self,
        source: &Source,
        section: &str,
        name: &str,
        fields: &[String],
    ) -> Result<()> {
        let document = self.document()?;
        let pasted = source.read(&self.project, &document)?.as_options()?;
        let name = checked_name(&Kind::Name, name.trim())?;
        let fields = map_all(fields, |field| match field.trim() {
            "" => Ok(None),
            field => checked_name(&Kind::Name, field).map(Some),
        })?;
        let named: Vec<&String> = fields.iter().flatten().filter(|it| *it != "doc").collect();
        if let Some(twin) =
            named.iter().find(|own| named.iter().filter(|it| fold(it) == fold(own)).count() > 1)
        {
            return Err(Error::new(format!("two columns are called `{twin}`")).help("rename one"));
        }
        let draft = draft_of(&document);
        let known = draft.kind_of(&fold(&name));
        let section = known.map_or(section, |kind| kind.section());
        let address: Address = ["rules", section, &name].map(Into::into).into();
        let location = self.writable(&address, "")?;
        let is_new = !self.at(&location).is_some_and(|it| it.is_object());
        let mut options = Map::new();
        for (option, cells) in pasted.rows {
            let mut own = Map::new();
            let given = fields.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
            for (field, cell) in given.filter_map(|(field, cell)| Some((field.clone()?, cell))) {
                match own.shift_remove(&field) {
                    Some(Value::String(note)) => {
                        own.insert(field, format!("{note}; {cell}").into())
                    }
                    // The first option's fields give the columns their order.
                    _ if cell == "0" && known.is_none() && !options.is_empty() => None,
                    _ => own.insert(field, cell.into()),
                };
            }
            let note = own.shift_remove("doc").map(|note| ("doc".into(), note));
            own.extend(note);
            options.insert(option, own.into());
        }
        if is_new {
            return self.change(&location, Change::Set(&options.into()));
        }
        // Fields that the paste does not have stay as they are.
        for (option, fields) in options {
            let own = |rest: &[PathSegment]| {
                (location.0.clone(), [&location.1, &[option.as_str().into()][..], rest].concat())
            };
            match fields.as_object().filter(|_| self.at(&own(&[])).is_some()) {
                Some(fields) => fields.iter().try_for_each(|(field, cell)| {
                    self.change(&own(&[field.as_str().into()]), Change::Set(cell))
                })?,
                None => self.change(&own(&[]), Change::Set(&fields))?,
            }
        }
        Ok(())
    }

    pub fn paste_rolls(
        &mut self,
        source: &Source,
        section: &str,
        name: &str,
        roll: &str,
    ) -> Result<()> {
        let document = self.document()?;
        let pasted = as_rolls(&source.read(&self.project, &document)?, &document)?;
        let mut table = Map::new();
        for (results, label, statement) in pasted.rows {
            let statement = if statement.is_empty() { Value::Null } else { statement.into() };
            if table.insert(labelled_key(&results, &label), statement).is_some() {
                return Err(
                    Error::new(format!("the row `{results}` is there twice")).help("remove one")
                );
            }
        }
        let rule = json!({ "roll": roll.trim(), "table": table });
        let name = checked_name(&Kind::Name, name.trim())?;
        self.declare(section, &name, rule).map(drop)
    }

    /// `address` is that of the choice, or of the block that has the `table`.
    pub fn inline(&mut self, address: &[PathSegment]) -> Result<()> {
        let (inside, document) = (in_rules(address).ok_or_else(gone)?, self.document()?);
        let layers = layers(&document);
        let layer = holder(&layers, inside).ok_or_else(gone)?;
        let read = layer.find(inside).ok_or_else(gone)?.to_json();
        self.change(&layer.location(inside), Change::Set(&read))
    }
}
