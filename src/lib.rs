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
//! Work is spread over rayon's current thread pool.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each folder uses only those before it.
mod language;

mod model;

mod compile;

mod engine;

mod analysis;

mod study;

mod report;

mod api;
mod cli;

pub use analysis::verdict::Verdict;
pub use api::{Run, Scenario, Summary};
pub use language::diagnostic::{Error, Warning};

/// Runs the `respite` command with this process's arguments.
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}
