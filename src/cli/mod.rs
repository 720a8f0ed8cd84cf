//! The `respite` command: parses its flags, runs a subcommand, and gives the exit status.

mod args;
mod changes;
mod commands;
mod console;
mod fix;
mod inputs;
mod inspect;
mod progress;
mod run;
mod start;
mod study;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::disk::staging;
use crate::language::diagnostic::Error;
use crate::language::stack::with_big_stack;
use commands::{Cli, dispatch};
use console::Console;

/// The exit status by which shells know Ctrl-C.
const INTERRUPTED: i32 = 130;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console { json: cli.common.json, quiet: cli.common.quiet };
    _ = ctrlc::set_handler(move || {
        progress::interrupt(|settled| {
            settled.into_iter().for_each(|page| console.say_stopped(&page));
            staging::abandon_all(INTERRUPTED)
        })
    });
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.common.threads.map_or(0, usize::from))
        .build();
    let pool = pool.map_err(|cause| {
        Error::new(format!("cannot start the threads: {cause}"))
            .help("ask for fewer with `--threads`")
    });
    let outcome =
        pool.and_then(|pool| pool.install(|| with_big_stack(|| dispatch(&cli.command, &console))));
    ExitCode::from(outcome.unwrap_or_else(|error| console.fail(&error)) as u8)
}
