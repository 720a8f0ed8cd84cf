//! Flags in, an exit status out.

mod args;
mod changes;
mod console;
mod explore;
mod fix;
mod inputs;
mod inspect;
mod run;
mod start;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::disk::staging;
use crate::language::diagnostic::{Error, Result};
use crate::language::stack::with_room;
use args::{Cli, Command};
use console::{Console, Outcome};

const INTERRUPTED: i32 = 130;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(&cli.common);
    _ = ctrlc::set_handler(|| staging::abandon_all(INTERRUPTED));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.common.threads.map_or(0, usize::from))
        .build();
    let pool = pool.map_err(|cause| {
        Error::new(format!("cannot start the threads: {cause}"))
            .help("ask for fewer with `--threads`")
    });
    let outcome =
        pool.and_then(|pool| pool.install(|| with_room(|| dispatch(&cli.command, &console))));
    ExitCode::from(outcome.unwrap_or_else(|error| console.fail(&error)) as u8)
}

fn dispatch(command: &Command, console: &Console) -> Result<Outcome> {
    match command {
        Command::Run(args) if args.watch => watch::watch(args, console),
        Command::Run(args) => run::run(args, console),
        Command::Optimize(args) => explore::optimize(args, console),
        Command::Diff(args) => changes::diff(args, console),
        Command::Check(args) => changes::check(args, console),
        Command::Sweep(args) => explore::sweep(args, console),
        Command::Tune(args) => explore::tune(args, console),
        Command::Sensitivity(args) => explore::sensitivity(args, console),
        Command::Roll(args) => explore::roll(args, console),
        Command::Serve(args) => start::serve(args, console),
        Command::New(args) => start::new(args, console),
        Command::Schema { kind } => start::schema(*kind, console),
        Command::Completions { shell } => start::completions(*shell, console),
        Command::Trace(args) => inspect::trace(args, console),
        Command::Lint(args) => inspect::lint(args, console),
        Command::Fix(args) => fix::fix(args, console),
        Command::Rules(args) => inspect::rules(args, console),
    }
}
