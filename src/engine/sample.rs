//! Plays many trajectories of several programs on the same dice, across threads, and adds up the
//! results into histograms and sums of products.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::Failure;
use super::histogram::Histogram;
use super::lanes::{Batch, Playable, Scratch, simd_level};
use super::readout::Readout;
use super::stepper::play_batch;
use crate::language::stack::with_big_stack;
use crate::model::game::strategy::Strategy;

/// Small enough that a batch's state and results stay in the second-level cache.
const BATCH: usize = 4_096;
/// About how many bins one worker's histograms may keep unpacked, at some 20 bytes each.
const MOST_LOOSE_BINS: usize = 1 << 21;

/// One *reading* (a reported number, such as a metric) of one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Series {
    pub program: usize,
    pub reading: usize,
}

pub struct Request<'a> {
    pub programs: &'a [Playable],
    /// One for each program, to set the params that it leaves open. Empty if they leave none.
    pub strategies: &'a [Strategy],
    /// The series whose covariance is wanted.
    pub pairs: &'a [(Series, Series)],
    pub trajectories: Range<u64>,
    pub seed: u64,
    /// Told of each batch of trajectories played, once for each program.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// Asked before each batch. After a cancellation, the tally covers a prefix of the range.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Request<'_> {
    fn count(&self) -> u64 {
        self.trajectories.end.saturating_sub(self.trajectories.start)
    }
}

/// A histogram for each series, and a sum of products for each pair that was asked for.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Tally {
    /// For each program, the first with the same code, policy and strategy. Only that is played.
    originals: Vec<usize>,
    histograms: Vec<Vec<Histogram>>,
    #[serde(with = "indexmap::map::serde_seq")]
    products: IndexMap<(Series, Series), i128, FxBuildHasher>,
}

/// The key of a pair: each program is replaced by its original, and the lesser series comes first.
fn canonical(originals: &[usize], a: Series, b: Series) -> (Series, Series) {
    let [a, b] = [a, b].map(|series| Series { program: originals[series.program], ..series });
    (a.min(b), a.max(b))
}

impl Tally {
    pub fn runs(&self) -> u64 {
        self.histograms.iter().flatten().next().map_or(0, |histogram| histogram.count)
    }

    /// Adds a tally of other trajectories for the same programs and pairs. Every sum is exact, so
    /// the result is that of playing them all at once.
    pub fn merge(&mut self, other: Tally) {
        assert!(self.originals == other.originals, "only tallies of one request can merge");
        let theirs = other.histograms.into_iter().flatten();
        self.histograms.iter_mut().flatten().zip(theirs).for_each(|(own, more)| own.merge(more));
        for (pair, product) in other.products {
            *self.products.entry(pair).or_default() += product;
        }
    }

    pub fn sums_alone(&self) -> Self {
        let of_program = |all: &Vec<Histogram>| all.iter().map(Histogram::sums_alone).collect();
        Tally {
            originals: self.originals.clone(),
            histograms: self.histograms.iter().map(of_program).collect(),
            products: self.products.clone(),
        }
    }

    pub fn histogram(&self, series: Series) -> &Histogram {
        &self.histograms[self.originals[series.program]][series.reading]
    }

    /// Whether the two are the same reading of equal programs.
    pub fn are_one(&self, a: Series, b: Series) -> bool {
        let (a, b) = canonical(&self.originals, a, b);
        a == b
    }

    /// The sum of two series' products, if the pair was asked for.
    pub fn product(&self, a: Series, b: Series) -> Option<i128> {
        let (a, b) = canonical(&self.originals, a, b);
        if a == b { Some(self.histogram(a).squares) } else { self.products.get(&(a, b)).copied() }
    }
}

/// Plays the request. Fails with the lowest failing trajectory and its program's index, on any
/// number of threads.
pub fn sample(request: &Request) -> Result<Tally, (usize, Failure)> {
    let mut firsts = FxHashMap::default();
    let programs = request.programs.iter().enumerate();
    let originals: Vec<usize> = programs
        .map(|(index, playable)| {
            let policy = playable.policy.as_ref().map(|policy| Arc::as_ptr(policy).addr());
            let strategy = request.strategies.get(index);
            *firsts.entry((&playable.program.code, policy, strategy)).or_insert(index)
        })
        .collect();
    let pairs = request.pairs.iter().map(|&(a, b)| canonical(&originals, a, b));
    let mut pairs: Vec<_> = pairs.filter(|(a, b)| a != b).collect();
    pairs.sort_by_key(|&(a, b)| (b, a));
    pairs.dedup();

    let threads = rayon::current_num_threads();
    let schedule = Schedule::new(request, &originals, &pairs, threads);
    let workers = threads.min(request.count().div_ceil(schedule.batch_size as u64) as usize).max(1);
    let outcomes: Vec<_> = (0..workers)
        .into_par_iter()
        .map(|_| with_big_stack(|| Worker::new(&schedule).work()))
        .collect();
    let failures = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
    if let Some(first) = failures.min_by_key(|(program, failure)| (failure.trajectory, *program)) {
        return Err(first.clone());
    }
    let mut tallies = outcomes.into_iter().flatten().map(|(histograms, products)| Tally {
        originals: originals.clone(),
        histograms,
        products: pairs.iter().copied().zip(products).collect(),
    });
    let mut whole = tallies.next().expect("there is a worker, and none failed");
    tallies.for_each(|tally| whole.merge(tally));
    Ok(whole)
}

/// One worker's histograms, by program and reading, and its sums of products, by pair.
type Totals = (Vec<Vec<Histogram>>, Vec<i128>);

/// How many trajectories of `columns` numbers fit in `bytes`: a power of two from 32, or `most`.
pub fn lanes_within(bytes: usize, columns: usize, most: usize) -> usize {
    (1 << (bytes / (4 * columns.max(1))).max(32).ilog2()).min(most)
}

/// What the workers share.
struct Schedule<'a> {
    request: &'a Request<'a>,
    originals: &'a [usize],
    /// In the order of their later series.
    pairs: &'a [(Series, Series)],
    /// For each program, the series that are not needed once it has been tallied.
    unneeded_after: Vec<Vec<Series>>,
    batch_size: usize,
    /// One histogram's share of [`MOST_LOOSE_BINS`].
    loose_bins: usize,
    next_trajectory: AtomicU64,
}

impl<'a> Schedule<'a> {
    fn new(
        request: &'a Request,
        originals: &'a [usize],
        pairs: &'a [(Series, Series)],
        threads: usize,
    ) -> Self {
        let last_uses: FxHashMap<Series, usize> =
            pairs.iter().map(|&(a, b)| (a, b.program)).collect();
        let mut unneeded_after = vec![Vec::new(); originals.len()];
        let mut widest = 0;
        for program in (0..originals.len()).filter(|&program| originals[program] == program) {
            let code = &request.programs[program].program.code;
            // This estimates the columns that a batch needs, with their working copies.
            widest = widest.max(3 * code.state.len() + 2 * code.readings.len());
            for series in (0..code.readings.len()).map(|reading| Series { program, reading }) {
                unneeded_after[last_uses.get(&series).copied().unwrap_or(program)].push(series);
            }
        }
        // A short run is shared among the threads in whole pages, of 512 16-bit lanes each.
        let per_thread =
            request.count().div_ceil(threads as u64).max(1).next_multiple_of(512).min(BATCH as u64);
        let series: usize = unneeded_after.iter().map(Vec::len).sum();
        Schedule {
            loose_bins: (MOST_LOOSE_BINS / series.max(1)).max(256),
            request,
            originals,
            pairs,
            unneeded_after,
            batch_size: lanes_within(32 << 20, widest, per_thread as usize),
            next_trajectory: AtomicU64::new(request.trajectories.start),
        }
    }

    /// Batches are handed out in order, so stopping at a failure cannot skip an earlier failure.
    fn next_batch(&self) -> Option<Batch> {
        if (self.request.is_cancelled)() {
            return None;
        }
        let first = self.next_trajectory.fetch_add(self.batch_size as u64, Ordering::Relaxed);
        let left = self.request.trajectories.end.checked_sub(first).filter(|&left| left > 0)?;
        let mut batch =
            Batch::new(self.request.seed, first, left.min(self.batch_size as u64) as usize);
        batch.to_come = left - batch.lanes() as u64;
        Some(batch)
    }
}

struct Worker<'a> {
    schedule: &'a Schedule<'a>,
    scratch: Scratch,
    totals: Totals,
    /// Each program's results for the current batch, for as long as a pair needs them.
    readouts: Vec<Vec<Readout>>,
    spare_readouts: Vec<Readout>,
    dense: Vec<u32>,
}

impl<'a> Worker<'a> {
    fn new(schedule: &'a Schedule<'a>) -> Self {
        fn for_each_series<T: Clone + Default>(schedule: &Schedule) -> Vec<Vec<T>> {
            let programs = schedule.request.programs.iter().zip(schedule.originals).enumerate();
            let readings = programs.map(|(index, (playable, &original))| {
                if original == index { playable.program.code.readings.len() } else { 0 }
            });
            readings.map(|count| vec![T::default(); count]).collect()
        }
        Worker {
            schedule,
            scratch: Scratch::new(simd_level()),
            totals: (for_each_series(schedule), vec![0; schedule.pairs.len()]),
            readouts: for_each_series(schedule),
            spare_readouts: Vec::new(),
            dense: Vec::new(),
        }
    }

    fn work(mut self) -> Result<Totals, (usize, Failure)> {
        let Schedule { request, originals, .. } = self.schedule;
        while let Some(batch) = self.schedule.next_batch() {
            let mut failures = Vec::new();
            for (program, playable) in request.programs.iter().enumerate() {
                if originals[program] == program {
                    let readouts = &mut self.readouts[program];
                    readouts.fill_with(|| self.spare_readouts.pop().unwrap_or_default());
                    let played = match &playable.policy {
                        Some(policy) => {
                            let mut picker = policy.picker();
                            play_batch(playable, &mut *picker, &batch, &self.scratch, readouts)
                        }
                        None if let Some(strategy) = request.strategies.get(program) => {
                            playable.follow(strategy, &batch, &mut self.scratch, readouts)
                        }
                        None => playable.play(&batch, &mut self.scratch, readouts),
                    };
                    match played {
                        Ok(()) if failures.is_empty() => self.tally(program),
                        Ok(()) => readouts.fill(Readout::default()),
                        Err(failure) => failures.push((program, failure)),
                    }
                }
                (request.progress)(batch.lanes() as u64);
            }
            if let Some(first) = failures.into_iter().min_by_key(|(_, failure)| failure.trajectory)
            {
                self.schedule.next_trajectory.store(request.trajectories.end, Ordering::Relaxed);
                return Err(first);
            }
        }
        // Of identical readings only the first was tallied, so the others get copies.
        for (histograms, playable) in self.totals.0.iter_mut().zip(request.programs) {
            for (reading, &first) in playable.first_alike.iter().enumerate().take(histograms.len())
            {
                if first != reading {
                    histograms[reading] = histograms[first].clone();
                }
            }
        }
        Ok(self.totals)
    }

    /// Adds a program's readouts to the totals, with each pair that it completes.
    fn tally(&mut self, program: usize) {
        let (level, pairs) = (self.scratch.level, self.schedule.pairs);
        let readouts =
            self.readouts[program].iter().zip(&self.schedule.request.programs[program].first_alike);
        for (reading, (readout, &first)) in readouts.enumerate() {
            if first == reading {
                let histogram = &mut self.totals.0[program][reading];
                histogram.add(level, readout, &mut self.dense);
                histogram.pack_beyond(self.schedule.loose_bins);
            }
        }
        let readout = |series: Series| &self.readouts[series.program][series.reading];
        let [first, end] = [program, program + 1]
            .map(|program| pairs.partition_point(|(_, later)| later.program < program));
        for (product, &(a, b)) in self.totals.1[first..end].iter_mut().zip(&pairs[first..end]) {
            *product += readout(a).dot(level, readout(b));
        }
        for series in &self.schedule.unneeded_after[program] {
            self.spare_readouts
                .push(std::mem::take(&mut self.readouts[series.program][series.reading]));
        }
    }
}
