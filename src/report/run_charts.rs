//! The charts of `respite run`.

use indexmap::IndexSet;

use super::chart::{Axis, Chart, Ink, Mark, Panel, Spot, round_step};
use super::finding;
use super::words::{amount, capitalised, column_name, counted, in_unit, percent};
use crate::analysis::frontier::Status;
use crate::analysis::results::{Cell, Results};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Game, Unit};
use crate::model::tree::{Expr, Kind, Piece, ValueId};
use crate::study::run::{Run, Standing};

pub fn plan_names(results: &Results) -> impl Iterator<Item = &str> {
    results.plans().map(|plan| results.plan_name(plan))
}

fn day_axis(game: &Game) -> Axis {
    Axis::new(game.day_name.clone(), game, &Unit::Plain, [0.0, game.days.into()]).whole()
}

fn sample_note(run: &Run) -> String {
    run.audited.map_or("Exact.".to_owned(), |runs| {
        format!("From the first {}.", counted(runs, "trajectory"))
    })
}

pub fn effectiveness(standing: &Standing) -> Option<Chart> {
    let (results, frontier) = (&standing.results, standing.frontier.as_ref()?);
    let (game, compare, ranking) =
        (&results.scenario.game, frontier.terms.compare, &frontier.ranking);
    let spot = |plan| (results.mean(plan, compare.cost), results.mean(plan, compare.effect));
    let mut marks = Vec::new();
    if ranking.frontier.len() > 1 {
        marks.push(Mark::line(
            ranking.frontier.iter().map(|&plan| spot(plan)).collect(),
            Ink::QUIET,
        ));
    }
    let mut order: Vec<usize> = results.plans().collect();
    order.sort_by_key(|&plan| ranking.statuses[plan] == Status::Frontier);
    for plan in order {
        let (status, name) = (ranking.statuses[plan], results.plan_name(plan));
        let label = match status {
            Status::TooOftenOut { .. } => {
                format!("{name} ({} lose a member)", percent(ranking.points[plan].out))
            }
            Status::TooSeldomFinished { .. } => {
                format!("{name} ({} finish)", percent(ranking.points[plan].finished))
            }
            _ => name.to_owned(),
        };
        marks.push(Mark::Dot {
            at: spot(plan),
            ink: Ink::of_plan(plan),
            is_hollow: status != Status::Frontier,
            label: Some(label),
        });
    }
    let axis = |column| {
        Axis::of_column(game, column, results.plans().map(|plan| results.mean(plan, column)))
    };
    let (x, mut y) = (axis(compare.cost), axis(compare.effect));
    y.title = format!(
        "{} ({} is better)",
        y.title,
        if frontier.terms.sign < 0.0 { "lower" } else { "higher" }
    );
    let subtitle = "Each point is a plan's average. Filled ones are on the frontier; hollow ones are beaten, or cannot be compared.";
    let panel = Panel { title: String::new(), x, y, marks };
    Some(Chart {
        height: 640,
        ..Chart::new(
            "effectiveness.png",
            "effectiveness.csv",
            finding::headline(results, frontier),
            subtitle.into(),
            vec![panel],
        )
    })
}

pub fn recovery(results: &Results) -> Option<Chart> {
    let game = &results.scenario.game;
    game.until.as_ref()?;
    // Those who stop early have finished; of those who play the last day, only some have.
    let finished_by = |plan, day: u32| {
        if day == game.days {
            results.mean(plan, FINISHED_COLUMN)
        } else {
            results.of(Cell { plan, column: DAYS_COLUMN }).share_up_to(day as i32)
        }
    };
    let line = |plan| {
        Mark::plan_line(
            (0..=game.days).map(|day| (day.into(), finished_by(plan, day))).collect(),
            plan,
        )
    };
    let halfway = results
        .plans()
        .filter_map(|plan| {
            Some(((0..=game.days).find(|&day| finished_by(plan, day) >= 0.5)?, plan))
        })
        .min();
    let title = match halfway {
        Some((day, plan)) if results.plans().len() > 1 => format!(
            "No plan is quicker than {} to see half of all parties done, by {} {day}",
            results.plan_name(plan),
            game.day_name
        ),
        Some((day, _)) => format!("Half of all parties are done by {} {day}", game.day_name),
        None => {
            format!("No plan sees half of its parties done in {} {}", game.days, game.days_name())
        }
    };
    let y = Axis::new("parties finished".into(), game, &Unit::Chance, [0.0, 1.0]);
    let panel = Panel {
        title: String::new(),
        x: day_axis(game),
        y,
        marks: results.plans().map(line).collect(),
    };
    let subtitle =
        format!("The share of parties whose downtime is over by each {}.", game.day_name);
    Some(
        Chart::new("recovery.png", "distribution.csv", title, subtitle, vec![panel])
            .with_plans(plan_names(results)),
    )
}

pub fn outcomes(results: &Results) -> Chart {
    let game = &results.scenario.game;
    let columns = game.compared_columns();
    let column = columns[0];
    let middle = |plan| {
        [0.05, 0.95].map(|share| f64::from(results.of(Cell { plan, column }).percentile(share)))
    };
    let widest = results
        .plans()
        .rev()
        .max_by(|&a, &b| (middle(a)[1] - middle(a)[0]).total_cmp(&(middle(b)[1] - middle(b)[0])))
        .unwrap_or(0);
    let ([low, high], name) =
        (middle(widest).map(|end| amount(game, column, end)), column_name(game, column));
    let title = match results.plans().len() {
        _ if low == high => format!("Luck makes little difference to {name}"),
        1 => format!("In nine runs of ten, {name} lies between {low} and {high}"),
        _ => format!(
            "{} varies most with {}: {low} to {high} in nine runs of ten",
            capitalised(&name),
            results.plan_name(widest)
        ),
    };
    let subtitle = "How often each result comes up, with each plan scaled to its own tallest bar. The dot is the average.";
    let panels = columns.into_iter().map(|column| spread_panel(results, column)).collect();
    Chart::new("outcomes.png", "distribution.csv", title, subtitle.into(), panels)
        .with_rows(results.plans().len(), 76)
}

fn spread_panel(results: &Results, column: usize) -> Panel {
    let spreads: Vec<_> = results.plans().map(|plan| results.of(Cell { plan, column })).collect();
    let low = spreads
        .iter()
        .map(|spread| f64::from(spread.percentile(0.0005)).min(spread.mean))
        .fold(f64::INFINITY, f64::min);
    let high = spreads
        .iter()
        .map(|spread| f64::from(spread.percentile(0.9995)).max(spread.mean))
        .fold(low, f64::max);
    // Prices make results come in steps, and bins that ignore the step would be striped.
    let outcomes =
        spreads.iter().flat_map(|spread| spread.shares()).map(|(value, _)| value.unsigned_abs());
    let step = f64::from(outcomes.fold(0, common_divisor).max(1));
    let width = step * round_step(((high - low) / step / 50.0).max(1.0));
    // A bin is centred on the whole numbers that it holds.
    let edge = |bin: f64| bin * width - step / 2.0;
    let mut marks = Vec::new();
    for (plan, spread) in spreads.iter().enumerate() {
        let mut bins: Vec<(f64, f64)> = Vec::new();
        for (value, share) in
            spread.shares().filter(|(value, _)| (low..=high).contains(&f64::from(*value)))
        {
            match (bins.last_mut(), (f64::from(value) / width).floor()) {
                (Some((last, total)), bin) if *last == bin => *total += share,
                (_, bin) => bins.push((bin, share)),
            }
        }
        let (tallest, floor) =
            (bins.iter().map(|(_, share)| *share).fold(0.0, f64::max), plan as f64 + 0.36);
        let bar = |(bin, share): (f64, f64)| Mark::Block {
            from: (edge(bin + 0.06), floor),
            to: (edge(bin + 0.94), floor - 0.74 * share / tallest),
            ink: Ink::of_plan(plan),
        };
        marks.extend(bins.into_iter().map(bar));
        marks.push(Mark::dot((spread.mean, floor), Ink::TEXT));
    }
    let (first, last) = ((low / width).floor(), (high / width).floor());
    // A few bars should not swell to fill the panel.
    let spare = (6.0 - (last - first)).max(0.0) / 2.0;
    let ends = [edge(first - spare), edge(last + 1.0 + spare)];
    let x = Axis::of_column(&results.scenario.game, column, ends).whole();
    Panel { title: String::new(), x, y: Axis::of_rows(plan_names(results).map(Into::into)), marks }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

pub fn timeline(run: &Run) -> Chart {
    const MOST_BANDS: usize = 4;
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let has_bands = results.plans().len() <= MOST_BANDS;
    let panel = |column: usize| {
        let (mut bands, mut lines, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for (plan, timeline) in run.timelines.iter().enumerate() {
            let days: Vec<_> = (0..=game.days)
                .filter_map(|day| Some((f64::from(day), timeline.at(day, column)?)))
                .collect();
            let [lows, highs]: [Vec<Spot>; 2] = [0, 2].map(|end| {
                days.iter().map(|(day, it)| (*day, it.percentiles[end].into())).collect()
            });
            heights.extend(days.iter().map(|(_, it)| it.mean));
            if has_bands && !results.is_chance(column) {
                heights.extend(lows.iter().chain(&highs).map(|(_, height)| *height));
                bands.push(Mark::Band { lows, highs, ink: Ink::of_plan(plan) });
            }
            lines.push(Mark::plan_line(
                days.iter().map(|(day, it)| (*day, it.mean)).collect(),
                plan,
            ));
        }
        bands.extend(lines);
        Panel {
            title: String::new(),
            x: day_axis(game),
            y: Axis::of_column(game, column, heights),
            marks: bands,
        }
    };
    let columns = game.compared_columns();
    let ends = || results.plans().map(|plan| results.mean(plan, columns[0]));
    let [low, high] =
        [ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max)]
            .map(|end| amount(game, columns[0], end));
    let reach =
        if low == high { low } else { format!("between {low} and {high}, depending on the plan") };
    let title = format!(
        "By {} {}, {} averages {reach}",
        game.day_name,
        game.days,
        column_name(game, columns[0])
    );
    let bands = if has_bands { ", and a band holds nine runs of ten" } else { "" };
    let subtitle = format!(
        "A line is the average so far{bands}. A party that is done keeps its last values. {}",
        sample_note(run)
    );
    Chart::new(
        "timeline.png",
        "timeline.csv",
        title,
        subtitle,
        columns.into_iter().map(panel).collect(),
    )
    .with_plans(plan_names(results))
}

/// The money that moves most, and the value that moves most of those that end downtime.
pub fn ledger_values(run: &Run) -> Vec<ValueId> {
    let game = &run.standing.results.scenario.game;
    let mut moved = vec![[0.0; 2]; game.values.len()];
    for entry in run.books.iter().flat_map(|books| &books.ledger) {
        moved[entry.value.0] =
            [moved[entry.value.0][0] + entry.lost, moved[entry.value.0][1] + entry.gained];
    }
    let mut watched = Vec::new();
    game.walk_through_calls(game.until.iter().map(Piece::Expr).collect(), &mut |piece| {
        if let Piece::Expr(Expr { kind: Kind::Value(id), .. }) = piece {
            watched.push(*id);
        }
    });
    let moving = || (0..game.values.len()).map(ValueId).filter(|id| moved[id.0] != [0.0; 2]);
    let is_money = |id: &ValueId| game.value(*id).unit == Unit::Money;
    let money = moving()
        .filter(is_money)
        .max_by(|a, b| moved[a.0].partial_cmp(&moved[b.0]).unwrap_or(std::cmp::Ordering::Equal));
    let net = |id: &ValueId| (watched.contains(id), (moved[id.0][0] - moved[id.0][1]).abs());
    let other = moving()
        .filter(|id| !is_money(id))
        .max_by(|a, b| net(a).partial_cmp(&net(b)).unwrap_or(std::cmp::Ordering::Equal));
    money.into_iter().chain(other).collect()
}

pub fn ledger(run: &Run) -> Option<Chart> {
    run.audited?;
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let (values, plans) = (ledger_values(run), run.books.len() as f64);
    let (mut largest, mut most_rows) = (None, 1);
    let mut panel = |value: ValueId| {
        let mut rules: IndexSet<&str> = IndexSet::new();
        let (mut marks, mut amounts) = (Vec::new(), vec![0.0]);
        for (plan, books) in run.books.iter().enumerate() {
            for (rule, [gained, lost]) in books.flows_of(value) {
                let top = rules.insert_full(rule).0 as f64 - 0.42 + 0.84 * plan as f64 / plans;
                marks.push(Mark::Block {
                    from: (-lost, top),
                    to: (gained, top + 0.76 / plans),
                    ink: Ink::of_plan(plan),
                });
                amounts.extend([gained, -lost]);
                for (size, verb) in [(lost, "takes"), (gained, "adds")] {
                    if value == values[0] && largest.as_ref().is_none_or(|(most, _)| size > *most) {
                        let (shown, name) = (
                            in_unit(game, &game.value(value).unit, size),
                            game.value(value).name.text(),
                        );
                        largest = Some((
                            size,
                            format!(
                                "The rule {rule} moves {name} most: it {verb} {shown} with {}",
                                results.plan_name(plan)
                            ),
                        ));
                    }
                }
            }
        }
        most_rows = most_rows.max(rules.len());
        let x = Axis::new(
            "lost (left) and gained (right)".into(),
            game,
            &game.value(value).unit,
            amounts,
        );
        Panel {
            title: game.value(value).name.text().into(),
            x,
            y: Axis::of_rows(rules.into_iter().map(Into::into)),
            marks,
        }
    };
    let panels = values.iter().map(|&value| panel(value)).collect();
    let title = largest.map_or("No rule changed any value".to_owned(), |(_, title)| title);
    let subtitle = format!(
        "What each rule did in one trajectory, on average, over all members. {}",
        sample_note(run)
    );
    Some(
        Chart::new("ledger.png", "ledger.csv", title, subtitle, panels)
            .with_plans(plan_names(results))
            .with_rows(most_rows, 30 + 16 * plans as u32),
    )
}
