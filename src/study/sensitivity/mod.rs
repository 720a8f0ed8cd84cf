//! Which of a rulebook's assumed numbers change the results most?

mod describe;
mod measure;

use std::sync::Arc;

use serde::Deserialize;

use super::{FrontEnd, Study};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::scenario::Scenario;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SensitivityQuestion"))]
pub struct Question {
    /// The params to move [default: every assumed one]
    #[cfg_attr(feature = "cli", arg(value_name = "PARAM"))]
    #[serde(skip)]
    params: Vec<String>,
}

impl Study for Question {
    fn answer(&self, scenario: Arc<Scenario>, front_end: &impl FrontEnd) -> Result<()> {
        let names = self.params.iter().flat_map(|names| names.split(','));
        let named: Vec<Word> =
            names.map(|name| Word::new(Origin::loose("the command", name))).collect();
        front_end.deliver(&describe::PRODUCTS, |progress| {
            Ok(describe::answer(&measure::sensitivity(scenario, &named, progress)?))
        })
    }
}
