//! A baseline: a scenario with its rules written in place, and the figures that were accepted.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::read::document::{Document, MOST_STORED_BYTES, check_format};
use super::read::files::{Files, NoFiles, cannot_read, read_text};
use super::read::keys::FORMAT;
use super::read::node::{KeyValue, Node};
use super::read::yaml;
use super::scenario::{Adjustments, Scenario};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::text::fold;

const HEADING: &str =
    "# The accepted balance of one scenario. `respite check --update` writes this file.";
/// YAML that is cut short is often still YAML. Baselines of version 0.1.0 have neither line.
const PROMISE_OF_END: &str = "# It is whole if it has the line that says so, at its end.";
const END: &str = "# The baseline is whole.";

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
    /// One for each party, or just one if there are no `parties`.
    pub records: Vec<Record>,
}

#[derive(Clone)]
pub struct Record {
    pub scenario: Arc<Scenario>,
    pub figures: Vec<Figure>,
}

fn damaged(path: &Path, sign: Error) -> Error {
    sign.sign_of(format!("the baseline {} is damaged", path.display()))
        .help("restore it, or delete it and use `--update`")
}

fn cut_short(path: &Path, text: &str) -> Error {
    let end = Origin::at_byte(&path.display().to_string(), text, text.trim_end().len());
    damaged(path, end.error("it is cut short"))
}

/// A baseline's text, its tree and its `source`.
fn open(files: &dyn Files, path: &Path) -> Result<(String, Node, String)> {
    files.open(path).map_err(|cause| cannot_read(files, path, &cause))?;
    let text = read_text(files, path, MOST_STORED_BYTES).map_err(|sign| damaged(path, sign))?;
    let root = yaml::parse(&path.display().to_string(), &text);
    let root = root.map_err(|sign| damaged(path, sign))?;
    let Some(source) = root.get("respite").and(root.given("source")) else {
        if text.starts_with(HEADING) || HEADING.starts_with(&text) {
            return Err(cut_short(path, &text));
        }
        let error = root.error("this file is not a baseline");
        return Err(error.help("move it, or keep the baselines elsewhere with `--baselines`"));
    };
    check_format(&root)?;
    let source = source.text("a path")?.text().to_owned();
    Ok((text, root, source))
}

/// Reads only as far as is needed to know whose baseline a file is.
pub fn source(files: &dyn Files, path: &Path) -> Result<String> {
    open(files, path).map(|(_, _, source)| source)
}

impl Baseline {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let (text, root, source) = open(files, path)?;
        let has = |wanted: &str| text.lines().any(|line| line == wanted);
        let is_whole = root.given("scenario").is_some() && (has(END) || !has(PROMISE_OF_END));
        let figures = root.given("figures").filter(|_| is_whole);
        let figures = figures.ok_or_else(|| cut_short(path, &text))?;
        let of_plan = |(plan, figures): &KeyValue| {
            map_all(figures.entries("a plan's figures")?, |entry| figure(plan.written(), entry))
        };
        let contents = || {
            let document = Document::of_file(files, root.clone(), path)?;
            let scenario = Scenario::new(document, Adjustments::default())?;
            let records = map_all(scenario.each_party()?, |scenario| {
                let own = scenario.party_name().map_or(Some(figures), |it| figures.get(&fold(it)));
                let own = own.ok_or_else(|| figures.error("a party has no figures"))?;
                let figures = map_all(own.entries("`figures`")?, of_plan)?.concat();
                Ok(Record { scenario, figures })
            })?;
            Ok(Baseline { source, records })
        };
        contents().map_err(|sign| damaged(path, sign))
    }

    /// The file's text, which has been read back to be sure that it opens.
    pub fn text(scenario: &Scenario, source: &str, records: &[Record]) -> Result<String> {
        let mut all = json!({});
        for Record { scenario, figures } in records {
            let by_plan = match scenario.party_name() {
                Some(party) => &mut all[party],
                None => &mut all,
            };
            *by_plan = json!({});
            for Figure { plan, column, mean, sd } in figures {
                by_plan[plan][column] = Value::from(format!("mean {mean}, sd {}", *sd as f32));
            }
        }
        let file = json!({ "format": FORMAT, "respite": env!("CARGO_PKG_VERSION"), "source": source, "figures": all, "scenario": scenario.standalone() });
        let text = format!("{HEADING}\n{PROMISE_OF_END}\n{}{END}\n", yaml::write(&file)?);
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
    let (mean, sd) =
        numbers.ok_or_else(|| text.error("this is not a figure like `mean 4.5, sd 1.2`"))?;
    Ok(Figure { plan: plan.into(), column: column.written().into(), mean, sd })
}
