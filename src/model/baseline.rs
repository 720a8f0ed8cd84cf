//! A baseline: a scenario with its rules written in place, and the figures that were accepted.

use std::path::Path;

use serde_json::{Value, json};

use super::read::document::{Document, check_format};
use super::read::files::{Files, NoFiles, read_yaml};
use super::read::keys::FORMAT;
use super::read::node::{KeyValue, Node};
use super::read::yaml;
use super::scenario::Scenario;
use crate::language::diagnostic::{Result, map_all};
use crate::language::limits;

/// It holds several files, each of which may be as large as a file may.
const MOST_BYTES: usize = 16 * limits::FILE_BYTES;
const HEADING: &str =
    "# The accepted balance of one scenario. `respite check --update` writes this file.\n";

#[derive(Clone, Debug)]
pub struct Figure {
    pub plan: String,
    /// `metric` or `metric[member]`.
    pub column: String,
    pub mean: f64,
    pub sd: f64,
}

pub struct Baseline {
    /// The scenario's path from the baseline's folder.
    pub source: String,
    pub document: Document,
    pub figures: Vec<Figure>,
}

/// Reads only as far as is needed to know whose baseline a file is.
pub fn source(files: &dyn Files, path: &Path) -> Result<(String, Node)> {
    let root = read_yaml(files, path, MOST_BYTES).map_err(|error| {
        error.note("if the baseline is damaged, restore it, or delete it and use `--update`")
    })?;
    check_format(&root)?;
    let source = root.get("respite").and(root.get("source")).ok_or_else(|| {
        root.at
            .error("this file is not a baseline")
            .help("move it, or keep the baselines elsewhere with `--baselines`")
    })?;
    Ok((source.text("a path")?.text().to_owned(), root))
}

impl Baseline {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let (source, root) = source(files, path)?;
        let (Some(figures), Some(_)) = (root.given("figures"), root.given("scenario")) else {
            return Err(root
                .at
                .error("this baseline is cut short")
                .help("restore it, or write it again with `--update`"));
        };
        let of_plan = |(plan, figures): &KeyValue| {
            map_all(figures.entries("a plan's figures")?, |entry| figure(plan.written(), entry))
        };
        let figures = map_all(figures.entries("`figures`")?, of_plan)?.concat();
        Ok(Baseline { source, figures, document: Document::of_file(files, root, path)? })
    }

    /// The file's text, which has been read back to be sure that it opens.
    pub fn text(scenario: &Scenario, source: &str, figures: &[Figure]) -> Result<String> {
        let mut by_plan = json!({});
        for Figure { plan, column, mean, sd } in figures {
            by_plan[plan][column] = Value::from(format!("mean {mean}, sd {}", *sd as f32));
        }
        let file = json!({ "format": FORMAT, "respite": env!("CARGO_PKG_VERSION"), "source": source, "figures": by_plan, "scenario": scenario.standalone() });
        let text = HEADING.to_owned() + &yaml::write(&file)?;
        Document::of_file(&NoFiles, yaml::parse("the new baseline", &text)?, Path::new(""))
            .map(|_| text)
    }
}

fn figure(plan: &str, (column, node): &KeyValue) -> Result<Figure> {
    let text = node.text("a figure")?;
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let numbers = text
        .text()
        .strip_prefix("mean ")
        .and_then(|rest| rest.split_once(", sd "))
        .and_then(|(mean, sd)| number(mean).zip(number(sd)));
    let (mean, sd) = numbers.ok_or_else(|| {
        text.error("this is not a figure like `mean 4.5, sd 1.2`")
            .help("restore the baseline, or write it again with `--update`")
    })?;
    Ok(Figure { plan: plan.into(), column: column.written().into(), mean, sd })
}
