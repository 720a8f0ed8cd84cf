//! The flags that several commands share, and those of each command that is not a plain study.

use std::path::PathBuf;

use clap::Args;

use crate::study::optimize::SearchFlags;
use crate::study::{run, trace};

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct GlobalFlags {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Print nothing but warnings and errors
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// Flags that change what is played.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "What is played")]
pub struct PlayFlags {
    /// Trajectories for each plan, such as 20000, 250k or 1M
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub runs: Option<String>,
    /// Picks the dice
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// The most days played
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub days: Option<String>,
    /// How many adventures, each with its downtime
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub cycles: Option<String>,
    /// Change a param, choice.option.field, party.value or members.name.value
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Play only this plan; may be given more than once
    #[arg(long, value_name = "NAME")]
    pub plan: Vec<String>,
    /// Answer for only this one of the scenario's `parties`
    #[arg(long, value_name = "NAME")]
    pub party: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The report")]
pub struct ReportFlags {
    /// The report's folder [default: reports/ and the scenario's name]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write tables only: no PNG or HTML
    #[arg(long)]
    pub no_charts: bool,
    /// Write each chart as SVG too
    #[arg(long, conflicts_with = "no_charts")]
    pub svg: bool,
    /// Open the report in a browser
    #[arg(long, conflicts_with = "no_charts")]
    pub open: bool,
}

#[derive(Args, Clone)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    #[command(flatten)]
    pub terms: run::Terms,
    /// Run again whenever the scenario or its rulebooks are saved, and show what changed
    #[arg(long)]
    pub watch: bool,
    /// Also write a row for each of the first N trajectories to trajectories.csv
    #[arg(long, value_name = "N", conflicts_with = "exact")]
    pub trajectories: Option<String>,
    /// Print the results in Markdown
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    #[command(flatten)]
    pub play: PlayFlags,
    #[command(flatten)]
    pub output: ReportFlags,
}

/// The command line of a study that answers one question about one scenario.
#[derive(Args)]
pub struct StudyArgs<Question: Args> {
    /// A scenario file
    pub scenario: PathBuf,
    #[command(flatten)]
    pub question: Question,
    #[command(flatten)]
    pub play: PlayFlags,
    #[command(flatten)]
    pub output: ReportFlags,
}

#[derive(Args)]
pub struct Trace {
    /// A scenario file
    pub scenario: PathBuf,
    #[command(flatten)]
    pub question: trace::Question,
    /// Print the compiled program and its tape instead, to debug Respite itself
    #[arg(long, hide = true)]
    pub program: bool,
    #[command(flatten)]
    pub play: PlayFlags,
}

#[derive(Args)]
pub struct Lint {
    /// Rulebooks, scenarios, folders of them, or built-in names
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub play: PlayFlags,
}

#[derive(Args)]
pub struct Fix {
    /// Scenarios, rulebooks, or folders of them. The files that they name are fixed too
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Do not ask: take the spellings that give the figures of Respite 0.1
    #[arg(long)]
    pub keep: bool,
}

#[derive(Args)]
pub struct Rules {
    /// A built-in rulebook's name, or the path of a rulebook or a scenario
    pub name: Option<String>,
    /// Print its price lists, roll tables and rules as a book would, in Markdown
    #[arg(long, requires = "name", conflicts_with = "source")]
    pub book: bool,
    /// Print it as a web page, to open and print
    #[arg(long, requires = "name", conflicts_with_all = ["source", "markdown"])]
    pub html: bool,
    /// Print it as Markdown
    #[arg(long, requires = "name")]
    pub markdown: bool,
    /// Print a built-in rulebook's own YAML, to copy
    #[arg(long, requires = "name", conflicts_with = "markdown")]
    pub source: bool,
}

#[derive(Args)]
pub struct Diff {
    /// The scenario before the change
    pub old: PathBuf,
    /// The scenario after it. With two files, --set applies to both; with one, it is the change
    pub new: Option<PathBuf>,
    /// Compare with the same scenario under this rulebook
    #[arg(long, value_name = "FILE", conflicts_with = "new")]
    pub rules: Option<String>,
    /// Also search both sides for the best play, and say how it and the verdicts moved
    #[arg(long, alias = "optimise")]
    pub optimize: bool,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub play: PlayFlags,
    #[command(flatten)]
    pub output: ReportFlags,
}

#[derive(Args)]
pub struct Check {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// Accept today's figures as the baseline
    #[arg(long, conflicts_with_all = ["plan", "party"])]
    pub update: bool,
    /// Where the baselines are kept
    #[arg(long, value_name = "DIR", default_value = BASELINES)]
    pub baselines: PathBuf,
    /// Print a summary in Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    #[command(flatten)]
    pub play: PlayFlags,
    #[command(flatten)]
    pub output: ReportFlags,
}

pub const BASELINES: &str = "reports/baselines";

#[derive(Args)]
pub struct Roll {
    /// Dice, such as 2d6 or "4d6kh3 + 2"
    #[arg(required = true, value_name = "EXPRESSION")]
    pub expressions: Vec<String>,
    /// A rulebook whose dice, coins and formulas may be used
    #[arg(long, value_name = "RULEBOOK")]
    pub rules: Option<String>,
    /// Change one of its params
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    #[command(flatten)]
    pub output: ReportFlags,
}

#[derive(Args)]
pub struct Serve {
    /// A scenario, or a folder of them
    #[arg(default_value = ".", value_name = "FILE or FOLDER")]
    pub path: PathBuf,
    /// The port on this machine [default: a free one]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
}

#[derive(Args)]
pub struct New {
    /// The scenario to write. A built-in rulebook's name alone also picks that game
    #[arg(default_value = "scenario.yaml")]
    pub file: PathBuf,
    /// The built-in rulebook to write it for; `respite rules` lists them
    #[arg(long, value_name = "NAME")]
    pub rules: Option<String>,
    /// Write a small rulebook of your own beside it
    #[arg(long, conflicts_with = "rules")]
    pub rulebook: bool,
}
