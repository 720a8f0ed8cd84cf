//! Where a campaign's money is heading.

use super::timeline::{Snapshot, Timeline};
use crate::model::game::Game;

/// Over the later cycles, a drift under this share of the purse counts as steady.
const NOTICEABLE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    /// By so much a cycle, in the later half of the campaign.
    Moving {
        each_cycle: f64,
        was_otherwise: bool,
    },
    Steady(f64),
    /// Half of all parties have nothing, from this cycle on.
    Empty(u32),
    /// It ends at a small part of its peak.
    Drained,
}

#[derive(Clone, Copy, Debug)]
pub struct MoneyTrend {
    /// None if no metric holds the money in hand.
    pub trend: Option<Trend>,
    pub half_lost_by: Option<u32>,
}

impl MoneyTrend {
    /// `runs` is the size of the timeline's sample, or None if it is exact.
    pub fn of(game: &Game, timeline: &Timeline, runs: Option<u64>) -> Self {
        let course = |column| -> Option<Vec<Snapshot>> {
            (1..=game.cycles).map(|cycle| timeline.after_cycle(cycle, column)).collect()
        };
        let lost = game.lost_column().and_then(course).unwrap_or_default();
        let half_lost_by = (1..).zip(&lost).find(|(_, it)| it.mean >= 0.5).map(|(cycle, _)| cycle);
        let trend = game.purse_column().and_then(|column| {
            let (start, purse) = (timeline.at(0, column)?.mean, course(column)?);
            let peak = purse.iter().map(|cycle| cycle.percentiles[1]).fold(start, f64::max);
            match half_lost_by {
                // Lost parties keep their last purse, so an average would seem to level out.
                Some(_) => (purse.last()?.percentiles[1] <= peak / 3.0).then_some(Trend::Drained),
                None => Some(trend(&purse, peak, runs)),
            }
        });
        MoneyTrend { trend, half_lost_by }
    }
}

fn trend(purse: &[Snapshot], peak: f64, runs: Option<u64>) -> Trend {
    let (middle, last) = ((purse.len() - 1) / 2, purse.len() - 1);
    let empty_cycles = purse.iter().rev().take_while(|cycle| cycle.percentiles[1] == 0.0).count();
    if empty_cycles > 0 && peak > 0.0 {
        return Trend::Empty((purse.len() + 1 - empty_cycles) as u32);
    }
    let (end, drift) = (purse[last], purse[last].mean - purse[middle].mean);
    // Nine runs of ten span about 3.3 standard deviations, so this is about 3 standard errors.
    let luck =
        runs.map_or(0.0, |runs| (end.percentiles[2] - end.percentiles[0]) / (runs as f64).sqrt());
    let level = purse[middle..].iter().map(|it| it.mean).sum::<f64>() / (last - middle + 1) as f64;
    let is_slight = drift.abs() <= NOTICEABLE * level.abs()
        && drift.abs() <= end.percentiles[2] - end.percentiles[0];
    if drift.abs() <= luck.max(1e-9) || is_slight {
        return Trend::Steady(level);
    }
    let each_cycle = drift / (last - middle) as f64;
    let overall = (end.mean - purse[0].mean) / last as f64;
    Trend::Moving {
        each_cycle,
        was_otherwise: (overall - each_cycle).abs() > 0.25 * each_cycle.abs(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend_of(means: &[f64], spread: f64) -> Trend {
        let snapshot =
            |&mean: &f64| Snapshot { mean, percentiles: [mean - spread, mean, mean + spread] };
        trend(&means.iter().map(snapshot).collect::<Vec<_>>(), means[0], Some(10_000))
    }

    #[test]
    fn a_purse_that_levels_out_or_empties_is_not_said_to_move() {
        let moving = |each_cycle, was_otherwise| Trend::Moving { each_cycle, was_otherwise };
        assert_eq!(trend_of(&[10.0, 20.0, 30.0, 40.0, 50.0], 5.0), moving(10.0, false));
        assert_eq!(trend_of(&[1_000.0, 999.0, 998.0], 0.0), moving(-1.0, false));
        assert_eq!(trend_of(&[10.0, 50.0, 90.0, 80.0, 70.0], 5.0), moving(-10.0, true));
        assert_eq!(trend_of(&[10.0, 40.0, 50.0, 50.5, 51.0], 5.0), Trend::Steady(50.5));
        assert_eq!(trend_of(&[10.0, 5.0, 0.0, 0.0], 0.0), Trend::Empty(3));
    }
}
