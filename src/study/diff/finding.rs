//! What a change did, in sentences: the best buy first, then the intents, then the figures.

use indexmap::IndexMap;

use super::measure::Diff;
use crate::analysis::advice::change::{Change, Changes, Movement};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::{Cell, Results};
use crate::answer::finding::stretches;
use crate::answer::intents::meant;
use crate::answer::metrics::unit_of_effect;
use crate::answer::names::{all_named, named};
use crate::answer::page::Table;
use crate::answer::words::{amount, column_name, counted, is_or_are};
use crate::language::text::listing;
use crate::model::inputs::Edit;

const MOST_INTENTS: usize = 3;

pub fn finding(diff: &Diff) -> Vec<String> {
    let Changes { old, new, .. } = &diff.changes;
    let sides =
        [("before", old, &diff.changes.only_old, new), ("after", new, &diff.changes.only_new, old)];
    let alone = sides.into_iter().filter(|(_, _, cells, _)| !cells.is_empty());
    let alone = alone.map(|(when, own, cells, other)| {
        format!(
            "Found only {when}, and so not compared: {}.",
            listing(&unmatched_names(own, cells, other))
        )
    });
    let lead: Vec<String> =
        best_buy(diff).into_iter().chain(intents(diff).take(MOST_INTENTS)).collect();
    let figures = figures(diff, lead.is_empty());
    lead.into_iter().chain([figures]).chain(alone).chain(renaming(diff)).collect()
}

fn best_buys(standing: &Standing) -> Option<Vec<&str>> {
    let plans = &standing.frontier.as_ref()?.ranking.frontier;
    Some(plans.iter().map(|&plan| standing.results.plan_name(plan)).collect())
}

fn best_buy(diff: &Diff) -> Option<String> {
    let (was, is) = (best_buys(&diff.old)?, best_buys(&diff.new)?);
    let [joined, left] = [(&is, &was), (&was, &is)].map(|(these, those)| {
        these.iter().copied().filter(|it| !those.contains(it)).collect::<Vec<_>>()
    });
    let is_doubtful = [&diff.old, &diff.new].iter().any(|side| {
        let mut names = side.doubtful.iter().map(|&plan| side.results.plan_name(plan));
        names.any(|name| joined.contains(&name) || left.contains(&name))
    });
    let moves =
        [(&joined, "now"), (&left, "no longer")].into_iter().filter(|(plans, _)| !plans.is_empty());
    let moves: Vec<String> = moves
        .map(|(plans, when)| {
            format!("{} {} {when} worth choosing", all_named(plans), is_or_are(plans.len()))
        })
        .collect();
    let has_changed =
        diff.changes.count(Movement::Changed) > 0 && diff.new.results.plan_count() > 1;
    let news = match (&was[..], &is[..]) {
        _ if moves.is_empty() && (!has_changed || is.is_empty()) => return None,
        (_, [only]) if moves.is_empty() => format!("The best buy is still {}", named(only)),
        _ if moves.is_empty() => "The same plans are best buys".to_owned(),
        (_, []) => "No plan works any more".to_owned(),
        ([before], [after]) => {
            format!("The best buy changes from {} to {}", named(before), named(after))
        }
        _ => format!("The best buys change: {}", moves.join(", and ")),
    };
    Some(format!("{news}{}.", if is_doubtful { ", though luck could change that" } else { "" }))
}

/// The worths at which to choose each plan, before and after, if they have moved.
pub fn choices(diff: &Diff) -> Option<Table> {
    let mut worths: IndexMap<&str, [String; 2]> = IndexMap::new();
    for (place, side) in [(1, &diff.new), (0, &diff.old)] {
        for (plan, stretch) in stretches(&side.results.scenario.game, side.frontier.as_ref()?) {
            let own = worths.entry(side.results.plan_name(plan));
            own.or_insert_with(|| ["never".into(), "never".into()])[place] = stretch;
        }
    }
    let (game, after) = (&diff.new.results.scenario.game, diff.new.frontier.as_ref()?);
    let depends = !(after.upgrades.is_empty() && diff.old.frontier.as_ref()?.upgrades.is_empty());
    let header = [
        "choose".into(),
        format!("if {} is worth", unit_of_effect(game, after.criteria.compare)),
        "before".into(),
    ];
    let has_moved = worths.values().any(|[was, is]| was != is);
    let rows = worths.into_iter().map(|(plan, [was, is])| vec![plan.into(), is.into(), was.into()]);
    (depends && has_moved).then(|| Table::new(header, rows))
}

fn intents(diff: &Diff) -> impl Iterator<Item = String> {
    diff.new.judgements.iter().filter_map(|is| {
        let was = diff.old.judgements.iter().find(|was| was.text == is.text).map(|was| was.verdict);
        let now = match is.verdict {
            verdict if was.map_or(verdict != Verdict::Fails, |was| was == verdict) => return None,
            Verdict::Unclear => "is now unclear",
            Verdict::Holds => "now holds",
            Verdict::Fails if was.is_some() => "now fails",
            Verdict::Fails => "fails",
        };
        Some(format!("An intent {now}: that {}.", meant(&diff.new.results, is)))
    })
}

fn figures(diff: &Diff, is_all: bool) -> String {
    let Changes { old, new, changes, .. } = &diff.changes;
    let [changed, unclear, minor] =
        [Movement::Changed, Movement::Unclear, Movement::Minor].map(|it| diff.changes.count(it));
    let compared = new.scenario.game.compared_columns();
    let clear = || changes.iter().filter(|change| change.movement == Movement::Changed);
    let chief = || clear().filter(|change| compared.contains(&change.new.column));
    let shift = |change: &Change| {
        let [was, is] = [(old, change.old), (new, change.new)].map(|(results, cell)| {
            amount(&results.scenario.game, cell.column, results.of(cell).mean)
        });
        format!("{} goes from {was} to {is}", column_name(&new.scenario.game, change.new.column))
    };
    match chief().next().or(clear().next()) {
        Some(first) => {
            let second = chief().skip(1).find(|change| change.new.plan == first.new.plan);
            let shifts: Vec<String> = [first].into_iter().chain(second).map(shift).collect();
            let plan = named(new.plan_name(first.new.plan));
            format!(
                "{} changed: with {plan}, {}.",
                counted(changed, "figure"),
                shifts.join(", and ")
            )
        }
        None if changes.is_empty() => {
            "The two have no plan and metric in common, so nothing can be compared.".to_owned()
        }
        None if unclear > 0 => format!(
            "No figure clearly changed, but {} may have moved beyond the tolerance: play more runs to be sure.",
            counted(unclear, "figure")
        ),
        None if minor > 0 => {
            format!(
                "No figure moved beyond its tolerance; {} moved a little.",
                counted(minor, "figure")
            )
        }
        None if is_all && diff.edits.is_empty() && diff.has_new_dice => {
            "Only the dice changed: the rules are the same, so any figure that moved did so by luck.".to_owned()
        }
        None if is_all && diff.edits.is_empty() => {
            "Nothing changed: every run gives the same results.".to_owned()
        }
        None => "No figure changed: on the same dice, every run gives the same results.".to_owned(),
    }
}

/// A caution where a rule seems renamed. Dice are keyed by name, so that alone moves figures a
/// little.
fn renaming(diff: &Diff) -> Option<String> {
    let is_renamed = |gone: &&Edit| {
        gone.new.is_none()
            && diff.edits.iter().any(|come| come.old.is_none() && come.new == gone.old)
    };
    let renamed = diff.edits.iter().find(is_renamed)?;
    (diff.changes.count(Movement::Unclear) > 0).then(|| {
        format!(
            "If {} was only renamed, it now rolls other dice, and that alone blurs the comparison.",
            renamed.path
        )
    })
}

/// The plans, members and metrics behind cells that the other side lacks.
fn unmatched_names(own: &Results, cells: &[Cell], other: &Results) -> Vec<String> {
    let (game, others) = (&own.scenario.game, &other.scenario);
    let part = |cell: &Cell| {
        let (plan, member) = (
            &own.scenario.plans[cell.plan].name,
            game.columns[cell.column].member.map(|id| &game.members[id.0]),
        );
        match member
            .filter(|member| others.game.members.iter().all(|other| other.key != member.key))
        {
            _ if others.plans.iter().all(|other| other.name.folded != plan.folded) => {
                format!("the plan {}", named(plan.written()))
            }
            Some(member) => format!("the member {}", named(member.text())),
            None => format!("the metric {}", named(game.metric_of(cell.column).name.text())),
        }
    };
    cells.iter().map(part).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
