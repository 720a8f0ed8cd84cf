//! Suggested corrections, as data that `respite fix` and the page can apply.

use super::origin::Origin;

#[derive(Clone, Debug)]
pub struct Rewrite {
    /// What the user is told to write.
    pub spelling: String,
    /// Completes the advice, as "to subtract" does in "write `2 - 12` to subtract".
    pub purpose: String,
    /// Whether it gives the figures that Respite 0.1 gave for the refused text.
    pub keeps_figures: bool,
    pub edits: Vec<(Origin, Replacement)>,
}

#[derive(Clone, Debug)]
pub enum Replacement {
    /// New text for that stretch.
    Text(String),
    /// Keys to set in the mapping that holds that scalar.
    Beside(Vec<(&'static str, String)>),
    /// A mapping in that scalar's place.
    Mapping(Vec<(&'static str, String)>),
}

impl Rewrite {
    pub fn new(at: &Origin, spelling: impl Into<String>, purpose: impl Into<String>) -> Self {
        let spelling = spelling.into();
        let edits = vec![(at.clone(), Replacement::Text(spelling.clone()))];
        Rewrite { spelling, purpose: purpose.into(), keeps_figures: false, edits }
    }

    /// For a spelling that is a sum: it gets brackets unless it stands alone.
    pub fn of_sum(at: &Origin, sum: &str, purpose: impl Into<String>) -> Self {
        let scalar = at.scalar();
        let (before, after) = scalar.around(at);
        let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
        let opens = before.is_empty() || before.ends_with(['(', ',', '=', '<', '>', ';', '\n']);
        let closes = after.is_empty()
            || after.starts_with([')', ',', '=', '<', '>', ';', '\n', '#'])
            || after.starts_with("if ");
        Rewrite::new(at, if opens && closes { sum.to_owned() } else { format!("({sum})") }, purpose)
    }

    /// Sets a key in the mapping that holds the scalar `beside`.
    pub fn adding_key(beside: &Origin, key: &'static str, value: &str, purpose: &str) -> Self {
        let edits = vec![(beside.clone(), Replacement::Beside(vec![(key, value.into())]))];
        Rewrite { edits, ..Rewrite::new(beside, format!("{key}: {value}"), purpose) }
    }

    /// Respells these stretches, in place of the one that it was made for.
    pub fn respelling(self, parts: impl Iterator<Item = (Origin, String)>) -> Self {
        Rewrite { edits: parts.map(|(at, new)| (at, Replacement::Text(new))).collect(), ..self }
    }

    pub fn keeping_figures(self) -> Self {
        Rewrite { keeps_figures: true, ..self }
    }

    /// False for one in a flag, or in text that was put together from several cells.
    pub fn is_applicable(&self) -> bool {
        self.edits.iter().all(|(at, _)| at.is_rewritable())
    }

    pub fn advice(&self) -> String {
        format!("`{}` {}", self.spelling, self.purpose).trim_end().to_owned()
    }
}
