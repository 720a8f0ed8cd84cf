//! The free searches: for one goal, or along the whole frontier.

use std::sync::Arc;

use super::explorer::Explorer;
use super::standard::Entry;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judge;
use crate::analysis::ranking::frontier::Ranking;
use crate::answer::intents::judged;
use crate::language::diagnostic::{Error, Result};
use crate::language::order::Arrange;
use crate::model::game::written::WrittenRow;
use crate::model::game::{Game, Unit};
use crate::study::play::{Wanted, play_one};

/// The frontier is traced from this many times below the usual price of effect to as many above.
const REACH: f64 = 64.0;
/// The searches between its ends, and the share of a whole search that each gets.
const PROBES: usize = 4;
const PROBE_SHARE: f64 = 0.25;
const JUDGED_SHARE: f64 = 0.5;
const MOST_JUDGED: usize = 4;
/// A plan joins the frontier that is shown only if it gains this much at some worth.
const WORTH_SHOWING: f64 = 0.01;
const MOST_SHOWN: usize = 6;

impl Explorer<'_> {
    /// Searches, and gives the goals at which options are to be judged.
    pub fn survey(&mut self, needs_frontier: bool) -> Result<Vec<Goal>> {
        let mut worths = self.arena.search.worths.clone();
        if let Some(goal) = self.arena.question.goal {
            self.arena.expect(1.0);
            let best = self.improve(goal, 1.0)?;
            return self.check_wants(&best).map(|()| vec![goal]);
        }
        if needs_frontier || worths.is_empty() {
            self.trace_frontier()?;
        }
        if worths.is_empty() {
            let prices = self.ranking(&self.thinned(&[])).prices();
            let usual = self.usual_price();
            let ends = [prices.first(), prices.last()].map(|price| *price.unwrap_or(&usual));
            worths = round_worths(&self.arena.scenario.game, ends);
        }
        let goals: Vec<Goal> = worths.into_iter().map(Goal::Worth).collect();
        self.search_at(&goals).map(|()| goals)
    }

    pub fn search_at(&mut self, goals: &[Goal]) -> Result<()> {
        let share = if goals.len() == 1 { 1.0 } else { JUDGED_SHARE };
        self.arena.expect(share * goals.len() as f64);
        goals.iter().try_for_each(|&goal| {
            self.improve(goal, share).and_then(|best| self.check_wants(&best))
        })
    }

    /// Searches at the two ends, and then wherever two neighbours tie.
    fn trace_frontier(&mut self) -> Result<()> {
        self.arena.expect(PROBE_SHARE * (3 + PROBES) as f64);
        let best = self.improve(Goal::Worth(self.usual_price()), PROBE_SHARE)?;
        self.check_wants(&best)?;
        let usual = self.usual_price();
        let mut tried = vec![usual, usual * REACH, usual / REACH];
        for &worth in &tried[1..] {
            self.improve(Goal::Worth(worth), PROBE_SHARE)?;
        }
        for _ in 0..PROBES {
            let novelty = |worth: f64| {
                tried.iter().map(|it| (it / worth).max(worth / it)).fold(f64::MAX, f64::min)
            };
            let ties = self
                .ranking(&self.thinned(&[]))
                .prices()
                .into_iter()
                .filter(|&it| novelty(it) > 1.25);
            let Some(worth) = ties.max_by(|&a, &b| novelty(a).total_cmp(&novelty(b))) else {
                break;
            };
            self.improve(Goal::Worth(worth), PROBE_SHARE)?;
            tried.push(worth);
        }
        Ok(())
    }

    /// Cost and benefit.
    fn point(&self, entry: &Entry) -> [f64; 2] {
        let [cost, both] =
            [0.0, 1.0].map(|worth| self.standard(Goal::Worth(worth)).loss(&entry.score));
        [cost, cost - both]
    }

    fn ranking(&self, entries: &[&Entry]) -> Ranking {
        Ranking::of_safe(entries.iter().map(|entry| self.point(entry)))
    }

    /// The size of the cost over that of the effect, which says only where to start looking.
    fn usual_price(&self) -> f64 {
        let size = |part: usize| self.pool.iter().map(|it| self.point(it)[part].abs()).sum::<f64>();
        let [cost, effect] = [0, 1]
            .map(|part| Some(size(part)).filter(|it| *it > 0.0).unwrap_or(self.pool.len() as f64));
        if effect > 0.0 { cost / effect } else { 1.0 }
    }

    /// The frontier from its cheapest plan up, without those that add little, unless they are `kept`.
    fn thinned(&self, kept: &[Entry]) -> Vec<&Entry> {
        let (usual, any) = (self.usual_price(), self.standard(Goal::Worth(0.0)));
        let fit: Vec<&Entry> =
            self.pool.iter().filter(|it| it.is_tidy && any.excess(&it.score) == 0.0).collect();
        let mut plans: Vec<&Entry> =
            self.ranking(&fit).frontier.iter().map(|place| fit[place.0]).collect();
        while plans.len() > 1 {
            let gain = |place: usize| {
                let (before, after) =
                    (place.checked_sub(1).map(|it| plans[it]), plans.get(place + 1).copied());
                let worth = match (before, after) {
                    (Some(before), Some(after)) => self.ranking(&[before, after]).prices()[0],
                    (None, _) => usual / REACH,
                    (_, None) => usual * REACH,
                };
                let standard = self.standard(Goal::Worth(worth));
                let rival = before.or(after).map_or(0.0, |it| standard.loss(&it.score));
                (rival - standard.loss(&plans[place].score)) / standard.scale(&plans[place].score)
            };
            let loose = (0..plans.len())
                .filter(|&place| kept.iter().all(|it| it.strategy != plans[place].strategy));
            let least = loose.min_by(|&a, &b| gain(a).total_cmp(&gain(b)));
            let Some(least) =
                least.filter(|&it| gain(it) < WORTH_SHOWING || plans.len() > MOST_SHOWN)
            else {
                break;
            };
            plans.remove(least);
        }
        plans
    }

    /// The plans of the frontier, from the cheapest. Those that options were judged by are among them.
    pub fn frontier(&mut self, goals: &[Goal]) -> Result<Vec<Vec<WrittenRow>>> {
        let usual = self.usual_price();
        let ties = self.ranking(&self.thinned(&[])).prices();
        for worth in ties.into_iter().chain([usual / REACH, usual * REACH]) {
            self.settled(Goal::Worth(worth))?;
        }
        // A plan's rows are weighed in the middle of its stretch, and must earn their place there.
        let ties = self.ranking(&self.thinned(&[])).prices();
        for (&low, &high) in [0.0].iter().chain(&ties).zip(&ties) {
            self.resettled(Goal::Worth(f64::midpoint(low, high)))?;
        }
        let kept = goals.iter().map(|&goal| self.settled(goal)).collect::<Result<Vec<_>>>()?;
        Ok(self
            .thinned(&kept)
            .into_iter()
            .map(|entry| self.arena.written(&entry.strategy))
            .collect())
    }

    fn check_wants(&self, best: &Entry) -> Result<()> {
        if best.score.unmet == 0.0 {
            return Ok(());
        }
        let (arena, wants) = (&self.arena, &self.arena.question.wants);
        let nearest = Arc::new(arena.scenario.with_plans(vec![arena.plan(&best.strategy)?]));
        let results = play_one(Wanted::judged(nearest, wants, &[]), arena.runs, &())?;
        let judgements: Vec<_> =
            wants.iter().map(|want| Judge::new(&results, 1).judge(want)).collect();
        let error = Error::new("no plan was found that surely meets what is wanted");
        let error = judged(&results, &judgements).into_iter().fold(error, |error, it| {
            error.note(format!(
                "for `{}`, the nearest gives {}",
                it.intent,
                it.figures.replace("found: ", "")
            ))
        });
        Err(error.help("loosen `--want`, lift a ban, or search longer with `--effort`"))
    }
}

/// Three or four round amounts, from just under the first price to just over the last.
fn round_worths(game: &Game, [low, high]: [f64; 2]) -> Vec<f64> {
    let Some(compare) = game.compare else { return Vec::new() };
    let is_money = game.metric_of(compare.cost).unit == Unit::Money;
    let coins =
        || game.currency.coins().iter().map(|coin| f64::from(coin.worth)).filter(move |_| is_money);
    // Sentences price one point of a chance, so it is that which must be round.
    let points = if game.metric_of(compare.effect).unit == Unit::Chance { 100.0 } else { 1.0 };
    let powers = (-9..=12_i32).map(|power| format!("1e{power}").parse().unwrap_or(1.0));
    let counts: Vec<f64> =
        powers.flat_map(|power: f64| [power, 2.0 * power, 5.0 * power]).collect();
    let in_coin = |coin: f64| {
        let is_largest = move |amount: &f64| coins().find(|it| it <= amount).unwrap_or(1.0) == coin;
        counts.iter().map(move |count| count * coin).filter(is_largest)
    };
    let mut ladder: Vec<f64> =
        coins().chain([1.0]).flat_map(in_coin).map(|it| it * points).collect();
    ladder.arrange_by(f64::total_cmp);
    ladder.dedup();
    let first = ladder.partition_point(|&it| it < low).saturating_sub(1).min(ladder.len() - 3);
    let last = ladder.partition_point(|&it| it <= high).clamp(first + 2, ladder.len() - 1);
    let count = (last - first + 1).min(MOST_JUDGED);
    (0..count)
        .map(|step| ladder[first + (step * (last - first) + (count - 1) / 2) / (count - 1)])
        .collect()
}
