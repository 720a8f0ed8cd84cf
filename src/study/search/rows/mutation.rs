//! Random changes to a strategy. A new test is drawn from situations that really came up in play,
//! so that it is true of some of them and false of others. The chances here only steer the search:
//! any would give valid strategies.

use crate::language::arithmetic::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::model::game::ids::{MemberId, ObservableId, Offer};
use crate::model::game::strategy::{Against, MOST_TESTS, Members, Row, Strategy, Test};
use crate::model::game::tree::Kind;
use crate::study::search::evaluator::{Evaluator, Situation};
use crate::study::search::rng::SearchRng;

/// Changes a strategy in place. None if the change does not apply to it.
type Mutation = fn(&Mutator, &mut Strategy, &mut SearchRng) -> Option<()>;

/// Each mutation, with its relative chance of being drawn.
const MUTATIONS: [(usize, Mutation); 12] = [
    (30, |mutator, strategy, rng| mutator.add_row(strategy, rng)),
    (10, |mutator, strategy, rng| mutator.change_usual(strategy, rng)),
    (12, |mutator, strategy, rng| mutator.change_pick(strategy, rng)),
    (14, |mutator, strategy, rng| mutator.shift_test(strategy, rng)),
    (8, |mutator, strategy, rng| mutator.add_test(strategy, rng)),
    (6, |mutator, strategy, rng| {
        drop_test(strategy, rng).and_then(|row| mutator.narrow(&mut strategy.rows[row], rng))
    }),
    (5, |mutator, strategy, rng| mutator.copy_row(strategy, rng)),
    (2, |mutator, strategy, rng| mutator.change_who(strategy, rng)),
    (2, |_, strategy, rng| drop_test(strategy, rng).map(drop)),
    (4, |_, strategy, rng| drop_pick(strategy, rng)),
    (3, |_, strategy, rng| move_row(strategy, rng)),
    (2, |_, strategy, rng| rng.index_in(&strategy.rows).and_then(|row| invert(strategy, row))),
];

pub struct Mutator<'a> {
    evaluator: &'a Evaluator<'a>,
    situations: Vec<Situation>,
    /// The options of the choices that came up and have an alternative.
    offers: Vec<Offer>,
    /// The observables that vary, each repeated in proportion to its chance of being drawn.
    observables: Vec<ObservableId>,
}

impl<'a> Mutator<'a> {
    pub fn new(evaluator: &'a Evaluator, strategy: &Strategy, rng: &mut SearchRng) -> Self {
        let situations = evaluator.situations(strategy, rng.below(evaluator.runs as usize) as u64);
        Self::from_situations(evaluator, strategy, situations)
    }

    pub fn from_situations(
        evaluator: &'a Evaluator,
        strategy: &Strategy,
        mut situations: Vec<Situation>,
    ) -> Self {
        let menu = &evaluator.menu;
        situations.retain(|it| menu.of(it.choice).len() > 1);
        let mut offers = menu.contested();
        offers.retain(|offer| situations.iter().any(|it| it.choice == offer.choice));
        let weight = |id: ObservableId| {
            let varies = situations.iter().any(|it| it.seen[id.0] != situations[0].seen[id.0]);
            let mut tests = strategy.rows.iter().flat_map(|row| &row.tests);
            let is_used = tests.any(|test| test.observable == id);
            usize::from(varies)
                * (1 + 3 * usize::from(evaluator.matters[id]) + 3 * usize::from(is_used))
        };
        let observables = evaluator.matters.keys().flat_map(|id| vec![id; weight(id)]).collect();
        Mutator { evaluator, situations, offers, observables }
    }

    /// Applies one mutation or, since some gains need two at once, a few. None if one does not
    /// apply.
    pub fn neighbour(&self, strategy: &Strategy, rng: &mut SearchRng) -> Option<Strategy> {
        let mut changed = strategy.clone();
        loop {
            let mut drawn = rng.below(MUTATIONS.iter().map(|(weight, _)| weight).sum());
            let (_, change) = MUTATIONS.iter().find(|(weight, _)| {
                drawn.checked_sub(*weight).map(|left| drawn = left).is_none()
            })?;
            change(self, &mut changed, rng)?;
            if !rng.percent(18) {
                return Some(self.repaired(changed, rng));
            }
        }
    }

    /// A larger change, to escape from a local optimum.
    pub fn perturbed(&self, strategy: &Strategy, rng: &mut SearchRng) -> Strategy {
        let mut changed = strategy.clone();
        changed.rows.retain(|_| rng.percent(60));
        if let Some(&offer) = rng.choose(&self.offers).filter(|_| rng.percent(60)) {
            for row in &mut changed.rows {
                row.picks.retain(|pick| pick.choice != offer.choice);
            }
            changed.usual[offer.choice.0] = offer.option;
        }
        self.add_row(&mut changed, rng);
        self.repaired(changed, rng)
    }

    /// Makes a strategy valid, by dropping picks that their row may not make and then, at random,
    /// rows that are over the limit.
    pub fn repaired(&self, mut strategy: Strategy, rng: &mut SearchRng) -> Strategy {
        for row in &mut strategy.rows {
            let mut picks = std::mem::take(&mut row.picks);
            picks.retain(|&pick| self.evaluator.may_name(row, pick));
            row.picks = picks;
        }
        let mut strategy = strategy.canonical();
        while !self.evaluator.fits(&strategy)
            && let Some(row) = rng.index_in(&strategy.rows)
        {
            strategy.rows.remove(row);
            strategy = strategy.canonical();
        }
        strategy
    }

    /// Adds a row that changes the pick in some situation, the `anchor`.
    fn add_row(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        let offer = *rng.choose(&self.offers)?;
        let would_change = |it: &Situation| {
            it.choice == offer.choice
                && it.allowed.get(offer.option.0) != Some(&0)
                && strategy.pick(it.choice, it.member, &it.seen, &it.allowed) != offer.option
        };
        let anchor = rng.choose_where(&self.situations, would_change)?;
        let mut row = Row { picks: vec![offer], ..Row::default() };
        if self.members() > 1 && rng.percent(30) {
            row.who = Some(Members::of([anchor.member]));
        }
        let tests =
            if row.who.is_some() && rng.percent(40) { 0 } else { 1 + usize::from(rng.percent(35)) };
        for _ in 0..tests {
            row.tests.extend(self.test(anchor, &row, rng));
        }
        while rng.percent(22) {
            row.set(*rng.choose(&self.offers)?);
        }
        let applies = |old: &Row| {
            old.option(offer.choice).is_some() && old.applies(anchor.member, &anchor.seen)
        };
        // Any lower, an existing row would take the anchor first.
        let latest = strategy.rows.iter().position(applies).unwrap_or(strategy.rows.len());
        strategy.rows.insert(if rng.percent(50) { latest } else { rng.below(latest + 1) }, row);
        Some(())
    }

    /// A test that is true of `anchor`, and false of some other situation in which `row` applies.
    fn test(&self, anchor: &Situation, row: &Row, rng: &mut SearchRng) -> Option<Test> {
        let is_peer =
            |it: &Situation| it.choice == anchor.choice && row.applies(it.member, &it.seen);
        (0..4).find_map(|_| {
            let observable = *rng.choose(&self.observables)?;
            if rng.percent(10) {
                let test = self.relative_test(observable, rng)?;
                let test = if test.holds(&anchor.seen) { test } else { negated(test) };
                rng.choose_where(&self.situations, |it| is_peer(it) && !test.holds(&it.seen))?;
                return Some(test);
            }
            let value = |situation: &Situation| situation.seen[observable.0];
            let own = value(anchor);
            let other =
                value(rng.choose_where(&self.situations, |it| is_peer(it) && value(it) != own)?);
            let slack =
                if rng.percent(50) { 0 } else { rng.below(own.abs_diff(other) as usize) as u32 };
            let (comparison, number) = match rng.below(100) {
                ..15 => (Equal, own),
                15..18 => (Unequal, other),
                _ if other < own => (AtLeast, own.saturating_sub_unsigned(slack)),
                _ => (AtMost, own.saturating_add_unsigned(slack)),
            };
            Some(Test { observable, comparison, against: Against::Number(number) })
        })
    }

    /// Compares an observable with another of the same unit.
    fn relative_test(&self, observable: ObservableId, rng: &mut SearchRng) -> Option<Test> {
        let search = &self.evaluator.search;
        let unit = &search.observables[observable].unit;
        let other = rng.choose_where(&search.observables.raw, |other| {
            other.unit == *unit && !matches!(other.expr.kind, Kind::Picked(_))
        })?;
        let against = Against::Observable(search.observable_of(&other.expr)?);
        let comparison = *rng.choose(&[Less, AtMost, Greater, AtLeast])?;
        Some(Test { observable, comparison, against })
    }

    /// Adds a test to a row, if it has room for one.
    fn narrow(&self, row: &mut Row, rng: &mut SearchRng) -> Option<()> {
        let applies =
            |it: &Situation| row.option(it.choice).is_some() && row.applies(it.member, &it.seen);
        let anchor =
            rng.choose_where(&self.situations, applies).filter(|_| row.tests.len() < MOST_TESTS)?;
        self.test(anchor, row, rng).map(|test| row.tests.push(test))
    }

    fn add_test(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        self.narrow(random_row(strategy, rng)?, rng)
    }

    fn change_usual(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        loop {
            let offer = rng.choose(&self.offers)?;
            strategy.usual[offer.choice.0] = offer.option;
            if !rng.percent(40) {
                return Some(());
            }
        }
    }

    fn change_pick(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        random_row(strategy, rng)?.set(*rng.choose(&self.offers)?);
        Some(())
    }

    fn shift_test(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        let row = random_row(strategy, rng)?;
        let first = rng.index_in(&row.tests)?;
        self.shift(&mut row.tests[first], rng)?;
        if row.tests.len() > 1 && rng.percent(30) {
            // A row has at most two tests, so this is the other one.
            self.shift(&mut row.tests[1 - first], rng)?;
        }
        Some(())
    }

    /// Moves a test's threshold up or down or, now and then, changes its comparison.
    fn shift(&self, test: &mut Test, rng: &mut SearchRng) -> Option<()> {
        let Against::Number(number) = &mut test.against else { return None };
        let seen = rng.choose(&self.situations)?.seen[test.observable.0];
        let step = match rng.below(100) {
            ..50 => 1,
            50..65 => 2,
            65..88 => 1 + rng.below(number.abs_diff(seen) as usize / 2 + 1) as i32,
            _ => {
                test.comparison = *rng.choose(&[Equal, AtMost, AtLeast])?;
                0
            }
        };
        let step = if rng.percent(50) { step } else { -step };
        *number = number.checked_add(step).filter(|&moved| moved > i32::MIN)?;
        Some(())
    }

    /// Copies a row with its thresholds moved, as from "if hp < 3" to "if hp < 6".
    fn copy_row(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        let place = rng.index_in(&strategy.rows)?;
        let mut row = strategy.rows[place].clone();
        row.tests.iter_mut().for_each(|test| _ = self.shift(test, rng));
        if rng.percent(50) {
            let choice = rng.choose(&row.picks)?.choice;
            row.set(*rng.choose_where(&self.offers, |it| it.choice == choice)?);
        }
        strategy.rows.insert(place + rng.below(2), row);
        Some(())
    }

    fn change_who(&self, strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
        let (row, member) = (random_row(strategy, rng)?, MemberId(rng.below(self.members())));
        let everyone = Members::of((0..self.members()).map(MemberId));
        let toggled = row.who.unwrap_or(everyone).toggled(member);
        let who = if rng.percent(30) { Members::of([member]) } else { toggled };
        row.who = Some(who).filter(|who| (1..self.members()).contains(&who.count()));
        Some(())
    }

    fn members(&self) -> usize {
        self.evaluator.scenario.game.members.len()
    }
}

fn random_row<'a>(strategy: &'a mut Strategy, rng: &mut SearchRng) -> Option<&'a mut Row> {
    rng.index_in(&strategy.rows).map(|row| &mut strategy.rows[row])
}

fn negated(test: Test) -> Test {
    Test { comparison: test.comparison.opposite(), ..test }
}

/// Returns the index of the row that lost a test.
fn drop_test(strategy: &mut Strategy, rng: &mut SearchRng) -> Option<usize> {
    let row = rng.index_in(&strategy.rows)?;
    let tests = &mut strategy.rows[row].tests;
    tests.remove(rng.index_in(tests)?);
    Some(row)
}

fn drop_pick(strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
    let picks = &mut random_row(strategy, rng)?.picks;
    picks.remove(rng.index_in(picks)?);
    Some(())
}

fn move_row(strategy: &mut Strategy, rng: &mut SearchRng) -> Option<()> {
    let row = strategy.rows.remove(rng.index_in(&strategy.rows)?);
    strategy.rows.insert(rng.below(strategy.rows.len() + 1), row);
    Some(())
}

/// Makes the exception the rule: "A if x, else B" becomes "B unless x, else A". None unless the row
/// has one test and no `who`.
pub fn invert(strategy: &mut Strategy, row: usize) -> Option<()> {
    let row = &mut strategy.rows[row];
    let ([test], None) = (&mut row.tests[..], row.who) else { return None };
    *test = negated(*test);
    row.picks
        .iter_mut()
        .for_each(|pick| std::mem::swap(&mut pick.option, &mut strategy.usual[pick.choice.0]));
    Some(())
}

/// Applies to `onto` the change that led from `parent` to `child`, like a three-way merge.
pub fn graft(parent: &Strategy, child: &Strategy, onto: &Strategy) -> Strategy {
    let mut grafted = onto.clone();
    for ((usual, old), new) in grafted.usual.iter_mut().zip(&parent.usual).zip(&child.usual) {
        *usual = if old == new { *usual } else { *new };
    }
    grafted.rows.retain(|row| child.rows.contains(row) || !parent.rows.contains(row));
    for (place, row) in child.rows.iter().enumerate().filter(|(_, row)| !parent.rows.contains(row))
    {
        let index_of = |row: &Row| grafted.rows.iter().position(|other| other == row);
        let next = child.rows[place + 1..].iter().find_map(index_of);
        grafted.rows.insert(next.unwrap_or(grafted.rows.len()), row.clone());
    }
    grafted
}
