//! A portrait of the expert: who takes what, and for each choice, the two things that decide it most.

use indexmap::IndexMap;

use super::expertise::Expertise;
use crate::analysis::judging::goal::Goal;
use crate::language::diagnostic::Result;
use crate::model::game::ids::{ChoiceId, OptionId};
use crate::model::game::tree::Kind;
use crate::model::game::{ChoiceKind, Unit};
use crate::study::search::expert::{Uptake, Visit};
use crate::study::search::explorer::Explorer;

/// About how many of the expert's decisions (*visits*) are watched.
const VISITS: usize = 60_000;
const MOST_BINS: usize = 10;
/// A cell with fewer visits than this is left empty.
const FEWEST_VISITS: usize = 8;
/// What each cell must explain, in visits, for a finer axis to be preferred.
const CELL_PRICE: f64 = 1.5;

#[derive(Debug)]
pub struct Portrait {
    pub goal: Goal,
    pub uptake: Uptake,
    pub maps: Vec<DecisionMap>,
}

#[derive(Debug)]
pub struct DecisionMap {
    pub choice: ChoiceId,
    /// Across, and up. If only one thing varies, one of the two has a single bin and no title.
    pub axes: [MapAxis; 2],
    pub cells: Vec<MapCell>,
    /// The share of the expert's picks that match the commonest pick of their cell.
    pub explained: f64,
}

#[derive(Clone, Debug)]
pub struct MapAxis {
    pub title: String,
    pub labels: Vec<String>,
    /// The bin of each visit.
    bins: Vec<usize>,
}

#[derive(Debug)]
pub struct MapCell {
    pub bins: [usize; 2],
    pub option: OptionId,
    /// Of the visits here, the share in which the expert took that option.
    pub share: f64,
    /// In over half the visits here, it took another option or thought another nearly as good.
    pub is_close: bool,
}

impl Explorer<'_> {
    /// With a map for each of `choices` in which the expert's pick varies.
    pub fn portrait(&self, expertise: &Expertise, choices: &[ChoiceId]) -> Result<Portrait> {
        let (environment, player, seed) =
            (&expertise.environment, &expertise.expert.player, self.evaluator.scenario.seed);
        let uptake = environment.uptakes(&[player], seed, expertise.few_runs() as usize)?.remove(0);
        let visits = environment.visits(player, seed, if choices.is_empty() { 0 } else { VISITS });
        let map = |&choice: &ChoiceId| {
            let own: Vec<&Visit> =
                visits.all.iter().filter(|visit| visit.pick.choice == choice).collect();
            // Losing this much at every such pick would only just matter.
            let small = expertise.tolerance * visits.games as f64 / own.len() as f64;
            decision_map(choice, &own, self.axes(choice, &own), 2.0 * small as f32)
        };
        let maps = choices.iter().filter_map(map).collect();
        Ok(Portrait { goal: expertise.goal, uptake, maps })
    }

    /// Everything that varies and that could be put along an axis.
    fn axes(&self, choice: ChoiceId, visits: &[&Visit]) -> Vec<MapAxis> {
        let (evaluator, game) = (&self.evaluator, &self.evaluator.scenario.game);
        let mut axes = Vec::new();
        if game.choices[choice.0].kind != ChoiceKind::Party {
            let labels = game.members.iter().map(|member| member.text().to_owned()).collect();
            let bins = visits.iter().map(|visit| visit.member.0).collect();
            axes.push(MapAxis { title: "member".into(), labels, bins });
        }
        for (id, observable) in
            evaluator.search.observables.iter_enumerated().filter(|(id, _)| evaluator.matters[*id])
        {
            let title = observable.expr.at.text().to_owned();
            let values = visits.iter().map(|visit| visit.observed[id.0]);
            axes.push(match observable.expr.kind {
                Kind::Picked(own) => {
                    let options = game.choices[own.0].options.iter();
                    let labels = options.map(|it| it.name.text().to_owned()).collect();
                    MapAxis { title, labels, bins: values.map(|option| option as usize).collect() }
                }
                _ if observable.unit == Unit::Money => {
                    binned(title, values.collect(), |it| game.currency.show(it.into()))
                }
                _ => binned(title, values.collect(), |it| it.to_string()),
            });
        }
        axes.retain(|axis| axis.bins.iter().any(|&bin| bin != axis.bins[0]));
        axes
    }
}

/// A bin for each value or, if there are many, for ranges that come up about equally often.
fn binned(title: String, values: Vec<i32>, show: impl Fn(i32) -> String) -> MapAxis {
    let mut sorted = values.clone();
    sorted.sort_unstable();
    let mut starts = sorted.clone();
    starts.dedup();
    if starts.len() > MOST_BINS + 3 {
        starts = sorted.iter().copied().step_by(sorted.len().div_ceil(MOST_BINS)).collect();
        // The lowest value, such as an empty purse, gets a bin of its own.
        starts.extend(sorted.iter().find(|&&value| value > sorted[0]));
        starts.sort_unstable();
        starts.dedup();
    }
    let label = |(bin, &start): (usize, &i32)| {
        let end = starts
            .get(bin + 1)
            .map_or(sorted.len(), |&next| sorted.partition_point(|&value| value < next));
        if sorted[end - 1] == start { show(start) } else { format!("{}+", show(start)) }
    };
    let bins =
        values.iter().map(|&value| starts.partition_point(|&start| start <= value) - 1).collect();
    MapAxis { title, labels: starts.iter().enumerate().map(label).collect(), bins }
}

/// For each cell that was visited, how often each option was picked there.
fn counts(
    visits: &[&Visit],
    [across, up]: [&MapAxis; 2],
) -> IndexMap<[usize; 2], IndexMap<OptionId, usize>> {
    let mut counts: IndexMap<_, IndexMap<_, _>> = IndexMap::new();
    for (place, visit) in visits.iter().enumerate() {
        let cell = counts.entry([across.bins[place], up.bins[place]]).or_default();
        *cell.entry(visit.pick.option).or_default() += 1;
    }
    counts
}

/// Maps the commonest pick over the two axes that leave the picks in a cell least mixed, by Gini's
/// measure. An option within `small_gap` of the pick counts as nearly as good.
fn decision_map(
    choice: ChoiceId,
    visits: &[&Visit],
    mut axes: Vec<MapAxis>,
    small_gap: f32,
) -> Option<DecisionMap> {
    const MOST_PAIRED: usize = 6;
    // There is no map if the pick never varies.
    visits.iter().find(|visit| visit.pick != visits[0].pick)?;
    let flat =
        MapAxis { title: String::new(), labels: vec![String::new()], bins: vec![0; visits.len()] };
    let purity = |pair: [&MapAxis; 2]| {
        let of_cell = |own: &IndexMap<OptionId, usize>| {
            own.values().map(|&count| (count * count) as f64).sum::<f64>()
                / own.values().sum::<usize>() as f64
                - CELL_PRICE
        };
        counts(visits, pair).values().map(of_cell).sum::<f64>()
    };
    axes.sort_by_cached_key(|axis| std::cmp::Reverse(purity([axis, &flat]) as i64));
    axes.truncate(MOST_PAIRED);
    let pairs = axes
        .iter()
        .enumerate()
        .flat_map(|(place, first)| axes[place + 1..].iter().map(move |second| [first, second]));
    let mut pair = pairs
        .min_by_key(|&pair| std::cmp::Reverse(purity(pair) as i64))
        .or(axes.first().map(|only| [only, &flat]))?;
    // Names read best down the side, and the longer scale across.
    pair.sort_by_key(|axis| (axis.title == "member", std::cmp::Reverse(axis.labels.len())));
    let (mut cells, mut explained) = (Vec::new(), 0);
    for (bins, own) in counts(visits, pair) {
        let (total, (&option, &count)) =
            (own.values().sum::<usize>(), own.iter().rev().max_by_key(|(_, count)| **count)?);
        let is_clear = |visit: &Visit| {
            let mut others = visit.regrets.iter().enumerate().filter(|it| it.0 != option.0);
            visit.pick.option == option
                && others.all(|(_, regret)| regret - visit.regrets[option.0] > small_gap)
        };
        let is_here = |place: &usize| pair.map(|axis| axis.bins[*place]) == bins;
        let clear = (0..visits.len()).filter(is_here).filter(|&place| is_clear(visits[place]));
        let (is_close, share) = (2 * clear.count() < total, count as f64 / total as f64);
        cells.extend((total >= FEWEST_VISITS).then_some(MapCell { bins, option, share, is_close }));
        explained += count;
    }
    cells.sort_by_key(|cell| cell.bins);
    let explained = explained as f64 / visits.len() as f64;
    Some(DecisionMap { choice, axes: pair.map(MapAxis::clone), cells, explained })
}
