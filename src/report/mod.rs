//! Answers in, text and pictures out. It plays nothing, and works nothing out.

pub mod csv;
pub mod html;
pub mod log;
pub mod markdown;
pub mod picture;
pub mod terminal;

use crate::language::diagnostic::{Error, Result};

pub fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string_pretty(value)
        .map_err(|cause| Error::new(format!("cannot write JSON: {cause}")))
}
