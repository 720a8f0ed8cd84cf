//! The files of `scenarios/`, each with its name less `.yaml`, as `build.rs` embeds them.

use crate::language::diagnostic::{Error, Result};
use crate::language::text::{fold, hint};

type Shipped = &'static [(&'static str, &'static str)];

pub const BUILT_IN: Shipped = include!(concat!(env!("OUT_DIR"), "/rulebooks.rs"));

/// A scenario for each built-in rulebook, and `own` and `own-rules` for a new game.
pub const STARTERS: Shipped = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

/// The scenarios, and the rulebooks that are not built in.
pub const EXAMPLES: Shipped = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The name and text of a built-in rulebook, in whatever case its name is typed.
pub fn built_in(name: &str) -> Result<(&'static str, &'static str)> {
    BUILT_IN.iter().copied().find(|(known, _)| *known == fold(name)).ok_or_else(|| {
        Error::new(format!("`{name}` is not a built-in rulebook"))
            .help(hint(name, BUILT_IN.iter().map(|(name, _)| *name)))
    })
}
