//! A Sankey diagram of what feeds and drains each value, under one plan.

use super::ledger::{Source, sources};
use super::measure::Run;
use super::time_axis::sample_note;
use crate::analysis::audit::ledger::Ledger;
use crate::answer::chart::{Align, Axis, Chart, Ink, Mark, Panel, Spot};
use crate::answer::words::in_unit;
use crate::language::text::spoken;
use crate::model::game::Game;
use crate::model::game::ids::ValueId;

const MOST_VALUES: usize = 10;
/// On each side of a value. The smallest of any more are drawn as one.
const MOST_STREAMS: usize = 8;
/// In rows, each as tall as a line of text.
const VALUE_HEIGHT: f64 = 2.6;
const ROW_PIXELS: f64 = 30.0;
/// From the left, as shares of the width: where names end, and where the value's bar begins.
const EDGES: [f64; 2] = [0.3, 0.49];

/// One rule's or option's part in a value's gains, or in its losses.
struct Stream {
    name: String,
    amount: f64,
    rule: Option<String>,
}

/// What feeds it, and what drains it. The largest come first.
fn streams(game: &Game, ledger: &Ledger, value: ValueId) -> [Vec<Stream>; 2] {
    let all = sources(game, ledger, value);
    [0, 1].map(|side| {
        let stream = |(source, flow): (&Source, &[f64; 2])| {
            let rule = match *source {
                Source::Rule(rule) => Some(rule.to_owned()),
                Source::Offer(offer) => {
                    let own = ledger
                        .shares
                        .iter()
                        .filter(|it| it.offer == Some(offer) && it.value == value);
                    own.max_by(|a, b| [a.gained, a.lost][side].total_cmp(&[b.gained, b.lost][side]))
                        .map(|it| it.rule.clone())
                }
            };
            Stream { name: spoken(&source.name(game)), amount: flow[side], rule }
        };
        let mut streams: Vec<Stream> =
            all.iter().map(stream).filter(|it| it.amount > 0.0).collect();
        streams.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        if streams.len() > MOST_STREAMS {
            let rest = streams.split_off(MOST_STREAMS - 1);
            let amount = rest.iter().map(|it| it.amount).sum();
            streams.push(Stream { name: format!("{} others", rest.len()), amount, rule: None });
        }
        streams
    })
}

/// An S-shaped edge from the names to the value's bar.
fn curve(from: f64, to: f64, x: impl Fn(f64) -> f64) -> Vec<Spot> {
    let spot = |step: u32| {
        let part = f64::from(step) / 24.0;
        (
            x(EDGES[0] + part * (EDGES[1] - EDGES[0])),
            from + (to - from) * part * part * (3.0 - 2.0 * part),
        )
    };
    (0..=24).map(spot).collect()
}

/// Gives how many rows it takes, from `top` down.
fn draw(
    game: &Game,
    value: ValueId,
    sides: &[Vec<Stream>; 2],
    top: f64,
    marks: &mut Vec<Mark>,
) -> f64 {
    let (name, unit) = (game.value(value).name.text(), &game.value(value).unit);
    let totals = sides.each_ref().map(|side| side.iter().map(|it| it.amount).sum::<f64>());
    let thickness = |amount: f64| (VALUE_HEIGHT * amount / totals[0].max(totals[1])).max(0.04);
    let heights = sides
        .each_ref()
        .map(|side| side.iter().map(|it| (thickness(it.amount) + 0.15).max(1.0)).sum::<f64>());
    let height = heights[0].max(heights[1]).max(VALUE_HEIGHT);
    let middle = top + 1.0 + height / 2.0;
    for (side, streams) in sides.iter().enumerate() {
        let x = |x: f64| if side == 0 { x } else { 1.0 - x };
        let (ink, align) = [(Ink::nth(2), Align::Right), (Ink::nth(3), Align::Left)][side];
        let (mut outer, mut inner) =
            (middle - heights[side] / 2.0, middle - thickness(totals[side]) / 2.0);
        for Stream { name, amount, rule } in streams {
            let (thick, room) = (thickness(*amount), (thickness(*amount) + 0.15).max(1.0));
            let start = outer + (room - thick) / 2.0;
            marks.push(Mark::Band {
                lows: curve(start, inner, x),
                highs: curve(start + thick, inner + thick, x),
                ink,
            });
            marks.push(Mark::Block {
                from: (x(EDGES[0] - 0.006), start),
                to: (x(EDGES[0]), start + thick),
                ink,
            });
            let [left, right] =
                if side == 0 { [0.0, EDGES[0] - 0.014] } else { [x(EDGES[0] - 0.014), 1.0] };
            let y = outer + room / 2.0;
            marks.push(Mark::Label {
                from: (left, y),
                to_x: right,
                align,
                text: name.clone(),
                ink: Ink::TEXT,
            });
            let ends = [x(EDGES[0] + 0.008), x(EDGES[1])];
            let (text, align) = (in_unit(game, unit, *amount), [Align::Left, Align::Right][side]);
            marks.push(Mark::Label {
                from: (ends[side], y),
                to_x: ends[1 - side],
                align,
                text,
                ink: Ink::QUIET,
            });
            let (from, to) = ((left.min(ends[1]), outer), (right.max(ends[1]), outer + room));
            marks.extend(rule.clone().map(|rule| Mark::Link { from, to, rule }));
            (outer, inner) = (outer + room, inner + thick);
        }
    }
    let bar = [-1.0, 1.0].map(|way| middle + way * VALUE_HEIGHT / 2.0);
    marks.push(Mark::Block {
        from: (EDGES[1], bar[0]),
        to: (1.0 - EDGES[1], bar[1]),
        ink: Ink::TEXT,
    });
    let from = (EDGES[0], middle - height / 2.0 - 0.6);
    marks.push(Mark::Label {
        from,
        to_x: 1.0 - EDGES[0],
        align: Align::Middle,
        text: spoken(name),
        ink: Ink::TEXT,
    });
    height + 1.8
}

/// For the plan that brings the most rules and options into play.
pub fn chart(run: &Run) -> Option<Chart> {
    run.audited?;
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let public =
        || (0..game.values.len()).map(ValueId).filter(|&it| !game.value(it).name.is_private());
    let count =
        |plan| public().map(|it| sources(game, &run.ledgers()[plan], it).len()).sum::<usize>();
    let plan = results.scenario.plan_with_most(|plan| count(plan) as f64);
    let mut values: Vec<_> =
        public().map(|it| (it, streams(game, &run.ledgers()[plan], it))).collect();
    values.retain(|(_, sides)| sides.iter().any(|it| !it.is_empty()));
    // A value that is both fed and drained is a resource, and any other only a tally.
    values.sort_by_key(|(_, sides)| sides.iter().any(Vec::is_empty));
    let left_out = values.split_off(values.len().min(MOST_VALUES)).len();
    let mut marks = Vec::new();
    let rows = values
        .iter()
        .fold(0.0, |top, (value, sides)| top + draw(game, *value, sides, top, &mut marks));
    let title =
        format!("What feeds and drains each value, with the plan “{}”", results.plan_name(plan));
    let rest = if left_out > 0 { " More values are in the table of figures." } else { "" };
    let subtitle = format!(
        "Gains come in from the left, and losses leave on the right. Each is the average for a run, over all members. {}{rest}",
        sample_note(run)
    );
    let panel = Panel::untitled(Axis::blank((0.0, 1.0)), Axis::blank((rows, 0.0)), marks);
    let chart = Chart::new("flow", "ledger.csv", title, subtitle, vec![panel]);
    (rows > 0.0).then_some(Chart { height: (rows * ROW_PIXELS) as u32, ..chart })
}
