//! The picture of `respite balance`: each price before and after, and each intent before and after.

use super::PRODUCTS;
use super::list::{range, shown};
use super::measure::Balanced;
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::intents::verdict_ink;

const NEW: Ink = Ink(0, 114, 178);
const MOST_INTENTS: usize = 40;

pub fn chart(balanced: &Balanced, headline: &str) -> Chart {
    let panels = vec![prices(balanced), intents(balanced)];
    let rows = panels.iter().map(|panel| panel.y.ticks.len()).max().unwrap_or(0);
    let subtitle = match balanced.ranges.is_empty() {
        true => "A hollow dot is today's value, and a full one is the nearest list's.",
        false => {
            "A hollow dot is today's value, and a full one is the new. The band is what was found to work."
        }
    };
    let chart = PRODUCTS.chart(headline, subtitle, panels).with_rows(rows, 46);
    Chart { across: 1, ..chart }
}

/// Each row has a scale of its own, since one price may be a hundred times another.
fn prices(Balanced { problem, list, ranges, .. }: &Balanced) -> Panel {
    let (mut names, mut marks) = (Vec::new(), Vec::new());
    for (index, row) in shown(problem, list).into_iter().zip((0..).map(f64::from)) {
        let (knob, new, ends) = (&problem.knobs[index], list[index], ranges.get(index).copied());
        let [low, high] = ends.unwrap_or([new; 2]);
        let [first, last] =
            [low.min(knob.today), high.max(knob.today)].map(|it| knob.positions[it]);
        let x = |place: usize| {
            if last > first { (knob.positions[place] - first) / (last - first) } else { 0.5 }
        };
        let dot = |place: usize, ink, is_hollow| Mark::Dot {
            at: (x(place), row),
            ink,
            is_hollow,
            label: Some(knob.text(place).into()),
        };
        let room = ends.map_or(String::new(), |ends| format!(" ({})", range(knob, ends)));
        names.push(format!("{}{room}", problem.knob_label(knob)));
        if let Some(ends) = ends {
            let tip = format!("{} works at {}", problem.knob_label(knob), range(knob, ends));
            marks.extend(Mark::bar((x(low), row - 0.2), (x(high), row + 0.2), NEW.faded(0.8), tip));
        }
        if new != knob.today {
            marks.extend([
                Mark::line(vec![(x(knob.today), row), (x(new), row)], Ink::CROWD),
                dot(new, NEW, false),
            ]);
        }
        marks.push(dot(knob.today, Ink::QUIET, true));
    }
    let x = Axis { title: String::new(), ends: (-0.05, 1.15), ticks: Vec::new(), has_grid: false };
    Panel {
        title: "The list, with each row on its own scale".into(),
        x,
        y: Axis::of_rows(names),
        marks,
    }
}

fn intents(Balanced { problem, before, after, .. }: &Balanced) -> Panel {
    let (mut texts, mut marks) = (Vec::<String>::new(), Vec::new());
    for &asked @ (party, _) in problem.demands.iter().flat_map(|demand| &demand.asked_of) {
        let text = problem.in_words(asked);
        let row = texts.iter().position(|known| *known == text).unwrap_or(texts.len());
        if row >= MOST_INTENTS {
            continue;
        }
        texts.extend((row == texts.len()).then(|| text.clone()));
        for (side, verification) in [before, after].into_iter().enumerate() {
            let (verdict, x, y) =
                (verification.judgement(asked).verdict, (2 * party + side) as f64, row as f64);
            let tip = format!("{text}: {}", verdict.name());
            let (from, to, ink) =
                ((x - 0.46, y - 0.35), (x + 0.46, y + 0.35), verdict_ink(verdict));
            marks.extend(Mark::bar(from, to, ink, tip));
            marks.push(Mark::Figure { from, to, text: verdict.name().into(), ink: ink.legible() });
        }
    }
    let columns = (0..problem.parties.len()).flat_map(|party| {
        ["today", "new"].map(|side| match problem.party_name(party) {
            "" => side.to_owned(),
            name => format!("{name}: {side}"),
        })
    });
    let (x, y) = (Axis::of_names("", columns), Axis::of_rows(texts));
    Panel { title: "What you meant to be true".into(), x, y, marks }
}
