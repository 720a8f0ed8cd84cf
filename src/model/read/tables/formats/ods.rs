//! LibreOffice's workbooks.
//!
//! calamine's reader drops the coin that a cell shows beside its number, and writes out repeated
//! cells by the hundred million. So this reads the XML, of which it needs little.

use std::io::Read;

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::workbook::{CellGrid, Position, damaged, opened};
use super::{FoundTable, is_picked};
use crate::language::diagnostic::{Error, Result};
use crate::model::read::tables::numerals::decimal;

type Xml<'a> = Reader<&'a [u8]>;

pub fn tables(file: &str, bytes: &[u8], pick: Option<&str>) -> Result<Vec<FoundTable>> {
    let (mut zip, mut content) = (opened(file, bytes)?, String::new());
    let mut part = zip.by_name("content.xml").map_err(|cause| damaged(file, cause))?;
    part.read_to_string(&mut content).map_err(|cause| damaged(file, cause))?;
    let mut xml = Reader::from_str(&content);
    xml.config_mut().expand_empty_elements = true;
    let (mut tables, mut grid) = (Vec::new(), CellGrid::new(file));
    loop {
        match xml.read_event().map_err(|cause| damaged(file, cause))? {
            Event::Start(table) if table.name().as_ref() == "table:table" => {
                let name = attribute(&table, "table:name").unwrap_or_default();
                let is_passed_over = pick
                    .is_some_and(|pick| !is_picked(&name, pick) && pick.parse::<usize>().is_err());
                let sheet = match is_passed_over {
                    true => Err(Error::new("this sheet was not picked")),
                    false => Ok(fill(&mut grid, &mut xml, file).and_then(|()| grid.sheet(&name))?),
                };
                tables.push(FoundTable { names: vec![name], sheet });
            }
            Event::Eof => return Ok(tables),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let value = element.try_get_attribute(name).ok()??.value;
    quick_xml::escape::unescape(&value).ok().map(String::from)
}

fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|it| it.parse().ok()).unwrap_or(1).max(1)
}

fn fill(grid: &mut CellGrid, xml: &mut Xml, file: &str) -> Result<()> {
    let ((mut row, mut column), mut rows): (Position, u32) = ((0, 0), 0);
    let mut merged = Vec::new();
    loop {
        match xml.read_event().map_err(|cause| damaged(file, cause))? {
            Event::Start(element) if element.name().as_ref() == "table:table-row" => {
                (row, column, rows) =
                    (row.saturating_add(rows), 0, count(&element, "table:number-rows-repeated"));
            }
            Event::Start(cell) if cell.name().as_ref().ends_with("table-cell") => {
                let text = shown(&cell, &words(xml, &cell).map_err(|cause| damaged(file, cause))?);
                let end = column.saturating_add(count(&cell, "table:number-columns-repeated"));
                if !text.trim().is_empty() {
                    let mut all = (row..row.saturating_add(rows))
                        .flat_map(|row| (column..end).map(move |column| (row, column)));
                    all.try_for_each(|position| grid.put(position, &text))?;
                    let [down, across] = ["rows", "columns"]
                        .map(|it| count(&cell, &format!("table:number-{it}-spanned")) - 1);
                    merged.extend((down > 0 || across > 0).then_some([
                        (row, column),
                        (row.saturating_add(down), column.saturating_add(across)),
                    ]));
                }
                column = end;
            }
            Event::End(element) if element.name().as_ref() == "table:table" => {
                return merged.into_iter().try_for_each(|[first, last]| grid.merge(first, last));
            }
            Event::Eof => return Err(damaged(file, "it is cut short")),
            _ => {}
        }
    }
}

/// The text that a cell shows, without its comments.
fn words(xml: &mut Xml, cell: &BytesStart) -> quick_xml::Result<String> {
    let mut text = String::new();
    loop {
        match xml.read_event()? {
            Event::Text(part) => text += &part.xml10_content(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                Some(c) => text.push(c),
                None => {
                    text += resolve_predefined_entity(&entity.xml10_content()).unwrap_or_default()
                }
            },
            Event::Start(element) => match element.name().as_ref() {
                "office:annotation" | "draw:frame" => _ = xml.read_to_end(element.name())?,
                "text:s" | "text:tab" => text.push(' '),
                "text:p" | "text:line-break" => text.push('\n'),
                _ => {}
            },
            Event::End(element) if element.name() != cell.name() => {}
            Event::End(_) | Event::Eof => return Ok(text.trim().to_owned()),
            _ => {}
        }
    }
}

/// A number is taken as stored, since what is shown may be rounded, with the unit that is shown.
fn shown(cell: &BytesStart, words: &str) -> String {
    let number = attribute(cell, "office:value").and_then(|it| it.parse::<f64>().ok());
    let is_figure = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'’+-−()/".contains(c);
    match (attribute(cell, "office:value-type").as_deref(), number) {
        _ if words.starts_with('#') || words.starts_with("Err:") => words.to_owned(),
        (Some("percentage"), Some(share)) => format!("{}%", decimal(share * 100.0)),
        (Some("float" | "currency"), Some(number)) => {
            let unit = words.trim_matches(is_figure);
            format!("{} {}", decimal(number), if unit == "E" { "" } else { unit })
        }
        (Some("date"), _) => attribute(cell, "office:date-value").unwrap_or_default(),
        (Some("boolean"), _) => attribute(cell, "office:boolean-value").unwrap_or_default(),
        (None, _) if let Some(formula) = attribute(cell, "table:formula") => format!("= {formula}"),
        _ => words.to_owned(),
    }
}
