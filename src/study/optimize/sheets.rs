//! The files of `respite optimize`.

use serde_json::{Map, Value};

use super::PRODUCTS;
use super::found::Found;
use super::measure::BestPlay;
use super::players::takers;
use crate::analysis::judging::appraisal::{Appraisal, Doubt};
use crate::analysis::stats::interval::Interval;
use crate::answer::sheet::{Field, Sheet, row, yes_or_no};
use crate::answer::summary::ends;
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::written::{self, WrittenRow};
use crate::model::read::yaml;
use crate::study::search::CostlyHabit;

fn ends_or_blanks<'a>(interval: Option<Interval>) -> Vec<Field<'a>> {
    interval.map_or(vec![Field::Blank; 3], ends)
}

pub fn all(best: &BestPlay) -> Vec<Sheet> {
    let mut sheets = vec![plans(best).printed_as("best"), rows(best).printed_as("rows")];
    sheets.extend([players(best).printed_as("players"), who(best).printed_as("who")]);
    if best.question.has_verdicts {
        sheets.extend([
            options(best).printed_as("options"),
            when(best),
            habits(best).printed_as("habits"),
        ]);
    }
    sheets
}

fn plans(best: &BestPlay) -> Sheet {
    let results = &best.standing.results;
    let of = |found: &Found| {
        let [low, high] = match best.question.goal {
            Some(goal) => [goal.worth(); 2],
            None => [found.edges[0].or(Some(0.0)), found.edges[1]],
        };
        [
            row![results.plan_name(found.plan), low, high],
            ends(found.goal.figure(results, found.plan)),
            row![found.versus.map(|it| results.plan_name(it))],
            ends_or_blanks(found.versus.map(|it| found.goal.regret(results, it, found.plan))),
            row![found.rows.len() as u64, found.solved.map(|it| found.goal.sign() * it.loss)],
        ]
        .concat()
    };
    let header =
        "plan,worth_low,worth_high,goal,ci_low,ci_high,versus,gain,gain_low,gain_high,rows,bound";
    Sheet::new(PRODUCTS.tables[0], header.split(','), best.found.iter().map(of))
}

fn rows(best: &BestPlay) -> Sheet {
    let (results, game) = (&best.standing.results, &best.scenario.game);
    let all = best.found.iter().flat_map(|found| {
        found.rows.iter().zip(1_u64..).map(|(it, number)| {
            let picks: Vec<String> =
                it.written.pick_names(game).iter().map(|names| names.join(": ")).collect();
            row![
                results.plan_name(found.plan),
                number,
                it.written.names(game).join(", "),
                it.written.condition.clone(),
                picks.join(", "),
                it.share,
                it.purpose.gain().map(|loss| loss.value)
            ]
        })
    });
    Sheet::new(PRODUCTS.tables[1], "plan,row,who,if,picks,share,loss_if_dropped".split(','), all)
}

fn options(best: &BestPlay) -> Sheet {
    let of = |it: &Appraisal| {
        let [choice, option] = best.scenario.game.offer_names(it.offer);
        let names = row![it.goal.worth(), choice, option, it.role().name(), it.share];
        let help = it.doubt().map(|doubt| if doubt == Doubt::Luck { "runs" } else { "effort" });
        [
            names,
            ends_or_blanks(it.shown(it.banned)),
            ends_or_blanks(it.shown(it.forced)),
            row![it.tolerance, help],
        ]
        .concat()
    };
    let header = "worth,choice,option,verdict,share,banned,banned_low,banned_high,forced,forced_low,forced_high,tolerance,needs_more";
    Sheet::new(PRODUCTS.tables[2], header.split(','), best.appraisals.iter().map(of))
}

fn players(best: &BestPlay) -> Sheet {
    let all = best.ladders.iter().flat_map(|ladder| {
        ladder
            .rungs
            .iter()
            .map(|it| [row![it.rung.name(), ladder.goal.worth()], ends(it.figure)].concat())
    });
    Sheet::new(PRODUCTS.tables[4], "player,worth,goal,ci_low,ci_high".split(','), all)
}

fn who(best: &BestPlay) -> Sheet {
    let (game, choices) = (&best.scenario.game, &best.scenario.search.choices);
    let all = best.portraits.iter().flat_map(|portrait| {
        choices.iter().flat_map(|&choice| game.offers(choice)).flat_map(move |offer| {
            let [choice, option] = game.offer_names(offer);
            takers(game, portrait, offer).map(move |(member, share)| {
                row![portrait.goal.worth(), member, choice, option, share]
            })
        })
    });
    Sheet::new(PRODUCTS.tables[5], "worth,member,choice,option,share".split(','), all)
}

fn when(best: &BestPlay) -> Sheet {
    let maps = best
        .portraits
        .iter()
        .flat_map(|portrait| portrait.maps.iter().map(|map| (portrait.goal.worth(), map)));
    let all = maps.flat_map(|(worth, map)| {
        map.cells.iter().map(move |cell| {
            let [choice, option] =
                best.scenario.game.offer_names(Offer { choice: map.choice, option: cell.option });
            let [x, y] = [0, 1].map(|side| {
                row![map.axes[side].title.as_str(), map.axes[side].labels[cell.bins[side]].as_str()]
            });
            [row![worth, choice], x, y, row![option, cell.share, yes_or_no(cell.is_close)]].concat()
        })
    });
    Sheet::new(
        PRODUCTS.tables[6],
        "worth,choice,x,x_value,y,y_value,option,share,close".split(','),
        all,
    )
}

fn habits(best: &BestPlay) -> Sheet {
    let game = &best.scenario.game;
    let of = |it: &CostlyHabit| {
        let ([choice, option], [_, instead]) =
            (game.offer_names(it.offer), game.offer_names(it.instead));
        let names = row![
            best.scenario.plan_name(it.plan),
            it.goal.worth(),
            game.member_name(it.who),
            it.condition.clone(),
            choice,
            option,
            instead
        ];
        [names, ends(it.cost)].concat()
    };
    Sheet::new(
        PRODUCTS.tables[7],
        "plan,worth,who,if,choice,option,instead,cost,ci_low,ci_high".split(','),
        best.habits.iter().map(of),
    )
}

/// Each plan found, as it would stand in a scenario.
pub fn as_typed(best: &BestPlay) -> Vec<(&str, Value)> {
    let typed = |found: &Found| {
        let rows: Vec<WrittenRow> = found.rows.iter().map(|row| row.written.clone()).collect();
        (best.standing.results.plan_name(found.plan), written::to_json(&best.scenario.game, &rows))
    };
    best.found.iter().map(typed).collect()
}

/// The scenario with the plans found added to it, and its rules in place.
pub fn scenario_text(best: &BestPlay) -> Result<String> {
    let (scenario, mut file) = (&best.scenario, best.scenario.standalone());
    let mut plans = file["plans"].as_object().cloned().unwrap_or_default();
    if plans.is_empty() {
        plans.extend(
            scenario.plans.iter().map(|plan| (plan.name.written().to_owned(), Map::new().into())),
        );
    }
    plans.extend(as_typed(best).into_iter().map(|(name, rows)| (name.to_owned(), rows)));
    file["plans"] = Value::Object(plans);
    yaml::write(&file)
}
