//! Answers in, text and pictures out. It plays nothing, and works nothing out.

pub mod csv;
pub mod html;
pub mod log;
pub mod markdown;
pub mod picture;
pub mod terminal;
