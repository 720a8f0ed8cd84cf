//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

#[derive(Parser)]
#[command(name = "respite", version, max_term_width = 100)]
#[command(about = "Finds out which downtime plan is worth its price, and what a rule change does")]
#[command(
    after_help = "Start with:\n  respite serve\n\nOr, in the terminal:\n  respite new party.yaml\n  respite run party.yaml\n\n\
    Exit status: 0 done; 1 check, tune or lint found the design wanting; 2 bad input, or a file could not be read or written."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct Common {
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

#[derive(Subcommand)]
pub enum Command {
    /// Open the workbench in a browser: turn knobs, build plans and ask every question
    #[command(after_help = "Examples:\n  respite serve\n  respite serve party.yaml")]
    Serve(Serve),
    /// Compare a scenario's plans
    #[command(
        after_help = "Examples:\n  respite run party.yaml --open\n  respite run party.yaml --runs 50k --set party.purse=£5"
    )]
    Run(Run),
    /// Search for the best play, and see which options are real choices
    #[command(
        alias = "optimise",
        after_help = "Examples:\n  respite optimize party.yaml --open\n  respite optimize party.yaml --worth 10p --forbid activity.work\n  respite optimize party.yaml --minimize days --want \"spent.p95 < £20\""
    )]
    Optimize(Optimize),
    /// Show one trajectory, day by day and die by die
    #[command(
        after_help = "Examples:\n  respite trace party.yaml --plan basic --run 7\n  respite trace party.yaml --plan basic --pick days=max"
    )]
    Trace(Trace),
    /// Find what is wrong or dead in a rulebook or a scenario
    #[command(after_help = "Example:\n  respite lint my-rules.yaml party.yaml")]
    Lint(Lint),
    /// Rewrite the spellings that Respite refuses, and change nothing else
    #[command(after_help = "Examples:\n  respite fix party.yaml\n  respite fix scenarios --keep")]
    Fix(Fix),
    /// Measure what a change does, on the same dice
    #[command(
        after_help = "Examples:\n  respite diff old.yaml new.yaml\n  respite diff party.yaml --set party.purse=£5\n  respite diff party.yaml --rules house-rules.yaml"
    )]
    Diff(Diff),
    /// See whether the balance has moved since it was accepted, and whether the intents hold
    #[command(
        after_help = "Examples:\n  respite check party.yaml --update\n  respite check scenarios --markdown"
    )]
    Check(Check),
    /// See how the outcome follows a number
    #[command(
        after_help = "Examples:\n  respite sweep party.yaml --vary party.purse=£1..£10:£1\n  respite sweep party.yaml --vary days=7,14,28 --vary party.purse=£1..£5:£1 --worth £1"
    )]
    Sweep(Sweep),
    /// Find the values at which the intents hold
    #[command(
        after_help = "Example:\n  respite tune party.yaml --vary party.purse=£1..£20:10p --want \"basic.broke < 5%\""
    )]
    Tune(Tune),
    /// See which of the rulebook's guesses matter
    #[command(after_help = "Example:\n  respite sensitivity party.yaml --runs 100k")]
    Sensitivity(Sensitivity),
    /// Work out the exact odds of a roll
    #[command(
        after_help = "Examples:\n  respite roll \"4d6kh3 + 2\"\n  respite roll 2d6 d12 --out odds"
    )]
    Roll(Roll),
    /// Write a scenario to start from, or a small rulebook to grow
    #[command(
        after_help = "Examples:\n  respite new party.yaml\n  respite new my-game.yaml --rulebook"
    )]
    New(New),
    /// Print the JSON Schema with which editors complete keys
    Schema {
        #[arg(value_enum, default_value = "scenario")]
        kind: FileKind,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(respite completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// List the built-in rulebooks, or describe one
    #[command(after_help = "Examples:\n  respite rules\n  respite rules my-rules.yaml")]
    Rules(Rules),
}

/// Flags that change what is played.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "What is played")]
pub struct Play {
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
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The report")]
pub struct Output {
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
    /// Work out exact odds instead of sampling, if the scenario is small enough
    #[arg(long)]
    pub exact: bool,
    /// Run again whenever the scenario or its rulebooks are saved, and show what changed
    #[arg(long)]
    pub watch: bool,
    /// Also write a row for each of the first N trajectories to trajectories.csv
    #[arg(long, value_name = "N", conflicts_with = "exact")]
    pub trajectories: Option<String>,
    /// What one unit of effect is worth, to name the best buy
    #[arg(long, value_name = "AMOUNT")]
    pub worth: Option<String>,
    /// Also show this metric, or metric[member], in the table of plans
    #[arg(long, value_name = "NAME")]
    pub metric: Vec<String>,
    /// Group the breakdown by this metric, or metric[member] [default: the effect]
    #[arg(long, value_name = "METRIC")]
    pub by: Option<String>,
    /// Print the results in Markdown
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Optimize {
    /// A scenario file
    pub scenario: PathBuf,
    /// Also solve for the best of all strategies, if the scenario is small enough
    #[arg(long)]
    pub exact: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "The search")]
pub struct Search {
    /// One goal: the least cost, with a unit of effect worth this much [default: every worth]
    #[arg(long, value_name = "AMOUNT", group = "goal")]
    pub worth: Option<String>,
    /// One goal: the highest mean of this metric
    #[arg(long, alias = "maximise", value_name = "METRIC", group = "goal")]
    pub maximize: Option<String>,
    /// One goal: the lowest mean of this metric
    #[arg(long, alias = "minimise", value_name = "METRIC", group = "goal")]
    pub minimize: Option<String>,
    /// A condition on the plan found, such as "out < 1%"; may be given more than once
    #[arg(long, value_name = "INTENT")]
    pub want: Vec<String>,
    /// Ban an option; may be given more than once
    #[arg(long, value_name = "CHOICE.OPTION")]
    pub forbid: Vec<String>,
    /// The most rows in a plan [default: 8]
    #[arg(long, value_name = "N")]
    pub rows: Option<usize>,
    /// Multiplies the work that the search may do [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub effort: Option<f64>,
    /// Skip the verdicts on options
    #[arg(long)]
    pub no_verdicts: bool,
}

#[derive(Args)]
pub struct Trace {
    /// A scenario file
    pub scenario: PathBuf,
    /// Which trajectory, counted from 1 [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "pick", allow_negative_numbers = true)]
    pub run: Option<String>,
    /// The trajectory with the min, median or max of a metric, as in days=max or injury[scout]=min
    #[arg(long, value_name = "METRIC=WHICH")]
    pub pick: Option<String>,
    /// Print the compiled program and its tape instead, to debug Respite itself
    #[arg(long, hide = true)]
    pub program: bool,
    #[command(flatten)]
    pub play: Play,
}

#[derive(Args)]
pub struct Lint {
    /// Rulebooks, scenarios, folders of them, or built-in names
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub play: Play,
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
    /// A built-in rulebook's name, or a rulebook's path
    pub name: Option<String>,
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
    pub search: Search,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Check {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// Accept today's figures as the baseline
    #[arg(long, conflicts_with = "plan")]
    pub update: bool,
    /// Where the baselines are kept
    #[arg(long, value_name = "DIR", default_value = BASELINES)]
    pub baselines: PathBuf,
    /// Print a summary in Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

pub const BASELINES: &str = "reports/baselines";

#[derive(Args)]
pub struct Varied {
    /// A scenario file
    pub scenario: PathBuf,
    /// A path as for --set, and its values: a,b,c or low..high or low..high:step
    #[arg(long, required = true, value_name = "PATH=VALUES")]
    pub vary: Vec<String>,
}

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    pub varied: Varied,
    /// What one unit of effect is worth, to find the best buy at each point
    #[arg(long, value_name = "AMOUNT")]
    pub worth: Option<String>,
    /// Also tally this metric, or metric[member]
    #[arg(long, value_name = "NAME")]
    pub metric: Vec<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    pub varied: Varied,
    /// An intent that must hold [default: the scenario's `expect`]
    #[arg(long, value_name = "INTENT")]
    pub want: Vec<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Sensitivity {
    /// A scenario file
    pub scenario: PathBuf,
    /// The params to move [default: every assumed one]
    #[arg(value_name = "PARAM")]
    pub params: Vec<String>,
    /// Another way to name a param to move
    #[arg(long, value_name = "PARAM")]
    pub param: Vec<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
}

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
    pub output: Output,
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

#[derive(Clone, Copy, ValueEnum)]
pub enum FileKind {
    Scenario,
    Rulebook,
}
