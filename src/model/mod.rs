//! YAML in, a checked scenario out: `extends` merged, `set` applied, every name looked up, and
//! every part knowing where it was written. Each part uses only those before it.

pub mod read;

pub mod edit;
pub mod merge;

pub mod game;
mod migrate;

pub mod check;

pub mod build;

pub mod parties;
pub mod search;

pub mod scenario;

pub mod settings;

pub mod knob;

pub mod address;

pub mod mentions;

pub mod baseline;
pub mod fix;
pub mod inputs;
pub mod prices;

pub mod write_back;
