//! Files in, trees of text out: a scenario, and every rulebook that it rests on.

pub mod archive;
pub mod document;
pub mod files;
mod json;
pub mod keys;
pub mod node;
pub mod schema;
pub mod shipped;
pub mod tables;
pub mod yaml;
