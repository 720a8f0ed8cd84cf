//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "respite", version, max_term_width = 100)]
#[command(about = "Finds out which downtime plan is worth its price, and what a rule change does")]
#[command(after_help = "Start with:\n  respite new party.yaml\n  respite run party.yaml\n\n\
    Exit status: 0 done; 1 check, tune or lint found the design wanting; 2 bad input, or a file could not be read or written.")]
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
    /// Compare a scenario's plans
    #[command(
        after_help = "Examples:\n  respite run party.yaml --open\n  respite run party.yaml --runs 50k --set party.purse=£5"
    )]
    Run(Run),
    /// Show one trajectory, day by day and die by die
    #[command(
        after_help = "Examples:\n  respite trace party.yaml --plan basic --run 7\n  respite trace party.yaml --plan basic --pick days=max"
    )]
    Trace(Trace),
    /// Find what is wrong or dead in a rulebook or a scenario
    #[command(after_help = "Example:\n  respite lint my-rules.yaml party.yaml")]
    Lint(Lint),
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
    /// Change a param, choice.option.field, party.value or members.name.value
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Play only this plan; may be given more than once
    #[arg(long, value_name = "NAME")]
    pub plan: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "The report")]
pub struct Output {
    /// The report's folder [default: reports/ and the scenario's name]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write tables only: no PNG or HTML
    #[arg(long)]
    pub no_charts: bool,
    /// Open the report in a browser
    #[arg(long, conflicts_with = "no_charts")]
    pub open: bool,
}

#[derive(Args)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<PathBuf>,
    /// Work out exact odds instead of sampling, if the scenario is small enough
    #[arg(long)]
    pub exact: bool,
    /// Also write a row for each of the first N trajectories to trajectories.csv
    #[arg(long, value_name = "N", conflicts_with = "exact")]
    pub trajectories: Option<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub output: Output,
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
