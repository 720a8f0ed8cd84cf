//! Proposes changes to a strategy. A new test is drawn from moments that play really came to, so
//! that it is true of some of them and false of others.

use super::arena::{Arena, Situation};
use super::luck::Luck;
use super::menu::Menu;
use crate::language::arithmetic::Comparison;
use crate::model::game::ids::{MemberId, ObservableId, Offer};
use crate::model::game::strategy::{Against, MOST_TESTS, Members, Row, Strategy, Test};
use crate::model::game::tree::Kind;

type Move = fn(&Mover, &mut Strategy, &mut Luck) -> Option<()>;

/// Each with its weight.
const MOVES: [(usize, Move); 12] = [
    (30, |it, strategy, luck| it.add_row(strategy, luck)),
    (10, |it, strategy, luck| it.change_usual(strategy, luck)),
    (12, |it, strategy, luck| it.change_pick(strategy, luck)),
    (14, |it, strategy, luck| it.shift_test(strategy, luck)),
    (8, |it, strategy, luck| it.add_test(strategy, luck)),
    (6, |it, strategy, luck| {
        drop_test(strategy, luck).and_then(|row| it.narrow(&mut strategy.rows[row], luck))
    }),
    (5, |it, strategy, luck| it.copy_row(strategy, luck)),
    (2, |it, strategy, luck| it.change_who(strategy, luck)),
    (2, |_, strategy, luck| drop_test(strategy, luck).map(drop)),
    (4, |_, strategy, luck| drop_pick(strategy, luck)),
    (3, |_, strategy, luck| move_row(strategy, luck)),
    (2, |_, strategy, luck| luck.place_in(&strategy.rows).and_then(|row| invert(strategy, row))),
];

pub struct Mover<'a> {
    arena: &'a Arena<'a>,
    situations: Vec<Situation>,
    /// The options of the choices that have any effect.
    offers: Vec<Offer>,
    /// Those that vary, each as often as it should be drawn.
    observables: Vec<ObservableId>,
}

impl<'a> Mover<'a> {
    pub fn new(arena: &'a Arena, menu: &Menu, strategy: &Strategy, luck: &mut Luck) -> Self {
        let situations = arena.situations(strategy, luck.below(arena.runs as usize) as u64);
        Self::among(arena, menu, strategy, situations)
    }

    pub fn among(
        arena: &'a Arena,
        menu: &Menu,
        strategy: &Strategy,
        mut situations: Vec<Situation>,
    ) -> Self {
        situations.retain(|it| menu.of(it.choice).len() > 1);
        let mut offers = menu.contested();
        offers.retain(|offer| situations.iter().any(|it| it.choice == offer.choice));
        let weight = |observable: ObservableId| {
            let varies = situations
                .iter()
                .any(|it| it.seen[observable.0] != situations[0].seen[observable.0]);
            let is_used = strategy
                .rows
                .iter()
                .flat_map(|row| &row.tests)
                .any(|it| it.observable == observable);
            usize::from(varies)
                * (1 + 3 * usize::from(arena.matters[observable]) + 3 * usize::from(is_used))
        };
        let observables = arena
            .matters
            .keys()
            .flat_map(|observable| vec![observable; weight(observable)])
            .collect();
        Mover { arena, situations, offers, observables }
    }

    /// One change or, since some gains need two at once, a few. None if it does not apply.
    pub fn neighbour(&self, strategy: &Strategy, luck: &mut Luck) -> Option<Strategy> {
        let mut changed = strategy.clone();
        loop {
            let mut drawn = luck.below(MOVES.iter().map(|(weight, _)| weight).sum());
            let (_, change) = MOVES.iter().find(|(weight, _)| {
                drawn.checked_sub(*weight).map(|left| drawn = left).is_none()
            })?;
            change(self, &mut changed, luck)?;
            if !luck.percent(18) {
                return Some(self.fitted(changed, luck));
            }
        }
    }

    /// A larger change, to climb again from.
    pub fn kicked(&self, strategy: &Strategy, luck: &mut Luck) -> Strategy {
        let mut changed = strategy.clone();
        changed.rows.retain(|_| luck.percent(60));
        if let Some(&offer) = luck.one_of(&self.offers).filter(|_| luck.percent(60)) {
            changed
                .rows
                .iter_mut()
                .for_each(|row| row.picks.retain(|it| it.choice != offer.choice));
            changed.usual[offer.choice.0] = offer.option;
        }
        self.add_row(&mut changed, luck);
        self.fitted(changed, luck)
    }

    /// Where there are too many rows, the new one takes the place of some other.
    pub fn fitted(&self, mut strategy: Strategy, luck: &mut Luck) -> Strategy {
        for row in &mut strategy.rows {
            let mut picks = std::mem::take(&mut row.picks);
            picks.retain(|&pick| self.arena.may_name(row, pick));
            row.picks = picks;
        }
        let mut strategy = strategy.canonical();
        while !self.arena.fits(&strategy)
            && let Some(row) = luck.place_in(&strategy.rows)
        {
            strategy.rows.remove(row);
            strategy = strategy.canonical();
        }
        strategy
    }

    fn add_row(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        let offer = *luck.one_of(&self.offers)?;
        let would_change = |it: &Situation| {
            it.choice == offer.choice
                && strategy.pick(it.choice, it.member, &it.seen) != offer.option
        };
        let anchor = luck.some(&self.situations, would_change)?;
        let mut row = Row { picks: vec![offer], ..Row::default() };
        if self.members() > 1 && luck.percent(30) {
            row.who = Some(Members::of([anchor.member]));
        }
        let tests = if row.who.is_some() && luck.percent(40) {
            0
        } else {
            1 + usize::from(luck.percent(35))
        };
        for _ in 0..tests {
            row.tests.extend(self.test(anchor, &row, luck));
        }
        while luck.percent(22) {
            row.set(*luck.one_of(&self.offers)?);
        }
        let applies = |old: &Row| {
            old.option(offer.choice).is_some() && old.applies(anchor.member, &anchor.seen)
        };
        let latest = strategy.rows.iter().position(applies).unwrap_or(strategy.rows.len());
        strategy.rows.insert(if luck.percent(50) { latest } else { luck.below(latest + 1) }, row);
        Some(())
    }

    /// True of `anchor`, and false of some other moment at which `row` applies.
    fn test(&self, anchor: &Situation, row: &Row, luck: &mut Luck) -> Option<Test> {
        (0..4).find_map(|_| {
            let observable = *luck.one_of(&self.observables)?;
            let own = anchor.seen[observable.0];
            let is_fellow =
                |it: &Situation| it.choice == anchor.choice && row.applies(it.member, &it.seen);
            if luck.percent(10) {
                let all = &self.arena.search.observables;
                let other = luck
                    .some(&all.raw, |it| {
                        it.unit == all[observable].unit && !matches!(it.expr.kind, Kind::Picked(_))
                    })
                    .and_then(|it| self.arena.search.observable_of(&it.expr))?;
                let hows = [
                    Comparison::Less,
                    Comparison::AtMost,
                    Comparison::Greater,
                    Comparison::AtLeast,
                ];
                let test = Test {
                    observable,
                    comparison: *luck.one_of(&hows)?,
                    against: Against::Observable(other),
                };
                let test = if test.holds(&anchor.seen) { test } else { negated(test) };
                return luck
                    .some(&self.situations, |it| is_fellow(it) && !test.holds(&it.seen))
                    .map(|_| test);
            }
            let other = luck
                .some(&self.situations, |it| is_fellow(it) && it.seen[observable.0] != own)?
                .seen[observable.0];
            let slack =
                if luck.percent(50) { 0 } else { luck.below(own.abs_diff(other) as usize) as u32 };
            let (comparison, number) = match luck.below(100) {
                ..15 => (Comparison::Equal, own),
                15..18 => (Comparison::Unequal, other),
                _ if other < own => (Comparison::AtLeast, own.saturating_sub_unsigned(slack)),
                _ => (Comparison::AtMost, own.saturating_add_unsigned(slack)),
            };
            Some(Test { observable, comparison, against: Against::Number(number) })
        })
    }

    fn narrow(&self, row: &mut Row, luck: &mut Luck) -> Option<()> {
        let applies =
            |it: &Situation| row.option(it.choice).is_some() && row.applies(it.member, &it.seen);
        let anchor =
            luck.some(&self.situations, applies).filter(|_| row.tests.len() < MOST_TESTS)?;
        self.test(anchor, row, luck).map(|test| row.tests.push(test))
    }

    fn add_test(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        self.narrow(some_row(strategy, luck)?, luck)
    }

    fn change_usual(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        loop {
            let offer = luck.one_of(&self.offers)?;
            strategy.usual[offer.choice.0] = offer.option;
            if !luck.percent(40) {
                return Some(());
            }
        }
    }

    fn change_pick(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        some_row(strategy, luck)?.set(*luck.one_of(&self.offers)?);
        Some(())
    }

    fn shift_test(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        let row = some_row(strategy, luck)?;
        let first = luck.place_in(&row.tests)?;
        self.shift(&mut row.tests[first], luck)?;
        if row.tests.len() > 1 && luck.percent(30) {
            self.shift(&mut row.tests[1 - first], luck)
        } else {
            Some(())
        }
    }

    fn shift(&self, test: &mut Test, luck: &mut Luck) -> Option<()> {
        let Against::Number(number) = &mut test.against else { return None };
        let seen = luck.one_of(&self.situations)?.seen[test.observable.0];
        let step = match luck.below(100) {
            ..50 => 1,
            50..65 => 2,
            65..88 => 1 + luck.below(number.abs_diff(seen) as usize / 2 + 1) as i32,
            _ => {
                test.comparison =
                    *luck.one_of(&[Comparison::Equal, Comparison::AtMost, Comparison::AtLeast])?;
                0
            }
        };
        *number = number
            .checked_add(if luck.percent(50) { step } else { -step })
            .filter(|it| *it > i32::MIN)?;
        Some(())
    }

    /// A row like one that works, for the next step of a staircase.
    fn copy_row(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        let place = luck.place_in(&strategy.rows)?;
        let mut row = strategy.rows[place].clone();
        row.tests.iter_mut().for_each(|test| _ = self.shift(test, luck));
        if luck.percent(50) {
            let choice = luck.one_of(&row.picks)?.choice;
            row.set(*luck.some(&self.offers, |it| it.choice == choice)?);
        }
        strategy.rows.insert(place + luck.below(2), row);
        Some(())
    }

    fn change_who(&self, strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
        let (row, member) = (some_row(strategy, luck)?, MemberId(luck.below(self.members())));
        let everyone = Members::of((0..self.members()).map(MemberId));
        let who = if luck.percent(30) {
            Members::of([member])
        } else {
            row.who.unwrap_or(everyone).toggled(member)
        };
        row.who = Some(who).filter(|who| (1..self.members()).contains(&who.count()));
        Some(())
    }

    fn members(&self) -> usize {
        self.arena.scenario.game.members.len()
    }
}

fn some_row<'a>(strategy: &'a mut Strategy, luck: &mut Luck) -> Option<&'a mut Row> {
    luck.place_in(&strategy.rows).map(|row| &mut strategy.rows[row])
}

fn negated(test: Test) -> Test {
    Test { comparison: test.comparison.opposite(), ..test }
}

/// Gives the row's place.
fn drop_test(strategy: &mut Strategy, luck: &mut Luck) -> Option<usize> {
    let row = luck.place_in(&strategy.rows)?;
    let tests = &mut strategy.rows[row].tests;
    tests.remove(luck.place_in(tests)?);
    Some(row)
}

fn drop_pick(strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
    let picks = &mut some_row(strategy, luck)?.picks;
    picks.remove(luck.place_in(picks)?);
    Some(())
}

fn move_row(strategy: &mut Strategy, luck: &mut Luck) -> Option<()> {
    let row = strategy.rows.remove(luck.place_in(&strategy.rows)?);
    strategy.rows.insert(luck.below(strategy.rows.len() + 1), row);
    Some(())
}

/// Makes the exception the rule: "A if x, else B" becomes "B unless x, else A".
pub fn invert(strategy: &mut Strategy, row: usize) -> Option<()> {
    let row = &mut strategy.rows[row];
    let ([test], None) = (&mut row.tests[..], row.who) else { return None };
    *test = negated(*test);
    row.picks
        .iter_mut()
        .for_each(|pick| std::mem::swap(&mut pick.option, &mut strategy.usual[pick.choice.0]));
    Some(())
}

/// Makes in `onto` the change that led from `parent` to `child`.
pub fn graft(parent: &Strategy, child: &Strategy, onto: &Strategy) -> Strategy {
    let mut grafted = onto.clone();
    for ((usual, old), new) in grafted.usual.iter_mut().zip(&parent.usual).zip(&child.usual) {
        *usual = if old == new { *usual } else { *new };
    }
    grafted.rows.retain(|row| child.rows.contains(row) || !parent.rows.contains(row));
    for (place, row) in child.rows.iter().enumerate().filter(|(_, row)| !parent.rows.contains(row))
    {
        let next = child.rows[place + 1..]
            .iter()
            .find_map(|next| grafted.rows.iter().position(|it| it == next));
        grafted.rows.insert(next.unwrap_or(grafted.rows.len()), row.clone());
    }
    grafted
}
