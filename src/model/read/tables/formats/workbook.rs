//! What xlsx and ods share: the limits on a zipped file, and a sheet as text that a message can quote.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use indexmap::IndexSet;
use zip::ZipArchive;

use crate::language::diagnostic::{Error, Result};
use crate::language::limits;
use crate::language::origin::{Origin, Source};
use crate::model::read::tables::sheet::{Sheet, too_large, unpadded};

const MOST_UNPACKED_BYTES: u64 = 32 << 20;
const MOST_PARTS: usize = 4_096;
/// Of all the cells that are read from one file. Each cell counts for at least `CELL_BYTES`.
const MOST_TEXT_BYTES: usize = 8 << 20;
const CELL_BYTES: usize = 32;

pub fn damaged(name: &str, cause: impl Display) -> Error {
    Error::new(format!("{name} cannot be read as a workbook: {cause}"))
        .help("open it in the spreadsheet and save it again, with no password")
}

/// Unpacks every part once, since the sizes that a zip file states may be false.
pub fn opened<'a>(name: &str, bytes: &'a [u8]) -> Result<ZipArchive<Cursor<&'a [u8]>>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(name, cause))?;
    let mut room = MOST_UNPACKED_BYTES;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(|cause| damaged(name, cause))?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink())
            .map_err(|cause| damaged(name, cause))?;
        let left = room.checked_sub(size).filter(|_| index < MOST_PARTS);
        room = left.ok_or_else(|| too_large(name, "32 MiB once it is unpacked"))?;
    }
    Ok(zip)
}

/// A row and a column, from 0.
pub type Position = (u32, u32);

/// The filled cells of one sheet after another.
pub struct CellGrid<'a> {
    file: &'a str,
    cells: BTreeMap<Position, String>,
    room: usize,
}

impl<'a> CellGrid<'a> {
    pub fn new(file: &'a str) -> Self {
        CellGrid { file, cells: BTreeMap::new(), room: MOST_TEXT_BYTES }
    }

    pub fn put(&mut self, position: Position, text: &str) -> Result<()> {
        let text = unpadded(text);
        if !text.is_empty() {
            let size = text.len().max(CELL_BYTES);
            if size > self.room || position.0 as usize > limits::CELLS {
                return Err(too_large(self.file, "250,000 filled cells, or 8 MiB of text"));
            }
            self.room -= size;
            self.cells.insert(position, text.to_owned());
        }
        Ok(())
    }

    /// A merged cell's text holds for each row and column that it covers. One that is alone in its
    /// row is a title or a subheading.
    pub fn merge(&mut self, first: Position, last: Position) -> Result<()> {
        let Some(text) = self.cells.get(&first).cloned() else { return Ok(()) };
        if last.1 > first.1 && self.cells.range((first.0, 0)..=(first.0, u32::MAX)).count() == 1 {
            return self.put(first, &format!("{}:", text.trim_end_matches(':')));
        }
        (first.0..=last.0)
            .flat_map(|row| (first.1..=last.1).map(move |column| (row, column)))
            .try_for_each(|at| self.put(at, &text))
    }

    /// Takes the cells that were put. A row's number is its line in the text.
    pub fn sheet(&mut self, name: &str) -> Result<Sheet> {
        let (cells, name) = (std::mem::take(&mut self.cells), format!("{}#{name}", self.file));
        let mut columns: IndexSet<u32> = cells.keys().map(|(_, column)| *column).collect();
        columns.sort();
        let rows: IndexSet<u32> = cells.keys().map(|(row, _)| *row).collect();
        if rows.len() * columns.len() > limits::CELLS {
            return Err(too_large(&name, "a million cells"));
        }
        let (mut text, mut starts, mut line) = (String::new(), Vec::new(), 0);
        for &row in &rows {
            text += &"\n".repeat((row - std::mem::replace(&mut line, row)) as usize);
            for (place, &column) in columns.iter().enumerate() {
                text += if place == 0 { "" } else { " | " };
                let cell = cells.get(&(row, column)).map_or("", String::as_str);
                starts.push((text.len(), cell));
                text += &cell.replace('\n', " ");
            }
        }
        let source = Source::new(&name, text);
        let cell = |&(byte, text): &(usize, &str)| Origin::new(&source, byte, "").reworded(text);
        let lines = starts.chunks(columns.len().max(1));
        Sheet::new(&name, lines.map(|line| line.iter().map(cell).collect()).collect())
    }
}
