//! The charts of `respite optimize`.

use super::PRODUCTS;
use super::found::hull;
use super::measure::BestPlay;
use crate::analysis::judging::appraisal::{Appraisal, Role};
use crate::analysis::judging::goal::Goal;
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel, Plane};
use crate::answer::metrics::unit_of_effect;
use crate::answer::names::offer_label;
use crate::answer::options::{by_offer, figure_name, goal_name, loss_cell, role_name};
use crate::answer::words::amount;
use crate::model::game::Compare;
use crate::model::game::ids::PlanId;

const FOUND: Ink = Ink(0, 114, 178);
const MOST_TYPED: usize = 12;
const ROLES: [(Role, Ink); 7] = [
    (Role::Dominant, Ink(213, 94, 0)),
    (Role::Situational, Ink(0, 114, 178)),
    (Role::Fixed, Ink(0, 158, 115)),
    (Role::Replaceable, Ink(160, 210, 240)),
    (Role::Unneeded, Ink::CROWD),
    (Role::Unclear, Ink(240, 228, 66)),
    (Role::NotJudged, Ink(204, 121, 167)),
];

pub fn best(best: &BestPlay, headline: &str) -> Chart {
    let chart = |subtitle: &str, panel| {
        let (name, csv) = (PRODUCTS.charts[0], PRODUCTS.tables[0]);
        Chart::new(name, csv, headline.into(), subtitle.into(), vec![panel])
            .with_legend(vec![("found".into(), FOUND), ("yours".into(), Ink::QUIET)])
    };
    match best.scenario.game.compare.filter(|_| best.question.is_guarded()) {
        Some(compare) => {
            let subtitle = "Each point is a plan's average, and each line joins best buys. A hollow plan is not counted.";
            Chart { height: 640, ..chart(subtitle, frontiers(best, compare)) }
        }
        None => {
            let panel = bars(best, best.question.any_goal());
            let rows = panel.y.ticks.len();
            chart("Each bar is a plan's average. A pale plan is not counted.", panel)
                .with_rows(rows, 44)
        }
    }
}

fn frontiers(best: &BestPlay, compare: Compare) -> Panel {
    let (results, found) = (&best.standing.results, &best.standing.found);
    let plane = Plane { results, compare };
    let typed: Vec<PlanId> = hull(results, &best.rivals.counted)
        .frontier
        .iter()
        .map(|it| best.rivals.counted[it.0])
        .collect();
    let lines =
        [(&typed, Ink::QUIET), (found, FOUND)].into_iter().filter(|(plans, _)| plans.len() > 1);
    let line = |(plans, ink): (&Vec<PlanId>, Ink)| Mark::Line {
        spots: plans.iter().map(|&plan| plane.spot(plan)).collect(),
        ink,
        is_dashed: ink != FOUND,
    };
    let mut marks: Vec<Mark> = lines.map(line).collect();
    for plan in results.plans() {
        let (name, is_found) = (results.plan_name(plan), found.contains(&plan));
        let is_labelled =
            is_found || typed.contains(&plan) || best.scenario.plans.len() <= MOST_TYPED;
        marks.push(Mark::Dot {
            at: plane.spot(plan),
            ink: if is_found { FOUND } else { Ink::QUIET },
            is_hollow: !is_found && !best.rivals.counted.contains(&plan),
            label: is_labelled.then(|| name.into()),
        });
        marks.push(plane.tip(plan));
    }
    plane.panel(marks)
}

fn bars(best: &BestPlay, goal: Goal) -> Panel {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let mut plans: Vec<PlanId> = results.plans().rev().collect();
    plans.sort_by(|&a, &b| goal.loss(results, a).total_cmp(&goal.loss(results, b)));
    let typed = plans.iter().filter(|it| !best.standing.found.contains(it)).take(MOST_TYPED);
    let bar = |&plan: &PlanId| {
        let ink = match (best.standing.found.contains(&plan), best.rivals.counted.contains(&plan)) {
            (true, _) => FOUND,
            (_, true) => Ink::QUIET,
            _ => Ink::CROWD,
        };
        (results.plan_name(plan), goal.loss(results, plan), ink)
    };
    let bounds = best
        .found
        .iter()
        .filter_map(|it| Some(("the best possible", it.solved?.loss, FOUND.faded(0.55))));
    let all: Vec<_> = bounds.chain(best.standing.found.iter().chain(typed).map(bar)).collect();
    let figure = |loss: f64| amount(game, goal.column(game), goal.sign() * loss);
    let marks = all.iter().enumerate().flat_map(|(row, &(name, loss, ink))| {
        let (row, tip) = (row as f64, format!("{name}: {}", figure(loss)));
        Mark::bar((0.0, row - 0.3), (goal.sign() * loss, row + 0.3), ink, tip)
    });
    let ends = all.iter().map(|(_, loss, _)| goal.sign() * loss).chain([0.0]);
    let mut x = Axis::of_column(game, goal.column(game), ends);
    let better = if goal.sign() < 0.0 { "higher" } else { "lower" };
    x.title = format!("{} ({better} is better)", figure_name(game, goal));
    let y = Axis::of_rows(all.iter().map(|&(name, loss, _)| format!("{name} ({})", figure(loss))));
    Panel { title: String::new(), x, y, marks: marks.collect() }
}

pub fn options(best: &BestPlay) -> Option<Chart> {
    let (game, options) = (&best.scenario.game, by_offer(&best.appraisals));
    let goals: Vec<Goal> = options.first()?.iter().map(|it| it.goal).collect();
    let ink = |it: &Appraisal| {
        ROLES.iter().find(|(role, _)| *role == it.role()).map_or(Ink::GRID, |(_, ink)| *ink)
    };
    let tip = |it: &Appraisal| {
        let [banned, forced] = [it.banned, it.forced].map(|loss| loss_cell(game, it, loss).text);
        let (name, goal) = (offer_label(game, it.offer), goal_name(game, it.goal));
        format!(
            "{name}, at {goal}: {}\nlost if banned: {banned}\nlost if forced: {forced}",
            role_name(it)
        )
    };
    let (mut cells, mut bars, mut ends) =
        (Vec::new(), Vec::new(), vec![0.0, 2.0 * options[0][0].tolerance]);
    for (row, own) in options.iter().enumerate() {
        let (row, height) = (row as f64, 0.8 / goals.len() as f64);
        for (column, it) in own.iter().enumerate() {
            let (x, top) = (column as f64, row - 0.4 + column as f64 * height);
            let (from, to) = ((x - 0.48, row - 0.42), (x + 0.48, row + 0.42));
            cells.extend(Mark::bar(from, to, ink(it), tip(it)));
            cells.push(Mark::Figure { from, to, text: role_name(it), ink: ink(it).legible() });
            // An option that no sound plan can do without has no figure, and runs off the chart.
            let (loss, middle) = (it.banned.amount, top + 0.45 * height);
            let end = if it.banned.is_out_of_bounds { f64::MAX } else { loss.value };
            bars.extend(Mark::bar((0.0, top), (end, top + 0.9 * height), ink(it), tip(it)));
            if !it.banned.is_out_of_bounds {
                bars.push(Mark::line(
                    vec![(loss.low, middle), (loss.high.min(f64::MAX), middle)],
                    Ink::TEXT,
                ));
                ends.extend([loss.value, loss.high]);
            }
        }
    }
    let names = || Axis::of_rows(options.iter().map(|own| offer_label(game, own[0].offer)));
    let across = game.compare.filter(|_| goals[0].worth().is_some());
    let across = across.map_or("the goal".into(), |compare| {
        format!("if {} is worth", unit_of_effect(game, compare))
    });
    let worths = Axis::of_names(&across, goals.iter().map(|&goal| goal_name(game, goal)));
    let mut lost = Axis::of_column(game, goals[0].column(game), ends);
    lost.title = format!("lost if it is banned, in {}", figure_name(game, goals[0]));
    let panels = vec![
        Panel { title: "The verdict".into(), x: worths, y: names(), marks: cells },
        Panel { title: "What it is worth".into(), x: lost, y: names(), marks: bars },
    ];
    let subtitle = "Dominant is no choice, and situational a real one. ".to_owned()
        + if goals.len() > 1 { "Each option has a bar for each column on the left. " } else { "" }
        + "A black line spans what the loss could be.";
    let is_real = |own: &&Vec<&Appraisal>| own.iter().any(|it| it.role() == Role::Situational);
    let title = match (options.iter().filter(is_real).count(), options.len()) {
        (0, all) => format!("None of the {all} options is a real choice for good play"),
        (1, all) => format!("One of the {all} options is a real choice for good play"),
        (real, all) => format!("{real} of the {all} options are real choices for good play"),
    };
    let legend =
        ROLES.iter().filter(|(role, _)| best.appraisals.iter().any(|it| it.role() == *role));
    let chart = Chart::new(PRODUCTS.charts[1], PRODUCTS.tables[2], title, subtitle, panels);
    Some(
        chart
            .with_rows(options.len(), 30)
            .with_legend(legend.map(|(role, ink)| (role.name().replace('_', " "), *ink)).collect()),
    )
}
