//! The pictures of `respite sensitivity`.

use super::ends::{Swing, difference};
use super::finding;
use super::measure::Sensitivity;
use super::together::{Advice, Together};
use crate::answer::chart::{Axis, Chart, HighlightedPlans, Ink, Mark, Panel};
use crate::answer::metrics::{given_worth, price, unit_of_effect};
use crate::answer::words::{between, column_name, signed, whole_percent};
use crate::language::text::grouped;
use crate::model::game::Unit;
use crate::model::game::ids::{ColumnId, PlanId};

const MOST_GUESSES: usize = 10;

/// Acceptability curves or, at a single goal, bars.
pub fn acceptability(study: &Sensitivity, together: &Together) -> Option<Chart> {
    let (scenario, survey) = (&study.base.results.scenario, &together.survey);
    let (game, sureness) = (&scenario.game, |it: &&Advice| together.sureness(it));
    let least_sure = together.advice.iter().min_by(|a, b| sureness(a).total_cmp(&sureness(b)))?;
    let share = |aim: usize, plan: PlanId| survey.best_in(aim, Some(plan));
    let mut winners = together.candidates.clone();
    winners.retain(|&plan| (0..survey.aims.len()).any(|aim| share(aim, plan).seen > 0.0));
    let highlighted = HighlightedPlans::new(scenario, &winners);
    let shares =
        Axis::new("share of worlds in which it is best".into(), game, &Unit::Chance, [0.0, 1.0]);
    let title = finding::shares(study, together, least_sure, "the worlds");
    let worlds = format!(
        "A world is one value for every guess, and {} were tried.",
        grouped(survey.played.len())
    );
    let chart = |subtitle: &str, panel| {
        Chart::new(
            "acceptability",
            "acceptability.csv",
            title,
            format!("{worlds} {subtitle}"),
            vec![panel],
        )
    };
    let Some(compare) = game.compare.filter(|_| survey.aims.len() > 1) else {
        let bar = |(row, &plan): (usize, &PlanId)| {
            let (share, row) = (share(0, plan).interval(), row as f64);
            let tip = format!("{}: {}", scenario.plan_name(plan), between(share, whole_percent));
            let bar =
                Mark::bar((0.0, row - 0.3), (share.value, row + 0.3), highlighted.ink(plan), tip);
            bar.into_iter()
                .chain([Mark::line(vec![(share.low, row), (share.high, row)], Ink::TEXT)])
        };
        let names = Axis::of_rows(winners.iter().map(|&plan| scenario.plan_name(plan).into()));
        let panel =
            Panel::untitled(shares, names, winners.iter().enumerate().flat_map(bar).collect());
        return Some(chart("Each line is a margin.", panel).with_rows(winners.len(), 44));
    };
    let worths: Vec<f64> = survey.aims.iter().filter_map(|aim| aim.goal.worth()).collect();
    // A chance is priced by the point.
    let per = if game.metric_of(compare.effect).unit == Unit::Chance { 100.0 } else { 1.0 };
    let places: Vec<f64> = worths.iter().map(|worth| worth / per).collect();
    let curve = |plan: PlanId| {
        let spots = places.iter().enumerate().map(|(aim, &place)| (place, share(aim, plan).seen));
        highlighted.line(spots.collect(), plan)
    };
    let mut marks: Vec<Mark> =
        highlighted.drawn().filter(|it| winners.contains(it)).map(curve).collect();
    marks.extend(Mark::strips(&places, |aim| {
        let line = |&plan| {
            format!("{}: {}", scenario.plan_name(plan), whole_percent(share(aim, plan).seen))
        };
        [format!("At {}", price(game, compare, worths[aim]))]
            .into_iter()
            .chain(winners.iter().map(line))
            .collect()
    }));
    let (name, unit) = (
        format!("what {} is worth", unit_of_effect(game, compare)),
        &game.metric_of(compare.cost).unit,
    );
    let panel = Panel::untitled(Axis::new(name, game, unit, places.clone()), shares, marks);
    let named = highlighted.plans.iter().filter(|it| winners.contains(it));
    let legend =
        named.map(|&it| (scenario.plan_name(it).to_owned(), highlighted.ink(it))).collect();
    Some(chart("The advice is safe where one line is near the top.", panel).with_legend(legend))
}

pub fn settle(study: &Sensitivity, together: &Together) -> Option<Chart> {
    let (game, guesses) = (&study.base.results.scenario.game, &together.survey.guesses);
    let shown: Vec<usize> =
        together.worth_settling().iter().map(|it| it.0).take(MOST_GUESSES).collect();
    let title =
        format!("Knowing {} would help most in choosing a plan.", guesses[*shown.first()?].named());
    let advice = || together.advice.iter().filter(|it| it.knowledge.iter().any(|it| it.is_real));
    let ends = advice().flat_map(|it| shown.iter().map(|&guess| it.knowledge[guess].value.high));
    let ends: Vec<f64> = ends.chain([0.0]).collect();
    let panel = |advice: &Advice| {
        let bar = |(row, &guess): (usize, &usize)| {
            let (value, row) = (advice.knowledge[guess].value, row as f64);
            let tip = format!(
                "{}: {}",
                guesses[guess].label(),
                finding::gain(game, advice.goal, value.value)
            );
            let bar = Mark::bar((0.0, row - 0.3), (value.value, row + 0.3), Ink::nth(4), tip);
            bar.into_iter()
                .chain([Mark::line(vec![(value.low, row), (value.high, row)], Ink::TEXT)])
        };
        Panel {
            title: advice.goal.worth().map_or(String::new(), |worth| given_worth(game, worth)),
            x: Axis {
                title: "what not knowing it costs".into(),
                ..Axis::of_column(game, advice.goal.column(game), ends.clone())
            },
            y: Axis::of_rows(shown.iter().map(|&guess| guesses[guess].label())),
            marks: shown.iter().enumerate().flat_map(bar).collect(),
        }
    };
    let subtitle = "Each bar is how much worse the plan chosen is, on average, while that one guess is not known. Its line is the margin.";
    let chart =
        Chart::new("settle", "settle.csv", title, subtitle.into(), advice().map(panel).collect());
    Some(chart.with_rows(shown.len(), 36))
}

/// The guesses that move anything or, if none does, all that are tried.
pub fn moving(study: &Sensitivity) -> impl Iterator<Item = &Swing> {
    study.swings.iter().filter(|swing| swing.size > 0.0 || study.swings[0].size == 0.0)
}

pub fn tornado(study: &Sensitivity) -> Option<Chart> {
    const ENDS: [(&str, Ink); 2] =
        [("at the low end", Ink(176, 182, 193)), ("at the high end", Ink(62, 69, 84))];
    let (base, game) = (&study.base, &study.base.results.scenario.game);
    let title = match moving(study).next()? {
        first if first.size > 0.0 => {
            format!("Moved alone, {} changes the figures most.", first.guess.named())
        }
        _ => "Moved alone, no guess changes these figures.".into(),
    };
    let panel = |column: ColumnId| {
        let (mut marks, mut sizes) = (Vec::new(), vec![0.0]);
        for (row, swing) in moving(study).enumerate() {
            for (index, (end, (_, ink))) in swing.ends.iter().zip(ENDS).enumerate() {
                let Ok(moved) = &end.standing else { continue };
                let size = difference(base, moved, swing.most_moved(base, column)).value;
                let top = row as f64 - 0.36 + 0.36 * index as f64;
                let tip =
                    format!("{}: {}", swing.guess.describe(end.level), signed(game, column, size));
                marks.extend(Mark::bar((0.0, top), (size, top + 0.36), ink, tip));
                sizes.push(size);
            }
        }
        let x = Axis {
            title: format!("change in {}", column_name(game, column)),
            ..Axis::of_column(game, column, sizes)
        };
        Panel::untitled(x, Axis::of_rows(moving(study).map(|it| it.guess.label())), marks)
    };
    let subtitle = "Each guess at the two ends of its range, for the plan that it moves most.";
    let panels = game.compared_columns().into_iter().map(panel).collect();
    let chart = Chart::new("sensitivity", "sensitivity.csv", title, subtitle.into(), panels);
    let legend = ENDS.map(|(name, ink)| (name.to_owned(), ink));
    Some(chart.with_rows(moving(study).count(), 44).with_legend(legend.into()))
}
