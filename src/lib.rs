//! A Monte Carlo balance simulator for tabletop-RPG downtime.
//!
//! Load a [`Scenario`], run it, and read the [`Run`]:
//!
//! ```
//! let scenario = respite::Scenario::load("scenarios/lifestyles.yaml")?
//!     .set("lifestyle.lavish.price", "£1 10p")?
//!     .with_runs(10_000)?;
//! let run = scenario.run()?;
//! println!("{}", run.finding());
//! for plan in run.plans() {
//!     let days = run.summary(plan, "days").expect("every game has this metric");
//!     println!("{plan}: {:.1} days", days.mean);
//! }
//! assert!(run.summary("lavish", "days").unwrap().mean < run.summary("basic", "days").unwrap().mean);
//! # Ok::<(), respite::Error>(())
//! ```
//!
//! [`Scenario::optimize`] searches for better plans than those typed, and [`Scenario::balance`] for better prices.
//!
//! Work is spread over rayon's current thread pool.
//!
//! The default feature, `cli`, adds all that needs an operating system: the command, files on
//! disk, PNG, and the breakdowns that polars makes. Without it, files come through [`Files`].

#![deny(unsafe_code)]
#![warn(missing_docs)]
// Only the command asks most of the studies, and they must still build without it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each folder uses only those before it.
mod language;

mod model;

mod compile;

mod engine;

mod analysis;

mod answer;

mod study;

mod report;

mod workbench;

#[cfg(all(feature = "site", target_arch = "wasm32"))]
mod wasm;

#[cfg(feature = "cli")]
mod disk;

#[cfg(feature = "cli")]
mod server;

mod api;
#[cfg(feature = "cli")]
mod cli;

pub use analysis::judging::appraisal::Role;
pub use analysis::judging::verdict::Verdict;
pub use api::{Balance, BestPlay, PriceList, Run, Sampling, Scenario, Search, Summary};
pub use language::diagnostic::{Error, Warning};
pub use model::read::files::Files;

/// Runs the `respite` command with this process's arguments.
#[cfg(feature = "cli")]
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}
