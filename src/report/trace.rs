//! One trajectory as a log.

use serde_json::{Value, json};

use super::words::{amount, capitalised, column_name, in_unit};
use crate::compile::program::{Doing, Happening};
use crate::engine::dice::Fall;
use crate::language::text::{grouped, harmless};
use crate::model::game::{CustomDie, Game, Unit};
use crate::model::tree::{LabelKind, MemberId};
use crate::study::trace::{Moment, Seen, Trace};

/// All that one rule did for one member at one go.
struct Line {
    day: u32,
    part: String,
    member: String,
    steps: Vec<String>,
}

fn lines(trace: &Trace) -> Vec<Line> {
    let game = &trace.plan.game;
    let mut lines: Vec<Line> = Vec::new();
    let gone_after = last_days(trace);
    for moment in &trace.moments {
        let is_gone = moment
            .member
            .and_then(|member| gone_after[member.0])
            .is_some_and(|last| moment.day > last);
        let Some(step) = step(game, moment).filter(|_| !is_gone) else { continue };
        let part = match moment.doing {
            Doing::Start(_) => "start",
            Doing::Setup(rule) => game.setup[rule].name.text(),
            Doing::Rule(rule) => game.rules[rule].name.text(),
            Doing::Plan => "plan",
            Doing::Until => "until",
            Doing::Metric(metric) => game.metrics[metric].name.text(),
        };
        let member = moment.member.map_or("party", |_| game.member_name(moment.member));
        // Values start one by one for everyone, and read better gathered by member.
        let reach = if matches!(moment.doing, Doing::Start(_) | Doing::Plan) {
            game.members.len() + 1
        } else {
            1
        };
        match lines.iter_mut().rev().take(reach).find(|line| {
            (line.day, line.part.as_str(), line.member.as_str()) == (moment.day, part, member)
        }) {
            Some(line) => line.steps.push(step),
            None => lines.push(Line {
                day: moment.day,
                part: part.into(),
                member: member.into(),
                steps: vec![step],
            }),
        }
    }
    lines
}

/// For each member who ends up out, the last day on which a rule touched them. The plan goes on
/// picking for them after that, to no effect.
fn last_days(trace: &Trace) -> Vec<Option<u32>> {
    let game = &trace.plan.game;
    let last_day = |member: MemberId| {
        let out = trace.ending.as_ref().ok()?[game.out_column()? + 1 + member.0];
        let mut own = trace.moments.iter().filter(|moment| moment.member == Some(member));
        own.rfind(|moment| moment.doing != Doing::Plan).filter(|_| out != 0).map(|last| last.day)
    };
    game.member_ids().map(last_day).collect()
}

fn step(game: &Game, moment: &Moment) -> Option<String> {
    let (what, before, after) = match &moment.seen {
        Seen::Roll { written, falls, result }
            if falls.len() == 1 && fall(&falls[0]) == result.to_string() =>
        {
            return Some(format!("{written} rolls {result}"));
        }
        Seen::Roll { written, falls, result } => {
            return Some(format!(
                "{written} rolls [{}] = {result}",
                falls.iter().map(fall).collect::<Vec<_>>().join(", ")
            ));
        }
        Seen::CustomRoll { faces, .. } if faces.is_empty() => return None,
        Seen::CustomRoll { die, faces } => {
            return Some(format!(
                "{} rolls [{}]",
                die.name,
                faces.iter().map(|&index| face(game, die, index)).collect::<Vec<_>>().join(", ")
            ));
        }
        Seen::Note { what, before, after } => (what, *before, *after),
    };
    match what {
        Happening::Ran(label) => match label.kind {
            LabelKind::TableRow => Some(format!("{after} is row \"{}\"", label.text)),
            LabelKind::Block => Some(format!("({})", label.text)),
            LabelKind::Rule | LabelKind::PlanRow => None,
        },
        Happening::Changed(id) => {
            let value = game.value(*id);
            let show = |number: i32| {
                if value.unit == Unit::Money {
                    in_unit(game, &value.unit, number.into())
                } else {
                    grouped(number)
                }
            };
            let change = if matches!(moment.doing, Doing::Start(_)) {
                show(after)
            } else {
                format!("{} → {}", show(before), show(after))
            };
            (before != after).then(|| format!("{} {change}", value.name.text()))
        }
        Happening::Picked(id) => {
            let choice = &game.choices[id.0];
            let option = |index: i32| choice.options[index as usize].name.text();
            match moment.doing {
                Doing::Plan => (id.0 == 0 || after != 0 || before != after)
                    .then(|| format!("{} {}", choice.name.text(), option(after))),
                _ => (before != after).then(|| {
                    format!("{} {} → {}", choice.name.text(), option(before), option(after))
                }),
            }
        }
    }
}

fn fall(fall: &Fall) -> String {
    let rerolled =
        fall.rerolled_from.map_or(String::new(), |first| format!("{first} rerolled to "));
    format!(
        "{rerolled}{}{}{}",
        fall.face,
        "!".repeat(fall.explosions as usize),
        if fall.kept { "" } else { " dropped" }
    )
}

fn face(game: &Game, die: &CustomDie, index: usize) -> String {
    if !die.has_symbols {
        return die.faces[index][0].to_string();
    }
    let shown = game.symbols.iter().zip(&die.faces[index]).filter(|(_, amount)| **amount != 0);
    let parts: Vec<String> = shown.map(|(symbol, amount)| format!("{amount:+} {symbol}")).collect();
    if parts.is_empty() { "blank".to_owned() } else { parts.join(" ") }
}

pub fn text(trace: &Trace) -> String {
    let game = &trace.plan.game;
    let lines = lines(trace);
    let widest = |text: fn(&Line) -> &str| {
        lines.iter().map(|line| text(line).chars().count()).max().unwrap_or(0).min(24)
    };
    let (part_width, member_width) = (widest(|line| &line.part), widest(|line| &line.member));
    let mut log = vec![format!(
        "Run {} of the plan {}",
        grouped(trace.trajectory + 1),
        trace.plan.name.written()
    )];
    let mut day = None;
    for line in &lines {
        if day.replace(line.day) != Some(line.day) {
            log.push(if line.day == 0 {
                "\nAt the start".to_owned()
            } else {
                format!("\n{} {}", capitalised(&game.day_name), line.day)
            });
        }
        log.push(format!(
            "  {:part_width$}  {:member_width$}  {}",
            line.part,
            line.member,
            line.steps.join("; ")
        ));
    }
    log.extend(
        trace.is_cut_off.then(|| "\nThe log is cut off here, at a million steps.".to_owned()),
    );
    if let Ok(results) = &trace.ending {
        log.push("\nAt the end".to_owned());
        let show = |column: usize| match game.metric_of(column).unit {
            Unit::Chance => if results[column] != 0 { "yes" } else { "no" }.to_owned(),
            _ => amount(game, column, results[column].into()),
        };
        for column in game.party_columns() {
            let members = (column + 1..game.columns.len())
                .take_while(|&own| game.columns[own].member.is_some() && game.members.len() > 1);
            let members: Vec<String> = members
                .map(|own| format!("{} {}", game.member_name(game.columns[own].member), show(own)))
                .collect();
            let members = if members.is_empty() {
                String::new()
            } else {
                format!(" ({})", members.join(", "))
            };
            log.push(format!("  {} {}{members}", column_name(game, column), show(column)));
        }
    }
    harmless(&log.join("\n")) + "\n"
}

pub fn json(trace: &Trace) -> Value {
    let game = &trace.plan.game;
    let log = lines(trace).into_iter().map(|line| json!({ "day": line.day, "rule": line.part, "member": line.member, "steps": line.steps }));
    let metrics = trace.ending.iter().flatten().enumerate().map(|(column, value)| {
        let member = game.columns[column].member.map(|member| game.member_name(Some(member)));
        json!({ "metric": game.metric_of(column).name.text(), "member": member, "value": value })
    });
    json!({ "plan": trace.plan.name.written(), "run": trace.trajectory + 1, "log": log.collect::<Value>(), "metrics": metrics.collect::<Value>() })
}
