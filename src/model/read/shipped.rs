//! The files of `scenarios/`, each with its name less `.yaml`, as `build.rs` embeds them.

type Shipped = &'static [(&'static str, &'static str)];

pub const BUILT_IN: Shipped = include!(concat!(env!("OUT_DIR"), "/rulebooks.rs"));

/// A scenario for each built-in rulebook, and `own` and `own-rules` for a new game.
pub const STARTERS: Shipped = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

/// The scenarios, and the rulebooks that are not built in.
pub const EXAMPLES: Shipped = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
