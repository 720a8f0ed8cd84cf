//! The answer of `respite sweep`.

use indexmap::IndexMap;

use super::measure::Sweep;
use super::{charts, sheets};
use crate::analysis::ranking::frontier::Status;
use crate::answer::key::keyed;
use crate::answer::metrics::given_worth;
use crate::answer::names::named;
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::words::{self, amount, capitalised, column_name, counted};
use crate::answer::{Answer, premises};
use crate::language::text::listing;
use crate::model::game::campaign::Loss;
use crate::model::game::ids::{ColumnId, PlanId};

const MOST_LISTED: usize = 12;

pub fn answer(sweep: &Sweep) -> Answer<()> {
    let (grid, scenario) = (&sweep.grid, &sweep.grid.scenario);
    let basis = format!(
        "{}, all on the same dice. {}",
        counted(grid.points().len(), "point"),
        match grid.axes.iter().any(|axis| ["days", "cycles"].contains(&axis.path.folded.as_str())) {
            true => words::basis_over("each point's own length", scenario, Some(scenario.runs)),
            false => words::basis(scenario, Some(scenario.runs)),
        }
    );
    let mut page = Page {
        finding: if grid.axes.len() == 1 { along_one_axis(sweep) } else { over_the_grid(sweep) },
        basis,
        ..premises::page_of(scenario)
    };
    add_cautions(&mut page, sweep);
    page.add(
        "How the outcome follows",
        charts::charts(sweep, &page.finding[0]).into_iter().map(Item::from),
    );
    if grid.axes.len() == 1 {
        page.add_brief("Where plans cross", [Item::List(crossings(sweep))]);
        for column in scenario.game.compared_columns() {
            page.add_brief(
                &capitalised(&column_name(&scenario.game, column)),
                keyed(&scenario.game, means(sweep, column), Some(scenario.runs)),
            );
        }
    }
    premises::add_premises(&mut page, scenario);
    Answer::new(page, (), sheets::all(sweep), &sweep.grid.scenario.game)
}

fn value(sweep: &Sweep, point: usize) -> &str {
    sweep.grid.axes[0].settings[point].text.text()
}

fn along_one_axis(sweep: &Sweep) -> Vec<String> {
    let (game, path) = (&sweep.grid.scenario.game, sweep.grid.name_of(&sweep.grid.axes[0]));
    let last = sweep.samples.len() - 1;
    let span = format!("as {path} goes from {} to {}", value(sweep, 0), value(sweep, last));
    let mut sentences = Vec::from_iter(where_no_plan_works(sweep));
    if let Some(worth) = sweep.worth {
        let points: Vec<usize> = sweep.grid.points().collect();
        let stretches = points
            .chunk_by(|&a, &b| sweep.best_buy(a) == sweep.best_buy(b))
            .take(MOST_LISTED)
            .map(|stretch| {
                let (best, [from, to]) = (
                    sweep.best_buy(stretch[0]),
                    [stretch[0], stretch[stretch.len() - 1]].map(|point| value(sweep, point)),
                );
                if stretch.len() == 1 {
                    format!("{best} at {from}")
                } else {
                    format!("{best} from {from} to {to}")
                }
            });
        sentences.push(format!(
            "{}, the best buy follows {path}: {}.",
            given_worth(game, worth),
            stretches.collect::<Vec<_>>().join("; ")
        ));
    }
    let of_plan = |plan| sweep.frontier_turns(plan).into_iter().map(move |turn| (turn, plan));
    let mut turns: Vec<_> = sweep.grid.scenario.plans.keys().flat_map(of_plan).collect();
    turns.sort();
    sentences.extend(turns.iter().take(MOST_LISTED).map(|&([(from, _), (to, joins)], plan)| {
        format!(
            "{} {} a best buy as {path} goes from {} to {}.",
            named(sweep.name(plan)),
            if joins { "becomes" } else { "stops being" },
            value(sweep, from),
            value(sweep, to)
        )
    }));
    if turns.is_empty()
        && where_no_plan_works(sweep).is_none()
        && sweep.grid.scenario.plans.len() > 1
        && game.compare.is_some()
    {
        sentences
            .push(format!("The same plans stay best buys {span}, as far as luck lets one tell."));
    }
    for column in game.compared_columns() {
        let shift =
            |plan| (sweep.mean(last, plan, column).value - sweep.mean(0, plan, column).value).abs();
        let plan = sweep.grid.scenario.plan_with_most(shift);
        let [from, to] =
            [0, last].map(|point| amount(game, column, sweep.mean(point, plan, column).value));
        if from != to || sentences.is_empty() {
            sentences.push(format!(
                "For {}, {} goes from {from} to {to} {span}.",
                named(sweep.name(plan)),
                column_name(game, column)
            ));
        }
    }
    sentences
}

fn over_the_grid(sweep: &Sweep) -> Vec<String> {
    let (scenario, all) = (&sweep.grid.scenario, sweep.samples.len());
    let on_frontier = scenario.plans.keys().filter_map(|plan| {
        let count = sweep.samples.iter().filter(|sample| sample.is_on_frontier(plan)).count();
        (count > 0).then(|| format!("{} at {count}", named(sweep.name(plan))))
    });
    let on_frontier: Vec<String> = on_frontier.collect();
    let best = sweep.worth.map(|worth| {
        let mut counts: IndexMap<String, usize> = IndexMap::new();
        for point in sweep.grid.points() {
            *counts.entry(sweep.best_buy(point)).or_default() += 1;
        }
        let counts: Vec<String> =
            counts.iter().map(|(best, count)| format!("{best} at {count}")).collect();
        format!(
            "{}, of the {all} combinations tried the best buy is {}.",
            given_worth(&scenario.game, worth),
            counts.join("; ")
        )
    });
    let frontier = match scenario.game.compare {
        Some(_) if sweep.samples.iter().all(|it| it.has_no_plan_that_works()) => {
            "No plan can be recommended.".into()
        }
        Some(_) => {
            format!("Of the {all} combinations tried, the best buys are {}.", listing(&on_frontier))
        }
        None => format!("The results at all {all} points are in sweep.csv."),
    };
    let doubtful = sweep.samples.iter().filter(|sample| !sample.doubtful.is_empty()).count();
    let doubt = (doubtful > 0)
        .then(|| format!("Luck could change the best buys at {}.", counted(doubtful, "point")));
    let undrawn = (sweep.grid.axes.len() > 2)
        .then(|| "With more than two axes there are tables, but no pictures.".to_owned());
    where_no_plan_works(sweep)
        .into_iter()
        .chain(best)
        .chain([frontier])
        .chain(doubt)
        .chain(undrawn)
        .collect()
}

/// "where “cold” is 1", and at how many points more.
fn points_in_words(sweep: &Sweep, points: &[usize]) -> String {
    match points {
        [_, _, ..] if points.len() == sweep.samples.len() => "at any point".into(),
        _ if points.len() <= 3 => {
            let each = points.iter().map(|&point| format!("where {}", sweep.grid.describe(point)));
            Vec::from_iter(each).join(", or ")
        }
        _ => format!(
            "where {}, or at {} more points",
            sweep.grid.describe(points[0]),
            points.len() - 1
        ),
    }
}

fn where_no_plan_works(sweep: &Sweep) -> Option<String> {
    let points: Vec<usize> =
        sweep.grid.points().filter(|&it| sweep.samples[it].has_no_plan_that_works()).collect();
    let why = "in most runs, each one loses a member or fails to finish";
    (!points.is_empty())
        .then(|| format!("No plan works {}: {why}.", points_in_words(sweep, &points)))
}

/// Each caution once, with its figures at the first point that it applies to. Some are looked for at
/// only a few points, so they are not counted.
fn add_cautions(page: &mut Page, sweep: &Sweep) {
    let mut topics = IndexMap::new();
    for (point, sample) in sweep.samples.iter().enumerate() {
        sample.cautions.iter().for_each(|it| _ = topics.entry(&it.topic).or_insert((point, it)));
    }
    for (point, caution) in topics.into_values().take(MOST_LISTED) {
        caution.add_to(page, &format!("first seen where {}", sweep.grid.describe(point)));
    }
}

fn crossings(sweep: &Sweep) -> Vec<String> {
    let game = &sweep.grid.scenario.game;
    let mut all: Vec<_> =
        game.compared_columns().into_iter().flat_map(|column| sweep.crossings(column)).collect();
    all.sort_by_key(|crossing| crossing.between);
    let lines = all.iter().take(MOST_LISTED).map(|crossing| {
        let [from, to] = crossing.between.map(|point| value(sweep, point));
        format!(
            "In {}, {} rises above {} between {from} and {to}.",
            column_name(game, crossing.column),
            named(sweep.name(crossing.rising)),
            named(sweep.name(crossing.falling))
        )
    });
    lines
        .chain(
            (all.len() > MOST_LISTED).then(|| format!("… and {} more.", all.len() - MOST_LISTED)),
        )
        .collect()
}

/// At most a dozen points, evenly spaced. A mark shows where a plan is not comparable.
fn means(sweep: &Sweep, column: ColumnId) -> Table {
    let (scenario, last) = (&sweep.grid.scenario, sweep.samples.len() - 1);
    let mut points: Vec<usize> =
        (0..=last).step_by(last.div_ceil(MOST_LISTED - 1).max(1)).chain([last]).collect();
    points.dedup();
    let of_point = |point: usize| {
        let of_plan = |plan: PlanId| {
            let (mean, status) =
                (sweep.mean(point, plan, column), sweep.samples[point].statuses.get(plan));
            let mark = match status {
                Some(Status::TooRisky { loss: Loss::Member, .. }) => " (out)",
                Some(Status::TooRisky { loss: Loss::Party, .. }) => " (lost)",
                Some(Status::TooSeldomFinished { .. }) => " (unfinished)",
                _ => "",
            };
            TableCell::figure(
                words::keyed_estimate(&scenario.game, column, mean) + mark,
                mean.value,
            )
        };
        [TableCell::figure(value(sweep, point).into(), point as f64)]
            .into_iter()
            .chain(scenario.plans.keys().map(of_plan))
            .collect()
    };
    Table::new(
        [sweep.grid.label_of(&sweep.grid.axes[0])]
            .into_iter()
            .chain(scenario.plans.iter().map(|plan| plan.name.written().into())),
        points.into_iter().map(of_point),
    )
}
