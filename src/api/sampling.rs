//! Sampling that can be stopped, read and continued.

use super::run::Run;
use crate::language::diagnostic::Error;
use crate::language::limits;
use crate::study::play::{Progress, Sampler};
use crate::study::run;

/// A scenario that is being sampled. However the work was split or stopped, its results are those
/// of one unbroken run of as many trajectories.
///
/// ```
/// let mut sampling = respite::Scenario::from_yaml("rules: needs")?.sampling()?;
/// sampling.play_to(1_000, || false)?;
/// println!("So far: {}", sampling.run()?.finding());
/// sampling.play_to(5_000, || false)?;
/// assert_eq!(sampling.played(), 5_000);
/// # Ok::<(), respite::Error>(())
/// ```
pub struct Sampling(pub(super) Sampler);

struct StopWhen<F>(F);

impl<F: Fn() -> bool + Sync> Progress for StopWhen<F> {
    fn is_cancelled(&self) -> bool {
        self.0()
    }
}

impl Sampling {
    /// Plays on until each plan has `runs` trajectories in all, at most 10^12. It stops sooner
    /// once `stop` is true, which any thread may ask every few thousand trajectories.
    pub fn play_to(&mut self, runs: u64, stop: impl Fn() -> bool + Sync) -> Result<(), Error> {
        self.0.play_to(runs.min(limits::RUNS), &StopWhen(stop))
    }

    /// How many trajectories each plan has so far.
    pub fn played(&self) -> u64 {
        self.0.played()
    }

    /// The results so far. It fails if nothing has been played.
    pub fn run(&self) -> Result<Run, Error> {
        let results = self.0.results().and_then(|mut all| all.pop());
        let nothing = || Error::new("nothing has been played").help("call `play_to` first");
        run::Run::of(results.ok_or_else(nothing)?).map(Run)
    }
}
