//! The answer of `respite sensitivity`.

use serde::Serialize;

use super::ends::{End, Swing, difference};
use super::measure::Sensitivity;
use super::together::{Advice, Together};
use super::{charts, finding, sheets};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::Interval;
use crate::answer::chart::Chart;
use crate::answer::intents::{self, meant};
use crate::answer::key::why_ruled_out;
use crate::answer::metrics::{price, unit_of_effect};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::words::{
    self, amount, between, column_name, signed, uncapitalised, whole_percent,
};
use crate::answer::{Answer, premises, standing};
use crate::language::text::{grouped, listing};
use crate::model::game::ids::{ColumnId, PlanId};
use crate::study::worlds::Share;

const NONE_WORKS: &str = "no plan works";

#[derive(Serialize)]
pub struct Facts {
    consequences: Vec<String>,
    /// The guesses that are surely worth knowing, the most valuable first.
    settle_first: Vec<String>,
    not_tried: Vec<String>,
    failed_worlds: usize,
}

pub fn answer(study: &Sensitivity) -> Answer<Facts> {
    let (scenario, together) = (&study.base.results.scenario, study.together.as_ref());
    let consequences: Vec<String> = (study.swings.iter().chain(&study.untried))
        .flat_map(|swing| {
            swing.ends.iter().filter_map(|end| finding::consequence(study, swing, end))
        })
        .collect();
    let mut page = Page { basis: basis(study), ..premises::page_of(scenario) };
    finding::add_to(&mut page, study);
    together.into_iter().for_each(|together| add_worlds(&mut page, study, together));
    page.add_next_steps(finding::next_step(study));
    page.add_brief("What one guess alone would change", [Item::List(consequences.clone())]);
    page.add("How far each guess moves the results", charts::tornado(study).map(Item::from));
    page.add_keyed("How much each guess changes the results", swings(study), &swings_key(study));
    page.add_brief("What those guesses are", [Item::List(meanings(study))]);
    page.add_brief("The other guesses", [Item::List(omissions(study))]);
    page.add("The plans as they stand", standing::plans(&study.base, &[]));
    premises::add_premises(&mut page, scenario);
    let ranked = together.into_iter().flat_map(|it| {
        it.worth_settling().into_iter().map(|(guess, _)| it.survey.guesses[guess].name.clone())
    });
    let facts = Facts {
        consequences,
        settle_first: ranked.collect(),
        not_tried: study.untried.iter().map(|it| it.guess.name.clone()).collect(),
        failed_worlds: together.map_or(0, |it| it.survey.failed.len()),
    };
    Answer::new(page, facts, sheets::all(study), &scenario.game)
}

fn add_worlds(page: &mut Page, study: &Sensitivity, together: &Together) {
    let with_chart = |table: Table, key: &str, chart: Option<Chart>| {
        table.with_key(key).into_iter().chain(chart.map(Item::from))
    };
    let (table, curves) = (sureness(study, together), charts::acceptability(study, together));
    let key = sureness_key(study, &table);
    page.add_brief("How sure the advice is", with_chart(table, &key, curves));
    let (table, bars) = (settle(study, together), charts::settle(study, together));
    let key = "Until a guess is settled, you may recommend the wrong plan. The cost is how much worse off that leaves a party, on average. It is only an estimate, shown at the worth where the guess matters most.";
    let mut key = vec![key.to_owned()];
    if table.rows.len() > 1 {
        key.push("A guess may be listed just because it changes how much a wrong call on another would cost. So settle the first and ask again: the rest may then stop mattering.".into());
    }
    let costs =
        together.worth_settling().into_iter().map(|(guess, at)| at.knowledge[guess].value.value);
    if !costs.is_sorted_by(|a, b| a >= b) {
        key.push("The order counts every example of what players might pay, while each cost shown is for just one.".into());
    }
    let place = if table.rows.is_empty() { &mut page.notes } else { &mut key };
    place.extend(unlisted_guesses(study, together));
    page.add_brief("Which guess to settle first", with_chart(table, &key.join(" "), bars));
    page.add_brief("Where the advice turns", [Item::List(finding::turns(study, together))]);
    let rows = study.base.judgements.iter().enumerate().map(|(index, judgement)| {
        let words = meant(&study.base.results, judgement);
        vec![
            words.into(),
            judgement.verdict.name().into(),
            share_cell(together.survey.holds_in(index)),
        ]
    });
    let caveat = match has_missed_failure(study, together) {
        true => {
            " Each world gets only a quick check. The longer check under “What one guess alone would change” can find a narrow failure that it misses, and is the one to trust."
        }
        false => "",
    };
    let table = Table::new(["you meant that", "today", "holds in"], rows);
    page.add_keyed("How often each intent holds", table, &format!("{}{caveat}", intents::KEY));
}

fn sureness_key(study: &Sensitivity, table: &Table) -> String {
    let game = &study.base.results.scenario.game;
    let mut standings = study.swings.iter().flat_map(Swing::standings).chain([&study.base]);
    let has_ties = standings.any(|it| !finding::twins(it).is_empty());
    let says = |words: &str| table.rows.iter().flatten().any(|it| it.text.contains(words));
    let parts = [
        Some("A guess is a number or a ruling that the rules mark as assumed, with a range that it could lie in.".into()),
        game.compare.map(|_| "Each row tries one example of what players might pay.".into()),
        Some("Today's best is the best plan with the guesses as they are written. Best on average also counts how much a plan wins or loses by, so it is the one to recommend until the guesses are settled.".into()),
        has_ties.then(|| "Two plans can come out exactly the same, as when a party that cannot afford one ends up playing the other. The intents then count only one as the best buy: the one whose picks the rules overrule less often, or else the first listed.".into()),
        says(NONE_WORKS).then(|| format!("A plan does not work if {}.", why_ruled_out(game))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

/// Whether an intent that holds in every world fails with some guess at an end of its range.
fn has_missed_failure(study: &Sensitivity, together: &Together) -> bool {
    let moved = study.swings.iter().flat_map(Swing::standings);
    let mut verdicts = moved.flat_map(|it| it.judgements.iter().enumerate());
    verdicts.any(|(intent, it)| {
        it.verdict == Verdict::Fails && together.survey.holds_in(intent).seen == 1.0
    })
}

fn share_cell(share: Share) -> TableCell {
    /// A margin of the usual size is left to the basis.
    const WIDE: f64 = 0.06;
    let margin = Some(share.interval()).filter(|it| it.margin() > WIDE);
    let margin = margin.map_or(String::new(), |it| format!(" ({})", between(it, whole_percent)));
    TableCell::figure(format!("{} of worlds{margin}", whole_percent(share.seen)), share.seen)
}

fn with_ties(cell: TableCell, tied: f64) -> TableCell {
    match tied {
        0.0 => cell,
        _ => TableCell { text: format!("{}, tied in {}", cell.text, whole_percent(tied)), ..cell },
    }
}

/// The heading of a column of worths, and how to fill it. None if the game has no cost and effect.
fn worths(study: &Sensitivity) -> Option<(String, impl Fn(&Advice) -> TableCell)> {
    let game = &study.base.results.scenario.game;
    let compare = game.compare?;
    let cell = move |advice: &Advice| {
        let worth = advice.goal.worth().unwrap_or(0.0);
        TableCell::figure(price(game, compare, worth), worth)
    };
    Some((format!("if {} is worth", unit_of_effect(game, compare)), cell))
}

fn sureness(study: &Sensitivity, together: &Together) -> Table {
    const MOST_RIVALS: usize = 2;
    let (heading, worth) = worths(study).unzip();
    let name =
        |plan: Option<PlanId>| plan.map_or(NONE_WORKS, |it| study.base.results.plan_name(it));
    let row = |advice: &Advice| {
        let share = |plan| together.survey.best_in(advice.aim, plan);
        let rivals = advice.rivals.iter().take(MOST_RIVALS);
        let rest: f64 = advice.rivals.iter().skip(MOST_RIVALS).map(|it| share(it.0).seen).sum();
        let rivals = rivals
            .map(|&(plan, _)| format!("{} in {}", name(plan), whole_percent(share(plan).seen)))
            .chain(
                (advice.rivals.len() > MOST_RIVALS)
                    .then(|| format!("other outcomes in {}", whole_percent(rest))),
            );
        let cells = [
            name(advice.today).into(),
            with_ties(
                share_cell(share(advice.today)),
                together.survey.tied_in(advice.aim, advice.today),
            ),
            Vec::from_iter(rivals).join(", ").into(),
            name(Some(advice.on_average)).into(),
        ];
        worth.iter().map(|cell| cell(advice)).chain(cells).collect()
    };
    let header = ["today's best", "stays best in", "best in other worlds", "best on average"]
        .map(String::from);
    Table::new(heading.into_iter().chain(header), together.advice.iter().map(row))
        .without_blank_columns()
}

fn settle(study: &Sensitivity, together: &Together) -> Table {
    let (game, (heading, worth)) = (&study.base.results.scenario.game, worths(study).unzip());
    let row = |(guess, advice): (usize, &Advice)| {
        let (value, show) =
            (advice.knowledge[guess].value, |it| amount(game, advice.goal.column(game), it));
        let cells = [
            together.survey.guesses[guess].label().into(),
            TableCell::figure(show(value.value), value.value),
            between(value, show).into(),
        ];
        cells.into_iter().chain(worth.iter().map(|cell| cell(advice))).collect()
    };
    let header = ["guess", "not knowing it costs", "range of that cost"].map(String::from);
    Table::new(header.into_iter().chain(heading), together.worth_settling().into_iter().map(row))
}

fn swings(study: &Sensitivity) -> Table {
    let (base, game) = (&study.base, &study.base.results.scenario.game);
    let columns = game.compared_columns();
    let row = |swing: &Swing| {
        let change = |&column: &ColumnId| {
            let cell = swing.most_moved(base, column);
            let at = |end: &End| end.standing.as_ref().ok().map(|it| difference(base, it, cell));
            let changes = swing.ends.each_ref().map(at);
            let show = |change: Option<Interval>| match change {
                None => "fails".into(),
                Some(it) if it.margin() < 0.1 * it.value.abs() => signed(game, column, it.value),
                Some(it) if it.margin() == 0.0 => signed(game, column, it.value),
                Some(it) if (it.low..=it.high).contains(&0.0) => "about 0".into(),
                Some(it) => format!("about {}", signed(game, column, two_figures(it.value))),
            };
            let most = changes.iter().flatten().map(|it| it.value.abs()).fold(0.0, f64::max);
            let text = match changes {
                [Some(_), Some(_)] if most == 0.0 => "no change".into(),
                [low, high] => format!(
                    "{} / {} ({})",
                    show(low),
                    show(high),
                    base.results.plan_name(cell.plan)
                ),
            };
            TableCell::figure(text, most)
        };
        let ends = swing.ends.each_ref().map(|end| swing.guess.text(end.level)).join(" / ");
        [swing.guess.label().into(), ends.into()]
            .into_iter()
            .chain(columns.iter().map(change))
            .collect()
    };
    let names = columns.iter().map(|&column| format!("change in {}", column_name(game, column)));
    Table::new(
        ["guess", "low / high"].map(String::from).into_iter().chain(names),
        charts::moving(study).map(row),
    )
}

fn swings_key(study: &Sensitivity) -> String {
    let game = &study.base.results.scenario.game;
    let has_chances = game.compared_columns().iter().any(|&column| game.is_chance(column));
    let points = if has_chances { " From 2% to 3% is one point." } else { "" };
    let lost = match game.lost_column() {
        Some(_) => {
            " A lost party plays no further, so a harsher guess can make it spend less and rest less."
        }
        None => "",
    };
    format!(
        "Each guess is tried alone, at the low end of its range / at the high end. The changes are for the plan in brackets, which it affects most.{points}{lost}"
    )
}

/// Each guess that changes the results, with today's value and what its author says of it.
fn meanings(study: &Sensitivity) -> Vec<String> {
    let meaning = |Swing { guess, .. }: &Swing| {
        let param = &study.base.results.scenario.game.params[guess.param.0];
        let said = format!("{} {}", param.doc, param.assumed.as_deref().unwrap_or_default());
        format!("{} is now {}. {}", guess.named(), param.definition.at.text(), said.trim())
    };
    charts::moving(study).map(meaning).collect()
}

fn two_figures(value: f64) -> f64 {
    let step = 10_f64.powf(value.abs().log10().floor() - 1.0);
    (value / step).round() * step
}

fn omissions(study: &Sensitivity) -> Vec<String> {
    let names = |swings: &mut dyn Iterator<Item = &Swing>| {
        Vec::from_iter(swings.map(|it| it.guess.named()))
    };
    let is_unseen = |swing: &&Swing| {
        let has_no_consequence =
            swing.ends.iter().all(|end| finding::consequence(study, swing, end).is_none());
        swing.size == 0.0 && study.swings[0].size > 0.0 && has_no_consequence
    };
    let lists = [
        (
            "Not used by any plan, or only by plans that are ruled out because too many of their runs go wrong",
            names(&mut study.untried.iter()),
        ),
        (
            "Used, but changing any one of these alone makes no difference to the results above",
            names(&mut study.swings.iter().filter(is_unseen)),
        ),
        ("These have no `range`, and so were not moved", study.without_range.clone()),
        ("These intents depend on best play, and were not judged", study.left_out.clone()),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists.map(|(lead, names)| format!("{lead}: {}.", listing(&names))).collect()
}

fn basis(study: &Sensitivity) -> String {
    let results = &study.base.results;
    let alone = format!(
        "For today's verdicts, and for each guess alone: {}",
        uncapitalised(&words::basis(&results.scenario, results.runs()))
    );
    let Some(Together { survey, .. }) = &study.together else { return alone };
    let runs = || survey.played.iter().map(|(_, outcome)| outcome.runs);
    let (fewest, most) = (runs().min().unwrap_or(0), runs().max().unwrap_or(0));
    let more = if most > fewest {
        format!(", or up to {} where plans were close", grouped(most))
    } else {
        String::new()
    };
    format!(
        "For the percentages of worlds, each plan was played {} times in each world{more}. They may be off by a few percentage points, and where one may be off by more, its range is in brackets. {alone}",
        grouped(fewest)
    )
}

/// The most that it could cost not to know a guess which was not shown to be worth settling.
fn unlisted_guesses(study: &Sensitivity, together: &Together) -> Option<String> {
    let is_listed = |guess: usize| together.advice.iter().any(|it| it.knowledge[guess].is_real);
    let bounds = together.advice.iter().flat_map(|advice| {
        let unlisted = advice.knowledge.iter().enumerate().filter(|(guess, _)| !is_listed(*guess));
        unlisted.map(|(_, knowledge)| (advice.goal, knowledge.value.high))
    });
    let (goal, most) = bounds.filter(|(_, high)| *high > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let most = finding::gain(&study.base.results.scenario.game, goal, most);
    Some(match together.worth_settling().is_empty() {
        true => format!(
            "Choosing a plan before a guess is settled could leave a party worse off, but by {most} at most."
        ),
        false => format!(
            "These costs are hard to measure, so the list may have missed a guess that costs up to {most}."
        ),
    })
}
