//! The answer of `respite optimize`.

use indexmap::IndexMap;
use serde::Serialize;

use super::found::Found;
use super::measure::BestPlay;
use super::rows::{Purpose, in_words};
use super::{PRODUCTS, charts, player_charts, players, sheets};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judgement;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::results::Cell;
use crate::analysis::stats::interval::Interval;
use crate::answer::cautions::{beside, names};
use crate::answer::finding::{given_worth, price, stretch, unit_of_effect};
use crate::answer::intents::{self, Judged};
use crate::answer::key::keyed;
use crate::answer::options::{self, change, figure_name, goal_name, offer_name};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::standing::mean_cell;
use crate::answer::words::{self, amount, column_name, estimate, percent};
use crate::answer::{Answer, premises};
use crate::language::diagnostic::Result;
use crate::language::text::{grouped, listing};
use crate::model::game::ids::{ColumnId, Offer, OptionId, PlanId};

pub const ALL_DEFAULTS: &str = "Take the first option of every choice.";

#[derive(Serialize)]
pub struct Facts {
    runs: u64,
    seed: u64,
    wants: Vec<Judged>,
}

pub fn answer(best: &BestPlay) -> Result<Answer<Facts>> {
    let (scenario, results, game) = (&best.scenario, &best.standing.results, &best.scenario.game);
    let summary = options::sentences(game, &best.appraisals, |offer| {
        best.found.iter().any(|it| it.picks(offer))
    });
    let ladder = Vec::from_iter(players::ladder_sentence(best));
    let basis = words::basis(scenario, results.runs());
    let mut page = Page {
        finding: [vec![headline(best)], gaps(best), ladder, summary, cautions(best)].concat(),
        choices: choices(best),
        basis: format!(
            "{basis} The search used other dice, and better play may exist than it found. The verdicts are an expert's, who is not held to rows{}.",
            best.ladders.first().filter(|it| it.runs < scenario.runs).map_or(
                String::new(),
                |it| format!(" and was measured on {} trajectories", grouped(it.runs))
            )
        ),
        ..premises::page_of(scenario)
    };
    page.add("Found and typed", [charts::best(best, &page.finding[0]).into()]);
    for (place, found) in best.found.iter().enumerate() {
        let key = (place + 1 == best.found.len()).then(|| defaults(best)).flatten();
        page.add_brief(&heading(best, found), [rows(best, found)].into_iter().chain(key));
    }
    page.add_brief("Beside the plans typed", side_by_side(best));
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
    let habits = best.habits.iter().map(|habit| players::habit_sentence(best, habit));
    page.add_brief("The typed plans' costliest habits", [Item::List(habits.collect())]);
    premises::add_premises(&mut page, scenario);
    let facts =
        Facts { runs: scenario.runs, seed: scenario.seed, wants: intents::judged(results, &wants) };
    let texts = vec![(PRODUCTS.tables[3], sheets::scenario_text(best)?)];
    Ok(Answer { texts, ..Answer::new(page, facts, sheets::all(best), game) })
}

/// The best typed plan, what is gained over it, and that as a share of its figure.
fn gain(best: &BestPlay, found: &Found) -> Option<(PlanId, Interval, f64)> {
    let (results, versus) = (&best.standing.results, found.versus?);
    let gain = found.goal.regret(results, versus, found.plan);
    let size =
        found.goal.loss(results, versus).abs().max(found.goal.loss(results, found.plan).abs());
    Some((versus, gain, if size > 0.0 { gain.value / size } else { 0.0 }))
}

fn headline(best: &BestPlay) -> String {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let share = |found: &Found| gain(best, found).map_or(0.0, |(.., share)| share);
    let Some(found) = best.found.iter().max_by(|a, b| share(a).total_cmp(&share(b))) else {
        return "No plan was found.".into();
    };
    let goal = found.goal;
    let figure = |plan| amount(game, goal.column(game), goal.figure(results, plan).value);
    let own = format!("{} comes to {}", figure_name(game, goal), figure(found.plan));
    let lead = goal.worth().map_or("The".into(), |worth| given_worth(game, worth) + ", the");
    match gain(best, found) {
        None => {
            format!("{lead} best plan found has no fair rival among those typed. With it, {own}.")
        }
        Some((versus, gain, _)) if gain.high < 0.0 => format!(
            "{lead} best plan found{} falls short of {}: {own}, against {}.",
            if best.rivals.sound().any(|it| it == versus) {
                " in so few rows"
            } else {
                ", which keeps to tighter limits,"
            },
            results.plan_name(versus),
            figure(versus)
        ),
        Some((_, gain, _)) if gain.low <= 0.0 && best.found.len() > 1 => {
            "No plan was found that clearly beats the best of those typed, at any worth.".into()
        }
        Some((versus, gain, _)) if gain.low <= 0.0 => {
            format!(
                "{lead} best plan found does no better than {}: {own}.",
                results.plan_name(versus)
            )
        }
        Some((versus, _, share)) => {
            let is_a_saving = goal.loss(results, found.plan) >= 0.0 && share >= 0.005;
            let by = if is_a_saving { format!(" by {:.0}%", 100.0 * share) } else { String::new() };
            let typed = results.plan_name(versus);
            format!(
                "{lead} best plan found beats the best typed one{by}. {}, against {} with {typed}.",
                words::capitalised(&own),
                figure(versus)
            )
        }
    }
}

/// How far each plan is from the best of all strategies.
fn gaps(best: &BestPlay) -> Vec<String> {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let gap = |found: &Found| {
        let (solved, goal) = (found.solved?, found.goal);
        let own = goal.figure(results, found.plan);
        let short = goal.sign() * own.value - solved.loss;
        let gap = Interval { value: short, low: short - own.margin(), high: short + own.margin() };
        let how_far = match short > own.margin() + 1e-9 * solved.loss.abs() {
            true => format!("falls short of that by {}", change(game, goal, gap)),
            false => "cannot be told from that".into(),
        };
        let worth = goal
            .worth()
            .filter(|_| best.found.len() > 1)
            .map(|_| format!(" at {}", goal_name(game, goal)));
        let name =
            if best.found.len() > 1 { results.plan_name(found.plan) } else { "the plan found" };
        let freedom =
            if solved.is_within_bounds { "" } else { " and is held to no limit or condition" };
        Some(format!(
            "The best possible{} is {}, for a player who knows the whole state{freedom}; {name} {how_far}.",
            worth.unwrap_or_default(),
            amount(game, goal.column(game), goal.sign() * solved.loss),
        ))
    };
    best.found.iter().filter_map(gap).collect()
}

fn cautions(best: &BestPlay) -> Vec<String> {
    let results = &best.standing.results;
    let mut sentences = beside(&best.standing);
    for found in &best.found {
        let missed = found.wants.iter().filter(|want| want.verdict != Verdict::Holds);
        let name = results.plan_name(found.plan);
        sentences.extend(
            missed.map(|want| format!("On fresh dice, {name} is not shown to meet {}.", want.text)),
        );
    }
    let named = |plans: &[&(PlanId, String)]| {
        words::capitalised(&names(
            results,
            &plans.iter().map(|(plan, _)| *plan).collect::<Vec<_>>(),
        ))
    };
    let measured_against =
        |(plan, _): &&(PlanId, String)| best.found.iter().any(|it| it.versus == Some(*plan));
    for own @ (_, how) in best.rivals.past_limits.iter().filter(measured_against) {
        sentences.push(format!("{} counts, as it does in `run`, though {how}.", named(&[own])));
    }
    let mut by_reason: IndexMap<&str, Vec<_>> = IndexMap::new();
    best.rivals.excluded.iter().for_each(|own| by_reason.entry(&own.1).or_default().push(own));
    sentences.extend(by_reason.iter().map(|(why, plans)| match plans.len() {
        1 => format!("{} is not counted: {why}.", named(plans)),
        _ => format!("{} are not counted: {}.", named(plans), why.replacen("it ", "each ", 1)),
    }));
    sentences.extend(best.failure.iter().map(|failure| {
        format!(
            "Some plans were passed over, since the rules fail under them: {}.",
            failure.headline()
        )
    }));
    sentences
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
            let (size, typed) = (change(game, found.goal, gain), results.plan_name(versus));
            if gain.margin() == 0.0 && gain.value == 0.0 {
                return format!("nothing over {typed}");
            }
            format!("{size} over {typed}, at {}", goal_name(game, found.goal))
        });
        Some(vec![worths(best, found)?.into(), results.plan_name(found.plan).into(), over.into()])
    };
    let lead = format!("if {} is worth", unit_of_effect(game, game.compare?));
    let rows: Option<Vec<_>> = best.found.iter().map(row).collect();
    Some(Table::new([lead, "choose".into(), "which gains".into()], rows?))
}

fn heading(best: &BestPlay, found: &Found) -> String {
    let name = words::capitalised(best.standing.results.plan_name(found.plan));
    worths(best, found).map_or("The plan found".into(), |worths| format!("{name}, for {worths}"))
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
            Purpose::KeepsBan => "a ban needs it".into(),
            Purpose::KeepsLimit => "a limit needs it".into(),
        };
        let share = TableCell::figure(percent(row.share), row.share);
        vec![when.into(), picks.into(), share, loss]
    });
    Table::new(["when", "pick", "used", "lost without it"], rows).into()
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
    let names: Vec<String> = firsts.into_iter().map(|offer| offer_name(game, offer)).collect();
    let such_as = if names.is_empty() { String::new() } else { format!(": {}", listing(&names)) };
    let unless = match game.has_allowed() {
        true => " An option that is not allowed is passed over for the next.",
        false => "",
    };
    best.found.iter().any(|found| !found.rows.is_empty()).then(|| {
        Item::Text(format!(
            "For each choice, the first row that applies and names it wins. With none, take its first option{such_as}.{unless}"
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
    let figure = best
        .question
        .goal
        .map(|goal| if goal.worth().is_some() { "in all".into() } else { figure_name(game, goal) });
    let header = ["plan".to_owned()]
        .into_iter()
        .chain(figure)
        .chain(columns.iter().map(|&it| column_name(game, it)));
    keyed(
        Table::new(header, best.standing.found.iter().copied().chain(typed).map(row)),
        results.runs(),
    )
}
