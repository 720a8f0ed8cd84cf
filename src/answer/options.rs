//! Goals, and the verdicts on options, in words.

use super::finding::{given_worth, price, unit_of_effect};
use super::page::{Item, Table, TableCell};
use super::words::{amount, capitalised, column_name, estimate, number, percent, uncapitalised};
use crate::analysis::judging::appraisal::{Appraisal, Regret, Role};
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::language::text::listing;
use crate::model::game::ids::{Offer, OptionId};
use crate::model::game::{Game, Unit};

const KEY: [(Role, &str); 5] = [
    (Role::Dominant, "Dominant: always take it."),
    (Role::Situational, "Situational: a real choice."),
    (Role::Replaceable, "Replaceable: another does as well."),
    (Role::Unneeded, "Unneeded: good play has no use for it."),
    (Role::Unclear, "Unclear: more runs are needed."),
];

/// "lodging inn".
pub fn offer_name(game: &Game, offer: Offer) -> String {
    game.offer_names(offer).join(" ")
}

/// A worth, or "most profit".
pub fn goal_name(game: &Game, goal: Goal) -> String {
    match (goal, game.compare) {
        (Goal::Worth(worth), Some(compare)) => price(game, compare, worth),
        (Goal::Most(column), _) => format!("most {}", column_name(game, column)),
        _ => format!("least {}", column_name(game, goal.column(game))),
    }
}

/// What a goal's figure is called: "spent and days together", or the metric.
pub fn figure_name(game: &Game, goal: Goal) -> String {
    let names = goal.terms(game).into_iter().map(|(column, _)| column_name(game, column));
    match &names.collect::<Vec<_>>()[..] {
        [cost, effect] if goal.terms(game)[1].1 < 0.0 => {
            format!("{cost} less the worth of {effect}")
        }
        [cost, effect] => format!("{cost} plus the worth of {effect}"),
        only => only.concat(),
    }
}

/// A gain or a loss in a goal's unit. That of a chance is in points.
pub fn change(game: &Game, goal: Goal, size: Interval) -> String {
    match game.metric_of(goal.column(game)).unit {
        Unit::Chance => format!("{} points", number(100.0 * size.value)),
        _ if size.margin() < 0.1 * size.value.abs() || size.value == 0.0 => {
            amount(game, goal.column(game), size.value)
        }
        _ => estimate(game, goal.column(game), size),
    }
}

pub fn loss_cell(game: &Game, appraisal: &Appraisal, loss: Regret) -> TableCell {
    match appraisal.shown(loss).filter(|_| !loss.is_out_of_bounds) {
        Some(amount) => TableCell::figure(change(game, appraisal.goal, amount), amount.value),
        None => "no sound plan".into(),
    }
}

/// Each option's appraisals, in the order of the goals.
pub fn by_offer(appraisals: &[Appraisal]) -> Vec<Vec<&Appraisal>> {
    let mut all: Vec<&Appraisal> = appraisals.iter().collect();
    all.sort_by_key(|it| it.offer);
    all.chunk_by(|a, b| a.offer == b.offer).map(<[_]>::to_vec).collect()
}

/// "dominant at 10p, unneeded at £2", or just the verdict where it never changes.
pub fn roles(game: &Game, own: &[Appraisal]) -> String {
    let stretch = |same: &[Appraisal]| {
        let goals: Vec<String> = same.iter().map(|it| goal_name(game, it.goal)).collect();
        let word = if same[0].goal.worth().is_some() { "at" } else { "for the" };
        format!("{} {word} {}", same[0].role().name(), listing(&goals))
    };
    own.chunk_by(|a, b| a.role() == b.role()).map(stretch).collect::<Vec<_>>().join(", ")
}

/// Sums up the verdicts over the goals.
pub fn sentences(game: &Game, appraisals: &[Appraisal]) -> Vec<String> {
    let options = by_offer(appraisals);
    let those = |wanted: &dyn Fn(&[&Appraisal]) -> bool| -> Vec<Offer> {
        options.iter().filter(|own| wanted(own)).map(|own| own[0].offer).collect()
    };
    let always = |role: Role| those(&|own| own.iter().all(|it| it.role() == role));
    let names =
        |offers: &[Offer]| offers.iter().map(|&offer| offer_name(game, offer)).collect::<Vec<_>>();
    let mut sentences = Vec::new();
    let (unneeded, dominant) = (names(&always(Role::Unneeded)), always(Role::Dominant));
    if let [others @ .., last] = &unneeded[..] {
        let lead = if others.is_empty() { String::new() } else { others.join(", ") + " or " };
        sentences.push(format!("Good play never needs {lead}{last}."));
    }
    if !dominant.is_empty() {
        let choices: Vec<&str> = dominant.iter().map(|&offer| game.offer_names(offer)[0]).collect();
        let verb = if choices.len() == 1 { "is" } else { "are" };
        sentences.push(format!(
            "Good play can always take {}, so {} {verb} no choice.",
            listing(&names(&dominant)),
            listing(&choices)
        ));
    }
    let costly =
        appraisals.iter().filter(|it| matches!(it.role(), Role::Dominant | Role::Situational));
    let (vital, priced): (Vec<&Appraisal>, Vec<_>) =
        costly.partition(|it| it.banned.is_out_of_bounds);
    let mut vital: Vec<Offer> = vital.iter().map(|it| it.offer).collect();
    vital.sort();
    vital.dedup();
    if !vital.is_empty() {
        let vital = names(&vital).join(", nor without ");
        sentences.push(format!("No sound plan was found without {vital}."));
    }
    // Banning a default mostly forces a bill on everyone, which tells a designer nothing.
    let is_taken_up = |it: &Appraisal| it.offer.option != OptionId(0);
    let passes_over = priced.iter().any(|it| is_taken_up(it));
    let named = priced.iter().filter(|it| is_taken_up(it) || !passes_over);
    match named.max_by(|a, b| a.relative(a.banned).total_cmp(&b.relative(b.banned))) {
        Some(most) => {
            let loss = change(game, most.goal, most.banned.amount);
            let worth = most.goal.worth().filter(|_| options[0].len() > 1);
            let when = worth.map(|worth| given_worth(game, worth));
            sentences.push(format!(
                "{} matters most{}: without it, good play loses {loss}{}.",
                capitalised(&offer_name(game, most.offer)),
                match (passes_over && !priced.iter().all(|it| is_taken_up(it)), vital.is_empty()) {
                    (true, _) => ", the defaults aside",
                    (false, false) => " of the rest",
                    (false, true) => "",
                },
                when.map_or(String::new(), |when| format!(", {}", uncapitalised(&when))),
            ));
        }
        None if vital.is_empty()
            && appraisals.iter().all(|it| it.role() != Role::Unclear)
            && !options.is_empty() =>
        {
            sentences.push("No option matters: any one could be banned at no real cost.".into())
        }
        None => {}
    }
    sentences
}

/// Each option's verdict at each goal or, for one goal, its figures too.
pub fn verdicts(game: &Game, appraisals: &[Appraisal]) -> Vec<Item> {
    let options = by_offer(appraisals);
    let Some(first) = options.first() else { return Vec::new() };
    let table = match (&first[..], game.compare) {
        ([_, _, ..], Some(compare)) => {
            let lead = format!("if {} is worth", unit_of_effect(game, compare));
            let row = |own: &Vec<&Appraisal>| {
                let roles = own.iter().map(|it| it.role().name().into());
                [offer_name(game, own[0].offer).into()].into_iter().chain(roles).collect()
            };
            let worths = first.iter().map(|it| goal_name(game, it.goal));
            Table::new([lead].into_iter().chain(worths), options.iter().map(row))
        }
        _ => figures(game, appraisals),
    };
    let used = KEY.iter().filter(|(role, _)| appraisals.iter().any(|it| it.role() == *role));
    vec![table.into(), Item::Text(used.map(|(_, meaning)| *meaning).collect::<Vec<_>>().join(" "))]
}

/// For the appraisals of one goal.
pub fn figures(game: &Game, appraisals: &[Appraisal]) -> Table {
    let row = |it: &Appraisal| {
        vec![
            offer_name(game, it.offer).into(),
            it.role().name().into(),
            TableCell::figure(percent(it.share), it.share),
            loss_cell(game, it, it.banned),
            loss_cell(game, it, it.forced),
        ]
    };
    let header = ["option", "verdict", "had", "lost if banned", "lost if forced"];
    Table::new(header, appraisals.iter().map(row))
}
