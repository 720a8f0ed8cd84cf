//! The charts of `respite run`.

use super::measure::Run;
use super::time_axis::{TimeAxis, lines_note};
use crate::analysis::advice::standing::Standing;
use crate::analysis::audit::timeline::Timeline;
use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::answer::chart::{Axis, Chart, HighlightedPlans, Ink, Mark, Panel, Plane, round_step};
use crate::answer::finding;
use crate::answer::names::named;
use crate::answer::words::{amount, capitalised, column_name, percent};
use crate::language::fraction::common_divisor;
use crate::model::game::campaign::When;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Unit};

pub fn highlighted(standing: &Standing) -> HighlightedPlans {
    HighlightedPlans::new(&standing.results.scenario, &standing.recommended())
}

pub fn effectiveness(standing: &Standing) -> Option<Chart> {
    let (results, frontier) = (&standing.results, standing.frontier.as_ref()?);
    let (plane, ranking) =
        (Plane { results, compare: frontier.criteria.compare }, &frontier.ranking);
    let mut marks = Vec::new();
    if ranking.frontier.len() > 1 {
        marks.push(Mark::line(
            ranking.frontier.iter().map(|&plan| plane.spot(plan)).collect(),
            Ink::QUIET,
        ));
    }
    let highlighted = highlighted(standing);
    let mut order: Vec<PlanId> = highlighted.drawn().collect();
    order.sort_by_key(|&plan| ranking.statuses[plan] == Status::Frontier);
    for plan in order {
        let (status, name) = (ranking.statuses[plan], results.plan_name(plan));
        let label = match status {
            Status::TooRisky { loss, .. } => {
                let share = percent(ranking.points[plan].losses[loss as usize]);
                format!("{name} ({share} lose {})", loss.of_whom())
            }
            Status::TooSeldomFinished { .. } => {
                format!("{name} ({} finish)", percent(ranking.points[plan].finished))
            }
            _ => name.to_owned(),
        };
        marks.push(Mark::Dot {
            at: plane.spot(plan),
            ink: if highlighted.contains(plan) { highlighted.ink(plan) } else { Ink::QUIET },
            is_hollow: status != Status::Frontier,
            label: (highlighted.contains(plan) || status == Status::Frontier).then_some(label),
        });
        marks.push(plane.tip(plan));
    }
    let subtitle = "Each point is a plan's average. Filled ones are best buys, and hollow ones are beaten or ruled out.";
    let (title, panels) = (finding::headline(results, frontier), vec![plane.panel(marks)]);
    let chart = Chart::new("effectiveness", "effectiveness.csv", title, subtitle.into(), panels);
    Some(Chart { height: 640, ..chart })
}

pub fn recovery(standing: &Standing) -> Option<Chart> {
    let (results, highlighted) = (&standing.results, highlighted(standing));
    let game = &results.scenario.game;
    // `days` tells when a party finished only if nothing else can end or prolong its play.
    game.until.as_ref().filter(|_| !game.is_campaign() && game.lost.is_none())?;
    let finished_by = |plan, day| results.finished_by(plan, day);
    let tips = TimeAxis::days(game)
        .tips(results, &highlighted, |plan, day| Some(percent(finished_by(plan, day))));
    let line = |plan| {
        highlighted
            .line((0..=game.days).map(|day| (day.into(), finished_by(plan, day))).collect(), plan)
    };
    let halfway = results
        .plans()
        .filter_map(|plan| {
            Some(((0..=game.days).find(|&day| finished_by(plan, day) >= 0.5)?, plan))
        })
        .min();
    let title = match halfway {
        Some((day, plan)) if results.plan_count() > 1 => format!(
            "No plan is quicker than {}: half of all parties are done by {} {day}",
            named(results.plan_name(plan)),
            game.day_name
        ),
        Some((day, _)) => format!("Half of all parties are done by {} {day}", game.day_name),
        None => {
            format!("No plan sees half of its parties done in {} {}", game.days, game.days_name())
        }
    };
    let y = Axis::new("parties finished".into(), game, &Unit::Chance, [0.0, 1.0]);
    let marks = highlighted.drawn().map(line).chain(tips).collect();
    let panel = Panel::untitled(TimeAxis::days(game).axis(game), y, marks);
    let subtitle =
        format!("The share of parties whose downtime is over by each {}.", game.day_name);
    Some(
        Chart::new("recovery", "distribution.csv", title, subtitle, vec![panel])
            .with_legend(highlighted.legend(&results.scenario)),
    )
}

pub fn outcomes(standing: &Standing) -> Chart {
    let (results, highlighted) = (&standing.results, highlighted(standing));
    let game = &results.scenario.game;
    let columns = game.compared_columns();
    let column = columns[0];
    let middle =
        |plan| [0.05, 0.95].map(|share| results.of(Cell { plan, column }).percentile(share));
    let widest = results.scenario.plan_with_most(|plan| middle(plan)[1] - middle(plan)[0]);
    let ([low, high], name) =
        (middle(widest).map(|end| amount(game, column, end)), column_name(game, column));
    let title = match results.plan_count() {
        _ if low == high => format!("Luck makes little difference to {name}"),
        1 => format!("In nine runs of ten, {name} lies between {low} and {high}"),
        _ => format!(
            "{} varies most with {}: {low} to {high} in nine runs of ten",
            capitalised(&name),
            named(results.plan_name(widest))
        ),
    };
    let subtitle = "How often each result comes up, with each plan scaled to its own tallest bar. The dot is the average.";
    let panels =
        columns.into_iter().map(|column| spread_panel(results, &highlighted, column)).collect();
    Chart::new(
        "outcomes",
        "distribution.csv",
        title,
        subtitle.to_owned() + &highlighted.omission(),
        panels,
    )
    .with_rows(highlighted.plans.len(), 76)
}

fn spread_panel(results: &Results, highlighted: &HighlightedPlans, column: ColumnId) -> Panel {
    let spreads: Vec<_> =
        highlighted.plans.iter().map(|&plan| results.of(Cell { plan, column })).collect();
    let low = spreads
        .iter()
        .map(|spread| spread.percentile(0.0005).min(spread.mean))
        .fold(f64::INFINITY, f64::min);
    let high =
        spreads.iter().map(|spread| spread.percentile(0.9995).max(spread.mean)).fold(low, f64::max);
    // Prices make results come in steps, and bins that ignore the step would be striped.
    let outcomes = spreads
        .iter()
        .flat_map(|it| it.shares().map(|(value, _)| it.reading(value).unsigned_abs()));
    let step =
        f64::from(outcomes.fold(0, common_divisor).max(1)) / results.scenario.game.heads(column);
    let width = step * round_step(((high - low) / step / 50.0).max(1.0));
    // A bin is centred on the whole numbers that it holds.
    let edge = |bin: f64| bin * width - step / 2.0;
    let show = |value| amount(&results.scenario.game, column, value);
    let mut marks = Vec::new();
    for (place, (&plan, spread)) in highlighted.plans.iter().zip(&spreads).enumerate() {
        let bins = spread.binned(low..=high, width);
        let (tallest, floor) =
            (bins.iter().map(|(_, share)| *share).fold(0.0, f64::max), place as f64 + 0.36);
        let bar = |(bin, share): (f64, f64)| {
            let [from, to] = [bin * width, (bin + 1.0) * width - step].map(show);
            let span = if from == to { from } else { format!("{from} to {to}") };
            let corner = (edge(bin + 0.94), floor - 0.74 * share / tallest);
            let tip = format!("{}: {span} in {}", results.plan_name(plan), percent(share));
            Mark::bar((edge(bin + 0.06), floor), corner, highlighted.ink(plan), tip)
        };
        marks.extend(bins.into_iter().flat_map(bar));
        marks.push(Mark::dot((spread.mean, floor), Ink::TEXT));
        marks.push(Mark::tip((spread.mean, floor), format!("average {}", show(spread.mean))));
    }
    let (first, last) = ((low / width).floor(), (high / width).floor());
    // A few bars should not swell to fill the panel.
    let spare = (6.0 - (last - first)).max(0.0) / 2.0;
    let ends = [edge(first - spare), edge(last + 1.0 + spare)];
    let x = Axis::of_column(&results.scenario.game, column, ends).whole();
    let y = Axis::of_rows(highlighted.plans.iter().map(|&plan| results.plan_name(plan).into()));
    Panel::untitled(x, y, marks)
}

/// The columns to chart over time: cost and effect. A chart of `days` against days says nothing, so
/// it gives way to the metric that moves most among those that `until` reads.
fn followed(run: &Run) -> Vec<ColumnId> {
    let game = &run.standing.results.scenario.game;
    let awaited = game.values_read(&game.until);
    let movement = |column: ColumnId| {
        let shift =
            |it: &Timeline| Some((it.at(game.days, column)?.mean - it.at(0, column)?.mean).abs());
        run.timelines.iter().filter_map(shift).sum::<f64>()
    };
    let is_awaited = |column: &ColumnId| {
        let read = game.values_read(&game.metric_of(*column).value);
        !game.compared_columns().contains(column)
            && !game.is_ratio(*column)
            && read.iter().any(|value| awaited.contains(value))
    };
    let others = game.party_columns().filter(is_awaited).filter(|&column| movement(column) > 0.0);
    let instead = others.max_by(|&a, &b| movement(a).total_cmp(&movement(b)));
    let shown = |column| if column == DAYS_COLUMN { instead } else { Some(column) };
    let columns: Vec<ColumnId> = game.compared_columns().into_iter().filter_map(shown).collect();
    if columns.is_empty() { vec![FINISHED_COLUMN] } else { columns }
}

pub fn timeline(run: &Run) -> Chart {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let highlighted = highlighted(&run.standing);
    let panel = |column| TimeAxis::days(game).panel(run, &highlighted, column);
    let columns = followed(run);
    let at_the_end = |plan: PlanId| match run.timelines[plan].at(game.days, columns[0]) {
        Some(first_cycle) if game.is_campaign() => first_cycle.mean,
        _ => results.mean(plan, columns[0]),
    };
    let ends = || results.plans().map(at_the_end);
    let [low, high] =
        [ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max)]
            .map(|end| amount(game, columns[0], end));
    let reach =
        if low == high { low } else { format!("between {low} and {high}, depending on the plan") };
    let title = format!(
        "By {}, {} averages {reach}",
        game.name_of(When::on(game.days)),
        column_name(game, columns[0])
    );
    let subtitle = lines_note(run, "done");
    Chart::new(
        "timeline",
        "timeline.csv",
        title,
        subtitle,
        columns.into_iter().map(panel).collect(),
    )
    .with_legend(highlighted.legend(&results.scenario))
}
