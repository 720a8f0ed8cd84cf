//! The answer of `respite optimize`.

use serde::Serialize;

use super::finding::{self, gain};
use super::found::Found;
use super::measure::BestPlay;
use super::rows::{ALL_DEFAULTS, Purpose, in_words};
use super::{PRODUCTS, charts, player_charts, players, sheets};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judgement;
use crate::analysis::results::Cell;
use crate::analysis::stats::interval::Interval;
use crate::answer::finding::stretch;
use crate::answer::intents::{self, Judged};
use crate::answer::key::keyed;
use crate::answer::metrics::{price, unit_of_effect};
use crate::answer::names::{named, offer_label, offers_named};
use crate::answer::options::{self, Summary, change, figure_name, goal_name};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::standing::mean_cell;
use crate::answer::words::{self, column_name, estimate, percent};
use crate::answer::{Answer, premises};
use crate::language::diagnostic::Result;
use crate::language::text::grouped;
use crate::model::game::ids::{ColumnId, Offer, OptionId, PlanId};

#[derive(Serialize)]
pub struct Facts {
    runs: u64,
    seed: u64,
    wants: Vec<Judged>,
}

pub fn answer(best: &BestPlay) -> Result<Answer<Facts>> {
    let (scenario, results, game) = (&best.scenario, &best.standing.results, &best.scenario.game);
    let summary =
        Summary::of(game, &best.appraisals, |offer| best.found.iter().any(|it| it.picks(offer)));
    let basis = words::basis(scenario, results.runs());
    let mut page = Page {
        choices: choices(best),
        basis: format!(
            "{basis} Better play may exist than was found. The expert is a computer player that learned your game by playing it. The verdicts on options come from its play{}.",
            best.ladders.first().filter(|it| it.runs < scenario.runs).map_or(
                String::new(),
                |it| format!(", and its figures from {} runs", grouped(it.runs))
            )
        ),
        ..premises::page_of(scenario)
    };
    finding::add_to(&mut page, best, &summary);
    page.add_brief("Never worth taking", never_worth_taking(best, &summary));
    page.add("The plans found, and yours", [charts::best(best, &page.finding[0]).into()]);
    for (place, found) in best.found.iter().enumerate() {
        let key = (place + 1 == best.found.len()).then(|| defaults(best)).flatten();
        page.add_brief(&heading(best, found), [rows(best, found)].into_iter().chain(key));
    }
    page.add_brief("Beside your own plans", side_by_side(best));
    let wants: Vec<Judgement> = best.found.iter().flat_map(|found| found.wants.clone()).collect();
    page.add_brief("What was wanted", [intents::table(results, &wants).into()]);
    page.add_brief("How much thinking pays", players::ladder_table(best));
    page.add("The ladder of players", player_charts::ladder(best).map(Item::from));
    page.add_brief("The options", options::verdicts(game, &best.appraisals));
    page.add("What each option is worth", charts::options(best).map(Item::from));
    let by_goal: Vec<_> = best.appraisals.chunk_by(|a, b| a.goal == b.goal).collect();
    for own in by_goal.iter().filter(|_| by_goal.len() > 1) {
        let heading = format!("The options at {}", goal_name(game, own[0].goal));
        page.add(&heading, [options::figures(game, own).into()]);
    }
    page.add_brief("Members who keep to one thing", [Item::List(players::roles(best))]);
    page.add("Who takes what", player_charts::who(best).map(Item::from));
    page.add("When the expert takes what", player_charts::when(best).map(Item::from));
    add_habits(&mut page, best, &summary);
    page.add_next_steps(finding::next_steps(best, &summary));
    premises::add_premises(&mut page, scenario);
    let facts =
        Facts { runs: scenario.runs, seed: scenario.seed, wants: intents::judged(results, &wants) };
    let texts = vec![(PRODUCTS.tables[3], sheets::scenario_text(best)?)];
    Ok(Answer { texts, ..Answer::new(page, facts, sheets::all(best), game) })
}

fn never_worth_taking(best: &BestPlay, options: &Summary) -> Vec<Item> {
    let game = &best.scenario.game;
    let spared = (!options.unneeded.is_empty() && !options.spared.is_empty()).then(|| {
        Item::Text(format!(
            "{} {} left off this list, though marked “unneeded” below, because a plan found takes {}, if only as the first option of its choice.",
            offers_named(game, &options.spared),
            words::is_or_are(options.spared.len()),
            if options.spared.len() == 1 { "it" } else { "each" }
        ))
    });
    [Item::List(options.unneeded_by_choice(game))].into_iter().chain(spared).collect()
}

/// Of many, only each plan's costliest is brief.
fn add_habits(page: &mut Page, best: &BestPlay, options: &Summary) {
    const FEW: usize = 4;
    let habits = best.habits.iter().filter(|it| !options.unneeded.contains(&it.instead));
    let mut lists = [Vec::new(), Vec::new()];
    let mut last = None;
    for habit in habits {
        let is_lesser = best.habits.len() > FEW && last.replace(habit.plan) == Some(habit.plan);
        lists[usize::from(is_lesser)].push(players::habit_sentence(best, habit));
    }
    let [costliest, lesser] = lists.map(Item::List);
    page.add_brief("Your plans' costliest habits", [costliest]);
    page.add("Their other costly habits", [lesser]);
}

fn worths(best: &BestPlay, found: &Found) -> Option<String> {
    let game = &best.scenario.game;
    let compare = game.compare.filter(|_| best.found.len() > 1)?;
    let [low, high] = found.edges.map(|edge| edge.map(|worth| price(game, compare, worth)));
    Some(stretch(low, high))
}

fn choices(best: &BestPlay) -> Option<Table> {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let row = |found: &Found| {
        let over = gain(best, found).map_or(String::new(), |(versus, gain, _)| {
            let (size, typed) = (change(game, found.goal, gain), named(results.plan_name(versus)));
            if (gain.low..=gain.high).contains(&0.0)
                || size == change(game, found.goal, Interval::exactly(0.0))
            {
                return format!("nothing: your {typed} does as well");
            }
            format!("{size} over your {typed}, when that worth is {}", goal_name(game, found.goal))
        });
        Some(vec![worths(best, found)?.into(), results.plan_name(found.plan).into(), over.into()])
    };
    let lead = format!("if {} is worth", unit_of_effect(game, game.compare?));
    let rows: Option<Vec<_>> = best.found.iter().map(row).collect();
    Some(Table::new([lead, "choose".into(), "which leaves a party better off by".into()], rows?))
}

fn heading(best: &BestPlay, found: &Found) -> String {
    let (game, name) = (&best.scenario.game, named(best.standing.results.plan_name(found.plan)));
    game.compare.zip(worths(best, found)).map_or(
        format!("The plan found, {name}"),
        |(compare, worths)| {
            format!(
                "The plan found for when {} is worth {worths}, {name}",
                unit_of_effect(game, compare)
            )
        },
    )
}

fn rows(best: &BestPlay, found: &Found) -> Item {
    let game = &best.scenario.game;
    if found.rows.is_empty() {
        return Item::Text(ALL_DEFAULTS.into());
    }
    let words = in_words(game, &found.rows.iter().map(|row| &row.written).collect::<Vec<_>>());
    let rows = words.into_iter().zip(&found.rows).map(|([when, picks], row)| {
        let loss = match row.purpose {
            Purpose::Gains(loss) => TableCell::figure(change(game, found.goal, loss), loss.value),
            Purpose::GainsSafely(loss) => {
                let text =
                    format!("{}, and too many runs go wrong", change(game, found.goal, loss));
                TableCell::figure(text, loss.value)
            }
            Purpose::KeepsBan => "a banned option is taken".into(),
            Purpose::KeepsLimit => "too many runs go wrong".into(),
        };
        let share = TableCell::figure(percent(row.share), row.share);
        vec![when.into(), picks.into(), share, loss]
    });
    let at = found.goal.worth().map(|_| format!(", at {}", goal_name(game, found.goal)));
    let lost = format!("lost without it{}", at.unwrap_or_default());
    Table::new(["when", "pick", "used", &lost], rows).into()
}

/// How to read the rows, with the defaults that the plans fall back on.
fn defaults(best: &BestPlay) -> Option<Item> {
    let game = &best.scenario.game;
    let fallen_back_on = best.found.iter().flat_map(|found| {
        let picks = |is_last| {
            let rows = found.rows.iter().map(|row| &row.written);
            rows.filter(move |row| row.is_unconditional() == is_last).flat_map(|row| &row.picks)
        };
        picks(false).filter(move |pick| picks(true).all(|usual| usual.choice != pick.choice))
    });
    let mut firsts: Vec<Offer> =
        fallen_back_on.map(|pick| Offer { option: OptionId(0), ..*pick }).collect();
    firsts.sort();
    firsts.dedup();
    let names: Vec<String> = firsts.into_iter().map(|offer| offer_label(game, offer)).collect();
    let such_as = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
    let unless = match game.has_allowed() {
        true => " An option that is not allowed is passed over for the next.",
        false => "",
    };
    best.found.iter().any(|found| !found.rows.is_empty()).then(|| {
        Item::Text(format!(
            "To follow a plan, each member reads down its rows each {}. For each choice, the first row that fits decides. If none fits, they take the choice's first option{such_as}.{unless} Used: how often the row applies. If it has several picks, this counts the one that is used most. Lost without it: how much worse the plan does if the row is dropped and nothing takes its place, in {}.",
            game.day_name,
            match game.compare.filter(|_| best.found[0].goal.worth().is_some()) {
                Some(compare) => format!("total cost, if {} is worth the amount in that heading", unit_of_effect(game, compare)),
                None => figure_name(game, best.found[0].goal),
            }
        ))
    })
}

fn side_by_side(best: &BestPlay) -> Vec<Item> {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let is_shown = |column: &ColumnId| {
        game.party_columns().any(|it| it == *column)
            && best
                .question
                .goal
                .is_none_or(|goal| goal.worth().is_some() || goal.column(game) != *column)
    };
    let columns: Vec<ColumnId> = game.headline_columns().into_iter().filter(is_shown).collect();
    let order = best.question.goal.unwrap_or(Goal::Worth(0.0));
    let mut typed: Vec<PlanId> = best.scenario.plans.keys().collect();
    typed.sort_by(|&a, &b| order.loss(results, a).total_cmp(&order.loss(results, b)));
    let row = |plan: PlanId| {
        let figure = best.question.goal.map(|goal| {
            let figure = goal.figure(results, plan);
            TableCell::figure(estimate(game, goal.column(game), figure), figure.value)
        });
        let means = columns.iter().map(|&column| mean_cell(results, Cell { plan, column }));
        [results.plan_name(plan).into()].into_iter().chain(figure).chain(means).collect()
    };
    let figure = best.question.goal.map(|goal| figure_name(game, goal));
    let header = ["plan".to_owned()]
        .into_iter()
        .chain(figure)
        .chain(columns.iter().map(|&it| column_name(game, it)));
    let table = Table::new(header, best.standing.found.iter().copied().chain(typed).map(row));
    let total = best.question.goal.and_then(|goal| options::figure_key(game, goal));
    keyed(game, table, results.runs()).into_iter().chain(total.map(Item::Text)).collect()
}
