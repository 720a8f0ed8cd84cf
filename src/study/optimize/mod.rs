//! What would a min-maxer do, and which options are real choices?

mod charts;
mod describe;
mod finding;
mod found;
mod measure;
mod player_charts;
mod players;
mod question;
mod rivals;
mod rows;
mod settled;
mod sheets;

pub use describe::{Facts, answer};
pub use measure::{BestPlay, optimize};
pub use question::{Question, SearchFlags};
pub use rows::in_words;
pub use sheets::{as_typed, scenario_text};

use crate::answer::Products;

pub const PRODUCTS: Products = Products {
    command: "optimize",
    tables: &[
        "best.csv",
        "rows.csv",
        "options.csv",
        "best.yaml",
        "players.csv",
        "who.csv",
        "when.csv",
        "habits.csv",
    ],
    charts: &["best", "options", "players", "who", "when"],
};
