//! Words one trajectory as a log, with a line for each rule and member on each day.

use super::measure::{Moment, Occurrence, Trace};
use crate::answer::log::{FinalMetric, Line, Log};
use crate::answer::names::all_named;
use crate::answer::sheet::yes_or_no;
use crate::answer::words::{amount, column_name, in_unit, span};
use crate::compile::program::{EventKind, Phase};
use crate::engine::dice::DieResult;
use crate::language::text::grouped;
use crate::model::game::campaign::When;
use crate::model::game::ids::{ById, ColumnId, MemberId};
use crate::model::game::tree::LabelKind;
use crate::model::game::{CustomDie, DAYS_COLUMN, FINISHED_COLUMN, Game, Shows, Unit};

pub fn log(trace: &Trace) -> Log {
    let game = &trace.plan.game;
    let results = trace.ending.iter().flat_map(|results| results.iter_enumerated());
    let metrics = results.map(|(column, &value)| FinalMetric {
        metric: game.metric_of(column).name.text().into(),
        member: game.columns[column].member.map(|member| game.member_name(Some(member)).into()),
        value,
    });
    Log {
        plan: trace.plan.name.written().into(),
        run: trace.trajectory + 1,
        day_name: game.day_name.clone(),
        cycles: game.cycles,
        outcome: trace.ending.as_ref().map_or(String::new(), |results| outcome(game, results)),
        lines: lines(trace),
        is_cut_off: trace.is_cut_off,
        metrics: metrics.collect(),
        ending: trace.ending.as_ref().map_or(Vec::new(), |results| ending(game, results)),
    }
}

fn outcome(game: &Game, results: &ById<ColumnId, f64>) -> String {
    let is_so = |column: Option<ColumnId>| column.is_some_and(|column| results[column] != 0.0);
    let days = span(game, results[DAYS_COLUMN] as u32);
    let how = match game.until {
        _ if is_so(game.lost_column()) => format!("The party was lost after {days}"),
        None => format!("All {days} were played"),
        Some(_) if is_so(Some(FINISHED_COLUMN)) => format!("The party was done after {days}"),
        Some(_) => format!("The party was still not done after {days}"),
    };
    let out = game
        .member_ids()
        .filter(|&it| is_so(game.out_column().and_then(|out| game.of_member(out, it))));
    match all_named(out.map(|member| game.member_name(Some(member)))) {
        nobody if nobody.is_empty() => format!("{how}."),
        members => format!("{how}, and {members} died or left."),
    }
}

fn ending(game: &Game, results: &ById<ColumnId, f64>) -> Vec<String> {
    let show = |column: ColumnId| match game.is_chance(column) {
        true => yes_or_no(results[column] != 0.0).to_owned(),
        false => amount(game, column, results[column]),
    };
    let line = |column: ColumnId| {
        let members = game.member_ids().filter(|_| game.members.len() > 1).filter_map(|member| {
            Some(format!(
                "{} {}",
                game.member_name(Some(member)),
                show(game.of_member(column, member)?)
            ))
        });
        let members: Vec<String> = members.collect();
        let members =
            if members.is_empty() { String::new() } else { format!(" ({})", members.join(", ")) };
        format!("{} {}{members}", column_name(game, column), show(column))
    };
    game.party_columns().map(line).collect()
}

fn lines(trace: &Trace) -> Vec<Line> {
    let game = &trace.plan.game;
    let mut lines: Vec<Line> = Vec::new();
    let gone_after = last_days(trace);
    for moment in &trace.moments {
        let is_gone = moment
            .member
            .and_then(|member| gone_after[member.0])
            .is_some_and(|last| moment.when > last);
        let Some(step) = step(game, moment).filter(|_| !is_gone) else { continue };
        let part = match moment.phase {
            Phase::Traits | Phase::Start(_) => "start",
            Phase::Setup(rule) => game.setup[rule.0].name.text(),
            Phase::Rule(rule) => game.rules[rule.0].name.text(),
            Phase::Adventure(rule) => game.adventure[rule.0].name.text(),
            Phase::Plan => "plan",
            Phase::Lost => "lost",
            Phase::Until => "until",
            Phase::Metric(metric) => game.metrics[metric].name.text(),
        };
        let member = moment.member.map_or("party", |_| game.member_name(moment.member));
        // Values start one by one for everyone, and read better gathered by member.
        let lookback = if matches!(moment.phase, Phase::Traits | Phase::Start(_) | Phase::Plan) {
            game.members.len() + 1
        } else {
            1
        };
        match lines.iter_mut().rev().take(lookback).find(|line| {
            (line.when, line.rule.as_str(), line.member.as_str()) == (moment.when, part, member)
        }) {
            Some(line) => line.steps.push(step),
            None => lines.push(Line {
                when: moment.when,
                rule: part.into(),
                member: member.into(),
                steps: vec![step],
            }),
        }
    }
    lines
}

/// For each member who ends up out, the last day on which a rule touched them. The plan goes on
/// picking for them after that, to no effect.
fn last_days(trace: &Trace) -> Vec<Option<When>> {
    let game = &trace.plan.game;
    let last_day = |member: MemberId| {
        let out = trace.ending.as_ref().ok()?[game.of_member(game.out_column()?, member)?];
        let mut own = trace.moments.iter().filter(|moment| moment.member == Some(member));
        own.rfind(|moment| moment.phase != Phase::Plan).filter(|_| out != 0.0).map(|last| last.when)
    };
    game.member_ids().map(last_day).collect()
}

fn step(game: &Game, moment: &Moment) -> Option<String> {
    let (what, before, after) = match &moment.occurrence {
        Occurrence::Roll { written, .. } if written.is_empty() => return None,
        Occurrence::Roll { written, falls, result }
            if falls.len() == 1 && fall(&falls[0]) == result.to_string() =>
        {
            return Some(format!("{written} rolls {result}"));
        }
        Occurrence::Roll { written, falls, result } => {
            let falls: Vec<String> = falls.iter().map(fall).collect();
            return Some(format!("{written} rolls [{}] = {result}", falls.join(", ")));
        }
        Occurrence::CustomRoll { faces, .. } if faces.is_empty() => return None,
        Occurrence::CustomRoll { die, faces } => {
            let faces: Vec<String> = faces.iter().map(|&index| face(game, die, index)).collect();
            return Some(format!("{} rolls [{}]", die.name, faces.join(", ")));
        }
        Occurrence::Note { what, before, after } => (what, *before, *after),
    };
    match what {
        EventKind::Ran(label) => match label.kind {
            LabelKind::TableRow => Some(format!("{after} is row \"{}\"", label.text)),
            LabelKind::Block => Some(format!("({})", label.text)),
            LabelKind::Rule | LabelKind::PlanRow => None,
        },
        EventKind::Changed(id) => {
            let value = game.value(*id);
            let show = |number: i32| {
                if value.unit == Unit::Money {
                    in_unit(game, &value.unit, number.into())
                } else {
                    grouped(number)
                }
            };
            let change = if matches!(moment.phase, Phase::Start(_)) {
                show(after)
            } else {
                format!("{} → {}", show(before), show(after))
            };
            (before != after).then(|| format!("{} {change}", value.name.text()))
        }
        EventKind::Day(..) | EventKind::ChangedFor(..) => None,
        EventKind::Drew(id) => {
            let kinds = &game.decks[id.0].kinds;
            Some(format!("{} gives {}", kinds.name, face(game, kinds, after as usize)))
        }
        EventKind::Shuffled(id) => {
            (after != 0).then(|| format!("{} is shuffled", game.decks[id.0].name.text()))
        }
        EventKind::Picked(id) => {
            let choice = &game.choices[id.0];
            let option = |index: i32| choice.options[index as usize].name.text();
            let (name, has_changed) = (choice.name.text(), before != after);
            let is_first = game.choices.iter().position(|it| it.kind == choice.kind) == Some(id.0);
            let picked = || format!("{name} {}", option(after));
            match moment.phase {
                Phase::Traits => Some(picked()),
                Phase::Plan => (is_first || after != 0 || has_changed).then(picked),
                _ => has_changed.then(|| format!("{name} {} → {}", option(before), option(after))),
            }
        }
    }
}

fn fall(fall: &DieResult) -> String {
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
    match die.shows {
        Shows::Number => return die.faces[index][0].to_string(),
        Shows::Reach => return (index + 1).to_string(),
        Shows::Symbols => {}
    }
    let shown = game.symbols.iter().zip(&die.faces[index]).filter(|(_, amount)| **amount != 0);
    let parts: Vec<String> = shown.map(|(symbol, amount)| format!("{amount:+} {symbol}")).collect();
    if parts.is_empty() { "blank".to_owned() } else { parts.join(" ") }
}
