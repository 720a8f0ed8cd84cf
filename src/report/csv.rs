//! Frames as CSV that a spreadsheet opens safely, and as JSON.

use polars::prelude::{AnyValue, Column, CsvWriter, DataFrame, SerWriter};
use rayon::prelude::*;
use serde_json::Value;

use crate::analysis::frames::failed;
use crate::language::diagnostic::Result;
use crate::language::text::harmless;

/// A spreadsheet would run text that starts with one of these as a formula.
fn starts_a_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

fn as_text(text: &str) -> String {
    format!("{}{}", if starts_a_formula(text) { "'" } else { "" }, harmless(text))
}

/// With `header`, it starts with the byte-order mark that Excel needs to read UTF-8.
pub fn bytes(frame: &DataFrame, header: bool) -> Result<Vec<u8>> {
    const ROWS_AT_A_TIME: usize = 1_024;
    let write_part = |part: usize| {
        write(&frame.slice((part * ROWS_AT_A_TIME) as i64, ROWS_AT_A_TIME), header && part == 0)
    };
    let parts = (0..frame.height().div_ceil(ROWS_AT_A_TIME).max(1)).into_par_iter().map(write_part);
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}

fn write(frame: &DataFrame, header: bool) -> Result<Vec<u8>> {
    let guard = |column: &Column| {
        let name = as_text(column.name()).into();
        match column.str() {
            Ok(texts)
                if texts.iter().flatten().any(|text| {
                    starts_a_formula(text)
                        || !text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
                }) =>
            {
                Column::new(name, texts.iter().map(|text| text.map(as_text)).collect::<Vec<_>>())
            }
            _ => column.clone().with_name(name),
        }
    };
    let mut guarded = DataFrame::new(frame.height(), frame.columns().iter().map(guard).collect())
        .map_err(failed)?;
    let mut bytes = Vec::new();
    CsvWriter::new(&mut bytes)
        .include_bom(header)
        .include_header(header)
        .n_threads(1)
        .finish(&mut guarded)
        .map_err(failed)?;
    Ok(bytes)
}

/// An object for each row.
pub fn json(frame: &DataFrame) -> Value {
    let field = |column: &Column, row: usize| match column.get(row) {
        Ok(AnyValue::String(text)) => text.into(),
        Ok(AnyValue::Int64(number)) => number.into(),
        Ok(AnyValue::Float64(number)) => number.into(),
        _ => Value::Null,
    };
    let object = |row| {
        frame
            .columns()
            .iter()
            .map(|column| (column.name().as_str(), field(column, row)))
            .collect::<Value>()
    };
    (0..frame.height()).map(object).collect()
}
