//! A file in, the cells of one of its tables out.

mod delimited;
mod exports;
mod markdown;
mod ods;
mod printed;
mod workbook;
mod xlsx;

use std::path::Path;

use super::sheet::Sheet;
use crate::language::diagnostic::{Error, Result};
use crate::language::money::Currency;
use crate::language::text::{hint, listing, slug};
use crate::model::read::files::{Files, decode, extension, most_bytes, read_bytes};
use crate::model::read::json;

/// One of a file's tables.
struct FoundTable {
    /// What may follow `#` to pick it, the likeliest first.
    names: Vec<String>,
    /// A table that is not picked may be too large, or be left unread.
    sheet: Result<Sheet>,
}

fn is_picked(name: &str, pick: &str) -> bool {
    name == pick || slug(name) == slug(pick) && !slug(pick).is_empty()
}

pub fn read(files: &dyn Files, path: &Path, pick: Option<&str>) -> Result<Sheet> {
    let (name, bytes) = (path.display().to_string(), read_bytes(files, path, most_bytes(path))?);
    let tables = match extension(path).as_str() {
        "xlsx" => xlsx::tables(&name, &bytes, pick)?,
        "ods" => ods::tables(&name, &bytes, pick)?,
        "md" => markdown::tables(&name, &decode(&name, &bytes)?),
        "json" => exports::tables(&json::parse(&name, &decode(&name, &bytes)?)?),
        _ => vec![FoundTable {
            names: Vec::new(),
            sheet: delimited::sheet(&name, &decode(&name, &bytes)?),
        }],
    };
    picked(tables, &name, pick)
}

/// Text with no file's name to say what it is.
pub fn pasted(name: &str, text: &str, currency: &Currency) -> Result<Sheet> {
    let mut tables = markdown::tables(name, text);
    if tables.len() > 1 {
        return Err(Error::new("this holds several tables").help("paste them one at a time"));
    } else if let Some(table) = tables.pop() {
        return table.sheet;
    }
    // The commas of `1,500 gp` or `Rope, hempen` are in only some lines, and have a space or digits after.
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let parts_cells = |line: &str| line.replace(", ", "").replace("; ", "").contains([',', ';']);
    match text.contains('\t') || lines.take(3).all(parts_cells) {
        true => delimited::sheet(name, text),
        false => printed::sheet(name, text, currency),
    }
}

fn picked(mut tables: Vec<FoundTable>, file: &str, pick: Option<&str>) -> Result<Sheet> {
    if tables.len() > 1 {
        tables.retain(|table| !table.sheet.as_ref().is_ok_and(|sheet| sheet.lines.is_empty()));
    }
    let bearers = |name: &str| -> Vec<usize> {
        let bears = |&index: &usize| tables[index].names.iter().any(|own| is_picked(own, name));
        (0..tables.len()).filter(bears).collect()
    };
    // A table with no name of its own goes by its number.
    let own_name = |(table, number): (&FoundTable, usize)| {
        let own = table.names.iter().find(|name| bearers(name).len() == 1);
        own.cloned().unwrap_or(number.to_string())
    };
    let names = || tables.iter().zip(1..).take(40).map(own_name).collect::<Vec<String>>();
    let is_prose = |index: usize| tables[index].sheet.as_ref().is_ok_and(Sheet::is_prose);
    let not_prose: Vec<usize> = (0..tables.len()).filter(|&index| !is_prose(index)).collect();
    let index = match pick {
        _ if tables.is_empty() => {
            return Err(Error::new(format!("{file} holds no table that Respite can read"))
                .help("it reads Markdown's tables, a workbook's sheets, Foundry's RollTables and 5etools' tables"));
        }
        None if tables.len() == 1 => 0,
        None if let [only] = not_prose[..] => only,
        Some(pick) if let [only] = bearers(pick)[..] => only,
        Some(pick)
            if let Ok(number @ 1..) = pick.parse::<usize>()
                && number <= tables.len() =>
        {
            number - 1
        }
        Some(pick) if bearers(pick).is_empty() => {
            let error = Error::new(format!("{file} has no table called `{pick}`"));
            return Err(error.help(hint(pick, names().iter().map(String::as_str))));
        }
        _ => {
            let quoted: Vec<String> = names().iter().map(|name| format!("`{name}`")).collect();
            return Err(Error::new(format!("{file} holds several tables: {}", listing(&quoted)))
                .help(format!("pick one by writing `#{}` after the file's name", names()[0])));
        }
    };
    tables.swap_remove(index).sheet
}

/// A table's text with new text in the cell that starts at `byte`. None for a workbook.
pub fn with_cell(path: &Path, text: &str, byte: usize, new: &str) -> Option<String> {
    match extension(path).as_str() {
        "xlsx" | "ods" => None,
        "md" => markdown::with_cell(text, byte, new),
        "json" => json::with_scalar(text, byte, new),
        _ => delimited::with_cell(text, byte, new),
    }
}
