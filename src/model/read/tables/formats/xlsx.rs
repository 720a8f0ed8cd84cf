//! Excel's workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::workbook::{CellGrid, damaged, opened};
use super::{FoundTable, is_picked};
use crate::language::diagnostic::{Error, Result};
use crate::model::read::tables::numerals::decimal;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A hidden sheet counts only if it is picked.
pub fn tables(file: &str, bytes: &[u8], pick: Option<&str>) -> Result<Vec<FoundTable>> {
    opened(file, bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(|cause| damaged(file, cause))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    let is_it = |name: &str| pick.is_some_and(|pick| is_picked(name, pick));
    sheets.retain(|it| {
        it.typ == SheetType::WorkSheet && (it.visible == SheetVisible::Visible || is_it(&it.name))
    });
    let (has_pick, mut grid) = (sheets.iter().any(|it| is_it(&it.name)), CellGrid::new(file));
    let tables = sheets.into_iter().map(|sheet| {
        let filled = match has_pick && !is_it(&sheet.name) {
            true => Err(Error::new("this sheet was not picked")),
            false => fill(&mut grid, &mut workbook, file, &sheet.name),
        };
        FoundTable { sheet: filled.and(grid.sheet(&sheet.name)), names: vec![sheet.name] }
    });
    Ok(tables.collect())
}

fn fill(grid: &mut CellGrid, workbook: &mut Workbook, file: &str, sheet: &str) -> Result<()> {
    let failed = |cause| damaged(file, cause);
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(failed)?;
    // A program that writes formulas may leave them with no value, which must not pass for 0.
    while let Some(cell) = cells.next_cell_with_formula().map_err(failed)? {
        if let (DataRef::Empty, Some(formula)) = (cell.value, cell.formula) {
            grid.put(cell.pos, &format!("= {formula}"))?;
        }
    }
    drop(cells);
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(failed)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(failed)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        grid.put(
            cell.get_position(),
            &shown(cell.get_value(), format.map_or("", |it| &it.format_code)),
        )?;
    }
    drop(cells);
    let merged = workbook.merge_cells_by_sheet_name(sheet).map_err(failed)?;
    merged.iter().try_for_each(|area| grid.merge(area.start, area.end))
}

fn shown(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Int(number) => with_unit(*number as f64, format),
        DataRef::Float(number) => with_unit(*number, format),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// A number with the coin or the `%` that its format shows beside it, as `0 "gp"` does.
fn with_unit(number: f64, format: &str) -> String {
    let (mut unit, mut is_percent) = (String::new(), false);
    let mut code = format.split(';').next().unwrap_or_default().chars();
    while let Some(c) = code.next() {
        match c {
            '"' => unit.extend(code.by_ref().take_while(|&c| c != '"')),
            '\\' => unit.extend(code.next()),
            '_' | '*' => _ = code.next(),
            '[' => {
                let inside: String = code.by_ref().take_while(|&c| c != ']').collect();
                unit += inside
                    .strip_prefix('$')
                    .and_then(|it| it.split('-').next())
                    .unwrap_or_default();
            }
            '%' => is_percent = true,
            c if c == '$' || !c.is_ascii() => unit.push(c),
            _ => {}
        }
    }
    match is_percent {
        true => format!("{}%", decimal(number * 100.0)),
        false => format!("{} {}", decimal(number), unit.trim_matches([' ', '+', '(', ')'])),
    }
}
