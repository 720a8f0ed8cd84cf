//! Files in, trees of text out: a scenario, and every rulebook that it rests on.

pub mod archive;
pub mod document;
pub mod files;
pub mod keys;
pub mod node;
mod record;
pub mod schema;
mod sheet;
pub mod shipped;
pub mod tables;
pub mod yaml;
