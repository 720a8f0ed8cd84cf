//! The answer of `respite balance`.

use serde::Serialize;
use serde_json::{Value, json};

use super::knob::{Knob, List};
use super::list::{noun, price_table, range};
use super::measure::Balanced;
use super::obstacles::Obstacle;
use super::problem::{Demand, Problem};
use super::{PRODUCTS, chart};
use crate::analysis::judging::verdict::Verdict;
use crate::answer::intents::{self, judged};
use crate::answer::key::terms_in;
use crate::answer::names::{all_named, named, offer_named};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::sheet::{Field, Sheet, row};
use crate::answer::words::{counted, dice_used, percent, to_places, whole_percent};
use crate::answer::{Answer, premises};
use crate::language::diagnostic::Result;
use crate::language::text::{grouped, listing, spoken};
use crate::model::game::Param;
use crate::model::read::yaml;
use crate::study::worlds::USUAL_WORLDS;

/// A headline names at most this many changes.
const MOST_NAMED: usize = 3;
const MOST_OBSTACLES: usize = 5;

#[derive(Serialize)]
pub struct Facts {
    pub works: bool,
    #[serde(flatten)]
    chosen: Chosen,
}

/// Each path that changes, with its value.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Chosen {
    Set(Value),
    NearestMiss(Value),
}

pub fn answer(balanced: &Balanced) -> Result<Answer<Facts>> {
    let (problem, works) = (&balanced.problem, balanced.works());
    let (finding, basis) =
        ([finding(balanced), limits_of_worlds(balanced)].concat(), basis(balanced));
    let mut page = Page { finding, basis, ..premises::page_of(&problem.scenario) };
    let heading = if works { "The price list" } else { "The nearest list, which does not work" };
    let prices = price_table(problem, &balanced.list, &balanced.ranges);
    if works {
        page.add_keyed(heading, prices, &range_key(problem));
    } else if !balanced.changes().is_empty() {
        page.add_brief(heading, [prices.into()]);
    }
    let intents = intent_table(balanced);
    let key =
        [vec![intents::KEY.into()], terms_in(&problem.scenario.game, &intents)].concat().join(" ");
    page.add_keyed("The intents", intents, &key);
    page.add_next_steps(next_step(balanced));
    page.add("Before and after", [chart::chart(balanced, &page.finding[0]).into()]);
    let typed = |(path, value): (String, String)| {
        (path, value.parse::<i32>().map_or(value.into(), Value::from))
    };
    let set: Value = balanced.changes().into_iter().map(typed).collect();
    if works && !balanced.changes().is_empty() {
        let lines = yaml::write(&json!({ "set": set }))?;
        page.add(
            "As lines for the scenario",
            [Item::Code("Lines for the scenario".into(), lines.trim_end().into())],
        );
    }
    premises::add_premises(&mut page, &problem.scenario);
    let chosen = if works { Chosen::Set(set) } else { Chosen::NearestMiss(set) };
    let sheets = vec![
        price_sheet(balanced).printed_as("balance"),
        intent_sheet(balanced).printed_as("intents"),
    ];
    let mut answer = Answer::new(page, Facts { works, chosen }, sheets, &problem.scenario.game);
    answer.texts.push((PRODUCTS.tables[1], scenario_text(balanced)?));
    Ok(answer)
}

/// The scenario with the new prices, the intents that they were found for, and its rules in place.
pub fn scenario_text(Balanced { problem, list, after, .. }: &Balanced) -> Result<String> {
    let mut file = problem.scenario.with(&problem.overrides(list))?.standalone();
    if problem.has_new_intents {
        file["expect"] = problem.parties[0].intents.iter().map(|intent| intent.at.text()).collect();
        let parties = file.get_mut("parties").and_then(Value::as_object_mut).into_iter().flatten();
        parties
            .filter_map(|(_, own)| own.as_object_mut())
            .for_each(|own| _ = own.shift_remove("expect"));
    }
    if problem.takes_a_search()
        && after.effort != problem.scenario.search.asked.effort.unwrap_or(1.0)
    {
        file["search"]["effort"] = after.effort.into();
    }
    yaml::write(&file)
}

/// "the price of “inn” from 10p to 8p", or just how many change.
fn changes(problem: &Problem, list: &List) -> String {
    let change = |(knob, place): (&Knob, usize)| {
        format!(
            "{} from {} to {}",
            problem.knob_named(knob),
            knob.text(knob.today),
            knob.text(place)
        )
    };
    match &problem.changed(list).map(change).collect::<Vec<_>>()[..] {
        all if all.len() > MOST_NAMED => format!("the {} below", counted(all.len(), noun(problem))),
        few => listing(few),
    }
}

fn finding(balanced: &Balanced) -> Vec<String> {
    let Balanced { problem, list, before, after, .. } = balanced;
    let (total, noun) = (problem.demands.len(), noun(problem));
    let all_hold = match (total, problem.parties.len()) {
        (1, _) => problem.name_of(&problem.demands[0]),
        (_, 1) => "every intent holds".into(),
        (_, 2) => "every intent holds for both parties".into(),
        (_, parties) => format!("every intent holds for all {parties} parties"),
    };
    let all_hold = problem.robustness.as_ref().map_or(all_hold.clone(), |it| {
        format!(
            "{all_hold}, even in {} of the ways that the guesses could turn out",
            percent(it.share)
        )
    });
    if before.unmet(problem) == 0 {
        return vec![format!("No {noun} needs to change: at today's {noun}s, {all_hold}.")];
    }
    if !balanced.works() {
        let is_news = |it: &&Obstacle| total > 1 || !matches!(it, Obstacle::Unmet(_));
        let obstacles = balanced.obstacles.iter().filter(is_news).map(|it| obstacle(balanced, it));
        let mut sentences = vec![format!("No list was found at which {all_hold}.")];
        sentences.extend(obstacles.take(MOST_OBSTACLES));
        let met = total - after.unmet(problem);
        sentences.push(match problem.changed(list).count() {
            0 if total == 1 => {
                format!("Nothing did better than today's list, with {}.", leeway(problem))
            }
            0 => format!(
                "Today's list meets {met} of the {total}, and no list that was checked meets more."
            ),
            _ => format!(
                "The nearest list meets {met} of the {total}. It changes {}.",
                changes(problem, list)
            ),
        });
        return sentences;
    }
    let mut sentences = vec![format!("Change {}, and then {all_hold}.", changes(problem, list))];
    let unmet = before.unmet(problem);
    let by_party = if problem.parties.len() > 1 { ", counting each party's apart" } else { "" };
    sentences.extend(
        (total > 1)
            .then(|| format!("Today, {} of the {total} intents hold{by_party}.", total - unmet)),
    );
    if after.effort > problem.effort {
        sentences.push(format!(
            "It is a close call whether one option is needed. To see it confirmed by `respite check`, set `effort` under `search` to {}.",
            to_places(after.effort, 2)
        ));
    }
    let knobs = problem.knobs.iter().zip(list).zip(&balanced.ranges);
    let tight = knobs.filter(|((knob, place), [low, high])| **place != knob.today && low == high);
    let tight: Vec<String> = tight.map(|((knob, _), _)| problem.knob_named(knob)).collect();
    if (1..=MOST_NAMED).contains(&tight.len()) {
        sentences.push(format!(
            "There is little room: {} worked at no other amount that was tried.",
            listing(&tight)
        ));
    }
    sentences
}

/// "the price of “inn” from 0p to £2", or just how many could change.
fn leeway(problem: &Problem) -> String {
    let of = |knob: &Knob| {
        format!("{} anywhere from {}", problem.knob_named(knob), range(knob, [0, knob.last()]))
    };
    match problem.knobs.len() {
        ..=MOST_NAMED => listing(&Vec::from_iter(problem.knobs.iter().map(of))),
        count => format!("{} free to change", counted(count, noun(problem))),
    }
}

/// What `--robust` could not cover.
fn limits_of_worlds(Balanced { problem, after, .. }: &Balanced) -> Vec<String> {
    let failed = after.parties.iter().map(|party| party.in_worlds.failed).max().unwrap_or(0);
    let failures = (failed > 0).then(|| {
        let share = whole_percent(failed as f64 / USUAL_WORLDS as f64);
        format!("The rules fail in {share} of those ways, which were left out: `respite sensitivity` says why.")
    });
    let searches = (problem.robustness.is_some() && problem.takes_a_search()).then(|| {
        "Intents about best play were judged only with the guesses as they are written.".into()
    });
    failures.into_iter().chain(searches).collect()
}

fn obstacle(Balanced { problem, .. }: &Balanced, obstacle: &Obstacle) -> String {
    let name = |demand: &usize| problem.name_of(&problem.demands[*demand]);
    match obstacle {
        Obstacle::Unmet(demand) => {
            format!(
                "Even with the other intents set aside, no list was found at which {}.",
                name(demand)
            )
        }
        Obstacle::Doubtful(demand) => {
            format!("At best, it is too close to call whether {}.", name(demand))
        }
        Obstacle::UnneededWhenFree(demand, offer) => {
            let who = match problem.demands[*demand].asked_of[..] {
                [(party, _)] if problem.parties.len() > 1 => {
                    format!("{} does not need", named(problem.party_name(party)))
                }
                _ => "nobody needs".into(),
            };
            let option = offer_named(&problem.scenario.game, *offer);
            format!("No price saves {option}: {who} it even when it is free.")
        }
        Obstacle::Conflict(demands) => {
            let names: Vec<String> = demands.iter().map(name).collect();
            let which = if names.len() == 2 {
                "two cannot both".into()
            } else {
                format!("{} cannot all", names.len())
            };
            format!("As far as was tried, these {which} hold: {}.", names.join("; and "))
        }
    }
}

fn next_step(balanced @ Balanced { problem, after, obstacles, .. }: &Balanced) -> Option<String> {
    let is_open = |demand: &Demand| after.verdict(demand) != Verdict::Fails;
    let step = match obstacles.first() {
        _ if balanced.works() && balanced.changes().is_empty() => {
            "Keep these prices. To have new ones found, change your intents (under `expect`) to ask for something that is not true yet, such as that a plan which nobody chooses is a best buy."
        }
        _ if balanced.works() => "If you like this list, put it into your files with `--write`.",
        Some(Obstacle::UnneededWhenFree(..)) => "Make that option do more, or cut it.",
        Some(Obstacle::Conflict(_)) => {
            "Give up one of those intents, since the rest then look possible, or let more change with `--vary`."
        }
        Some(Obstacle::Unmet(_)) => {
            "Ask for less, or name more that may change with `--vary`, such as what an option gives."
        }
        _ if problem.demands.iter().all(is_open) => {
            "What it misses is too close to call, so more `--runs` or `--effort` may settle it."
        }
        _ => "Try more `--effort`, or let more change with `--vary`.",
    };
    Some(step.into())
}

fn basis(Balanced { problem, list, lists_tried, ranges, .. }: &Balanced) -> String {
    let noun = noun(problem);
    let lists = format!("{} of {noun}s", counted(lists_tried, "list"));
    let smaller =
        if problem.changed(list).count() > 0 { ", and a smaller change may exist" } else { "" };
    let experts = if problem.takes_a_search() {
        ", and from simulated experts who learned the game at that list"
    } else {
        ""
    };
    let (runs, dice) = (grouped(problem.scenario.runs), dice_used(problem.scenario.seed));
    let judged = format!(
        "The figures are for the list shown, from playing each plan {runs} times{experts}. {dice}"
    );
    match ranges.is_empty() {
        true => format!("{lists} were tried, and one that works may yet exist. {judged}"),
        false => format!("{lists} were tried{smaller}. {judged}"),
    }
}

fn range_key(problem: &Problem) -> String {
    let (noun, game) = (noun(problem), &problem.scenario.game);
    let is_left_out = |param: &&Param| {
        game.currency.is_named_in(param.definition.at.text())
            && problem.knobs.iter().all(|knob| knob.path.folded != param.name.key)
    };
    let guesses = premises::assumed(game).filter(is_left_out).map(|it| spoken(it.name.text()));
    let left_out = match all_named(guesses) {
        none if none.is_empty() => none,
        names => format!(
            " Amounts that are only guesses are left as they are, unless you name them with `--vary`: {names}."
        ),
    };
    format!(
        "Found to work: any one {noun} can go this low or this high, with the rest as listed, and every intent still holds. A range may be cut short by what was tried, which is up to four times today's {noun} unless you give a range with `--vary`.{left_out}"
    )
}

fn intent_table(Balanced { problem, list, before, after, .. }: &Balanced) -> Table {
    let sides = if problem.changed(list).count() == 0 { 1 } else { 2 };
    let has_parties = problem.parties.len() > 1;
    let row = |demand: &Demand| {
        let (party, place) = after.best_for(demand);
        let verified = &after.parties[party];
        let mut judgement = verified.judgements[place].clone();
        let share = verified.in_worlds.shares.get(place).copied().flatten();
        // Its figures are those with the guesses as written, so they cannot explain doubt in the worlds.
        if share.is_some() {
            judgement.verdict = Verdict::Holds;
        }
        let in_worlds = share.map(|it| format!("holds in {} of worlds; ", whole_percent(it.seen)));
        let figures =
            in_worlds.unwrap_or_default() + &judged(&verified.results, &[judgement])[0].figures;
        let verdicts = [before, after].map(|verification| verification.verdict(demand).name());
        let party = has_parties.then(|| problem.party_name(party));
        let words = problem.in_words(demand.asked_of[0]);
        let cells =
            [words.as_str()].into_iter().chain(party).chain(verdicts.into_iter().take(sides));
        cells.map(TableCell::from).chain([figures.into()]).collect()
    };
    let header = ["you meant that"].into_iter().chain(has_parties.then_some("party"));
    Table::new(
        header.chain(["today", "new"].into_iter().take(sides)).chain(["figures"]),
        problem.demands.iter().map(row),
    )
}

fn price_sheet(Balanced { problem, list, ranges, .. }: &Balanced) -> Sheet {
    let rows = problem.knobs.iter().enumerate().map(|(index, knob)| {
        let field = |place: usize| {
            let number = knob.settings[place].number.filter(|_| knob.is_numeric());
            number.map_or(knob.text(place).into(), Field::exact)
        };
        let [low, high] = [0, 1].map(|end| ranges.get(index).map(|ends| field(ends[end])));
        row![knob.path.written(), field(knob.today), field(list[index]), low, high]
    });
    Sheet::new(PRODUCTS.tables[0], "path,before,after,low,high".split(','), rows)
}

fn intent_sheet(Balanced { problem, before, after, .. }: &Balanced) -> Sheet {
    let asked = problem.demands.iter().flat_map(|demand| &demand.asked_of);
    let rows = asked.map(|&asked| {
        let [old, new] =
            [before, after].map(|verification| verification.judgement(asked).verdict.name());
        row![problem.intent(asked).at.text(), problem.party_name(asked.0), old, new]
    });
    Sheet::new(PRODUCTS.tables[2], "intent,party,before,after".split(','), rows)
}
