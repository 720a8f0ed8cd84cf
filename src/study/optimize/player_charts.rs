//! The charts of `respite optimize` that are about players: the ladder, who takes what, and when.

use super::measure::BestPlay;
use super::players::{at_goal, ladder_sentence, middle, plays, roles, share_text, takers};
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::names::offer_label;
use crate::answer::options::{figure_name, goal_name};
use crate::answer::words::{amount, estimate};
use crate::language::text::listing;
use crate::model::game::ids::{ChoiceId, Offer};
use crate::model::game::intent::Rung;
use crate::study::search::{DecisionMap, Ladder, MapAxis, Portrait};

const PLAYER: Ink = Ink(0, 114, 178);
const MOST_MAPS: usize = 6;
/// An option that nobody has this often is left out of the picture.
const LEAST_SHOWN: f64 = 0.005;

pub fn ladder(best: &BestPlay) -> Option<Chart> {
    let game = &best.scenario.game;
    let panel = |ladder: &Ladder| {
        let (goal, column) = (ladder.goal, ladder.goal.column(game));
        let rungs = || ladder.rungs.iter().rev().zip((0..).map(f64::from));
        let mut marks =
            vec![Mark::line(rungs().map(|(it, row)| (it.figure.value, row)).collect(), Ink::CROWD)];
        for (it, row) in rungs() {
            let (at, label) = ((it.figure.value, row), Some(amount(game, column, it.figure.value)));
            let ink = if it.rung == Rung::Expert { PLAYER } else { Ink::QUIET };
            marks.push(Mark::line(vec![(it.figure.low, row), (it.figure.high, row)], ink));
            marks.push(Mark::Dot { at, ink, is_hollow: !it.is_within_limits, label });
            marks.push(Mark::tip(
                at,
                format!(
                    "{}: {}\n{}",
                    it.rung.name(),
                    estimate(game, column, it.figure),
                    plays(it.rung)
                ),
            ));
        }
        let mut x = Axis::of_column(
            game,
            column,
            rungs().flat_map(|(it, _)| [it.figure.low, it.figure.high]),
        );
        x.title = format!(
            "{} ({} is better)",
            figure_name(game, goal),
            if goal.sign() < 0.0 { "higher" } else { "lower" }
        );
        let title = if best.ladders.len() > 1 {
            format!("At {}", goal_name(game, goal))
        } else {
            String::new()
        };
        Panel { title, x, y: Axis::of_rows(rungs().map(|(it, _)| it.rung.name().into())), marks }
    };
    let hollow =
        best.ladders.iter().flat_map(|ladder| &ladder.rungs).any(|it| !it.is_within_limits);
    let subtitle = "Random takes any option, habit always the same, and best is the plan found."
        .to_owned()
        + if hollow { " A hollow player breaks the limits." } else { "" };
    let chart = Chart::new(
        "players",
        "players.csv",
        ladder_sentence(best)?,
        subtitle,
        best.ladders.iter().map(panel).collect(),
    );
    Some(chart.with_rows(Rung::ALL.len(), 56))
}

pub fn who(best: &BestPlay) -> Option<Chart> {
    let (game, portrait) = (&best.scenario.game, middle(&best.portraits)?);
    let all = best.scenario.search.choices.iter().flat_map(|&choice| game.offers(choice));
    let offers: Vec<Offer> = all
        .filter(|&offer| portrait.uptake.by_member(offer).any(|share| share >= LEAST_SHOWN))
        .collect();
    let mut marks = Vec::new();
    for (&offer, row) in offers.iter().zip((0..).map(f64::from)) {
        // A party's pick is everyone's.
        let shares: Vec<(&str, f64)> = takers(game, portrait, offer).collect();
        for (&(name, share), column) in
            shares.iter().cycle().take(game.members.len()).zip((0..).map(f64::from))
        {
            let (left, ink) = (column - 0.45, Ink::nth(offer.choice.0));
            let tip = format!("{name} {}: {}", offer_label(game, offer), share_text(share));
            marks.extend(Mark::bar(
                (left, row - 0.36),
                (left + 0.9, row + 0.36),
                Ink::GRID.faded(0.5),
                tip.trim().into(),
            ));
            marks.extend((share >= LEAST_SHOWN).then_some(Mark::Block {
                from: (left, row - 0.36),
                to: (left + 0.9 * share, row + 0.36),
                ink,
            }));
        }
    }
    let x = Axis::of_names("", game.members.iter().map(|member| member.text().to_owned()));
    let y = Axis::of_rows(offers.iter().map(|&offer| offer_label(game, offer)));
    let title = roles(best).into_iter().next().unwrap_or_else(|| {
        at_goal(best, portrait.goal, "this is what the expert has each member take")
    });
    let subtitle =
        format!("A full bar is every {}. Options that nobody takes are left out.", game.day_name);
    Some(
        Chart::new("who", "who.csv", title, subtitle, vec![Panel::untitled(x, y, marks)])
            .with_rows(offers.len(), 30),
    )
}

/// The portrait with most to show, and of those the nearest to the middle worth.
pub fn richest(best: &BestPlay) -> Option<&Portrait> {
    let usual = middle(&best.portraits)?;
    Some(if usual.maps.is_empty() {
        best.portraits.iter().max_by_key(|it| it.maps.len())?
    } else {
        usual
    })
}

pub fn when(best: &BestPlay) -> Option<Chart> {
    let (game, portrait) = (&best.scenario.game, richest(best)?);
    let maps = &portrait.maps[..portrait.maps.len().min(MOST_MAPS)];
    let mut offers: Vec<Offer> = maps
        .iter()
        .flat_map(|map| {
            map.cells.iter().map(|cell| Offer { choice: map.choice, option: cell.option })
        })
        .collect();
    offers.sort();
    offers.dedup();
    let ink = |offer: Offer| Ink::nth(offers.binary_search(&offer).unwrap_or(0));
    let name = |choice: ChoiceId| game.choices[choice.0].name.text();
    let panel = |map: &DecisionMap| {
        let marks = map.cells.iter().flat_map(|cell| {
            let (offer, [x, y]) = (
                Offer { choice: map.choice, option: cell.option },
                cell.bins.map(|bin| bin as f64),
            );
            let place = map
                .axes
                .iter()
                .zip(cell.bins)
                .map(|(axis, bin)| format!("{} {}", axis.title, axis.labels[bin]));
            let tip = format!(
                "{}\n{}: {} of the time",
                place.collect::<Vec<_>>().join(", "),
                offer_label(game, offer),
                share_text(cell.share)
            );
            Mark::bar(
                (x - 0.48, y - 0.46),
                (x + 0.48, y + 0.46),
                ink(offer).faded(if cell.is_close { 0.6 } else { 0.0 }),
                tip,
            )
        });
        let [x, y] = map
            .axes
            .each_ref()
            .map(|MapAxis { title, labels, .. }| Axis::of_names(title, labels.clone()));
        let title =
            format!("{}: this shows {} of the picks", name(map.choice), share_text(map.explained));
        Panel { title, x, y, marks: marks.collect() }
    };
    let first = maps.first()?;
    let titles: Vec<&str> =
        first.axes.iter().map(|axis| axis.title.as_str()).filter(|it| !it.is_empty()).collect();
    let title = at_goal(
        best,
        portrait.goal,
        &format!("the expert's {} turns most on {}", name(first.choice), listing(&titles)),
    );
    let subtitle = "Each cell has the expert's usual pick there. It is pale where another is close, and empty where play seldom goes.";
    let chart =
        Chart::new("when", "when.csv", title, subtitle.into(), maps.iter().map(panel).collect());
    Some(Chart {
        height: 440,
        ..chart.with_legend(
            offers.iter().map(|&offer| (offer_label(game, offer), ink(offer))).collect(),
        )
    })
}
