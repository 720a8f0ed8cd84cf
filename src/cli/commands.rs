//! The list of commands, with each one's help and the function that runs it.

use clap::{CommandFactory, Parser, Subcommand};

use super::args::{self, GlobalFlags, StudyArgs};
use super::console::{Console, Outcome};
use super::{changes, fix, inspect, run, start, study, watch};
use crate::language::diagnostic::Result;
use crate::model::read::schema::schema;
use crate::study::{balance, optimize, sensitivity, sweep, tune};

#[derive(Parser)]
#[command(name = "respite", version, max_term_width = 100)]
#[command(about = "Finds out which downtime plan is worth its price, and what a rule change does")]
#[command(
    after_help = "Start with:\n  respite serve\n\nOr, in the terminal:\n  respite new party.yaml\n  respite run party.yaml\n\n\
    Exit status: 0 done; 1 check, balance, tune or lint found the design wanting; 2 bad input, or a file could not be read or written."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: GlobalFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the workbench in a browser: turn knobs, build plans and ask every question
    #[command(after_help = "Examples:\n  respite serve\n  respite serve party.yaml")]
    Serve(args::Serve),
    /// Compare a scenario's plans
    #[command(
        after_help = "Examples:\n  respite run party.yaml --open\n  respite run party.yaml --runs 50k --set party.purse=£5"
    )]
    Run(args::Run),
    /// Search for the best play, and see which options are real choices
    #[command(
        alias = "optimise",
        after_help = "Examples:\n  respite optimize party.yaml --open\n  respite optimize party.yaml --worth 10p --forbid activity.work\n  respite optimize party.yaml --minimize days --want \"spent.p95 < £20\""
    )]
    Optimize(StudyArgs<optimize::Question>),
    /// Find the price list, nearest to today's, at which every intent holds
    #[command(
        after_help = "Examples:\n  respite balance party.yaml\n  respite balance party.yaml --vary \"lifestyle.*.price\" --want \"best(lavish, £1)\" --write"
    )]
    Balance(StudyArgs<balance::Question>),
    /// Show one trajectory, day by day and die by die
    #[command(
        after_help = "Examples:\n  respite trace party.yaml --plan basic --run 7\n  respite trace party.yaml --plan basic --pick days=max"
    )]
    Trace(args::Trace),
    /// Find what is wrong or dead in a rulebook or a scenario
    #[command(after_help = "Example:\n  respite lint my-rules.yaml party.yaml")]
    Lint(args::Lint),
    /// Rewrite the spellings that Respite refuses, and change nothing else
    #[command(after_help = "Examples:\n  respite fix party.yaml\n  respite fix scenarios --keep")]
    Fix(args::Fix),
    /// Measure what a change does, on the same dice
    #[command(
        after_help = "Examples:\n  respite diff old.yaml new.yaml\n  respite diff party.yaml --set party.purse=£5\n  respite diff party.yaml --rules house-rules.yaml"
    )]
    Diff(args::Diff),
    /// See whether the balance has moved since it was accepted, and whether the intents hold
    #[command(
        after_help = "Examples:\n  respite check party.yaml --update\n  respite check scenarios --markdown"
    )]
    Check(args::Check),
    /// See how the outcome follows a number
    #[command(
        after_help = "Examples:\n  respite sweep party.yaml --vary party.purse=£1..£10:£1\n  respite sweep party.yaml --vary days=7,14,28 --vary party.purse=£1..£5:£1 --worth £1"
    )]
    Sweep(StudyArgs<sweep::Question>),
    /// Find the values at which the intents hold
    #[command(
        after_help = "Example:\n  respite tune party.yaml --vary party.purse=£1..£20:10p --want \"basic.broke < 5%\""
    )]
    Tune(StudyArgs<tune::Question>),
    /// See how sure the advice is, given the rulebook's guesses, and which to settle first
    #[command(
        after_help = "Examples:\n  respite sensitivity party.yaml --open\n  respite sensitivity party.yaml --worth £1 --optimize"
    )]
    Sensitivity(StudyArgs<sensitivity::Question>),
    /// Work out the exact odds of a roll
    #[command(
        after_help = "Examples:\n  respite roll \"4d6kh3 + 2\"\n  respite roll 2d6 d12 --out odds"
    )]
    Roll(args::Roll),
    /// Write a scenario to start from, or a small rulebook to grow
    #[command(
        after_help = "Examples:\n  respite new party.yaml\n  respite new my-game.yaml --rulebook"
    )]
    New(args::New),
    /// Print the JSON Schema with which editors complete keys
    Schema {
        #[arg(value_parser = ["scenario", "rulebook"], default_value = "scenario")]
        kind: String,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(respite completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// List the built-in rulebooks, or describe one
    #[command(after_help = "Examples:\n  respite rules\n  respite rules my-rules.yaml")]
    Rules(args::Rules),
}

pub fn dispatch(command: &Command, console: &Console) -> Result<Outcome> {
    match command {
        Command::Run(args) if args.watch => watch::watch(args, console),
        Command::Run(args) => run::run(args, console),
        Command::Optimize(args) => study::ask(args, console),
        Command::Balance(args) => study::ask(args, console),
        Command::Diff(args) => changes::diff(args, console),
        Command::Check(args) => changes::check(args, console),
        Command::Sweep(args) => study::ask(args, console),
        Command::Tune(args) => study::ask(args, console),
        Command::Sensitivity(args) => study::ask(args, console),
        Command::Roll(args) => inspect::roll(args, console),
        Command::Serve(args) => start::serve(args, console),
        Command::New(args) => start::new(args, console),
        Command::Schema { kind } => console.print(&schema(kind)).map(|()| Outcome::Done),
        Command::Completions { shell } => completions(*shell, console),
        Command::Trace(args) => inspect::trace(args, console),
        Command::Lint(args) => inspect::lint(args, console),
        Command::Fix(args) => fix::fix(args, console),
        Command::Rules(args) => inspect::rules(args, console),
    }
}

fn completions(shell: clap_complete::Shell, console: &Console) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "respite", &mut script);
    console.print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Done)
}
