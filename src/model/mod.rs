//! YAML in, a checked scenario out: `extends` merged, `set` applied, every name looked up, and
//! every part knowing where it was written.

pub mod baseline;
mod blocks;
mod build;
pub mod checks;
pub mod document;
mod draft;
pub mod game;
pub mod inputs;
pub mod keys;
mod metrics;
mod names;
pub mod node;
pub mod overrides;
pub mod owner;
pub mod plan;
pub mod possible;
mod resolve;
pub mod scenario;
mod slips;
pub mod tree;
mod unread;
pub mod yaml;
