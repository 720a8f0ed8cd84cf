//! One trajectory, day by day.

use serde::{Serialize, Serializer};

use super::sheet::Field;
use crate::model::game::campaign::When;

#[derive(Serialize)]
pub struct Log {
    pub plan: String,
    /// Counted from 1.
    pub run: u64,
    pub day_name: String,
    pub cycles: u32,
    /// How it ended, in a sentence. Empty if the trajectory failed.
    pub outcome: String,
    #[serde(rename = "log")]
    pub lines: Vec<Line>,
    pub is_cut_off: bool,
    /// Empty if the trajectory failed.
    pub metrics: Vec<FinalMetric>,
    /// The same, in words.
    pub ending: Vec<String>,
}

/// All that one rule did for one member at one go.
#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    pub when: When,
    pub rule: String,
    pub member: String,
    pub steps: Vec<String>,
}

#[derive(Serialize)]
pub struct FinalMetric {
    pub metric: String,
    pub member: Option<String>,
    #[serde(serialize_with = "exact")]
    pub value: f64,
}

fn exact<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Field::exact(*value).serialize(serializer)
}
