//! The commands that try many values: `optimize`, `sweep`, `tune`, `sensitivity` and `roll`.

use super::args;
use super::console::{Console, Outcome};
use super::inspect::rulebook;
use crate::disk::folder::Folder;
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::read::document::Document;
use crate::model::scenario::Scenario;
use crate::report::terminal;
use crate::study::grid::Grid;
use crate::study::optimize;
use crate::study::search::Request;
use crate::study::{roll, sensitivity, sweep, tune};

fn grid(varied: &args::Varied, play: &args::Play, console: &Console) -> Result<Grid> {
    let grid = Grid::new(play.load(&varied.scenario, console)?, &varied.vary)?;
    grid.warnings()?.iter().for_each(|warning| console.warn(warning));
    grid.scenario_at(grid.points().len() - 1).map(|_| grid)
}

pub fn optimize(args: &args::Optimize, console: &Console) -> Result<Outcome> {
    let scenario = args.play.load(&args.scenario, console)?;
    let question = Request { is_exact: args.exact, ..args.search.request() }.read(&scenario)?;
    let folder = args.output.folder(&args.scenario, false, &optimize::PRODUCTS)?;
    let best =
        console.with_progress(|progress| optimize::optimize(scenario, question, progress))?;
    console
        .say_json(&console.deliver(optimize::answer(&best)?, folder, &args.output)?)
        .map(|()| Outcome::Done)
}

pub fn sweep(args: &args::Sweep, console: &Console) -> Result<Outcome> {
    let grid = grid(&args.varied, &args.play, console)?;
    let extra =
        map_all(&args.metric, |name| grid.scenario.read_column(&Origin::loose("--metric", name)))?;
    let worth = args
        .worth
        .as_ref()
        .map(|worth| grid.scenario.read_worth(&Origin::loose("--worth", worth)))
        .transpose()?;
    let folder = args.output.folder(&args.varied.scenario, false, &sweep::PRODUCTS)?;
    let answer = console.with_progress(|progress| sweep::sweep(grid, &extra, worth, progress))?;
    console.say_json(&console.deliver(answer, folder, &args.output)?).map(|()| Outcome::Done)
}

pub fn tune(args: &args::Tune, console: &Console) -> Result<Outcome> {
    let grid = grid(&args.varied, &args.play, console)?;
    let intents = tune::intents(&grid.scenario, &args.want)?;
    let folder = args.output.folder(&args.varied.scenario, false, &tune::PRODUCTS)?;
    let answer = console.with_progress(|progress| tune::tune(grid, intents, progress))?;
    let outcome = if answer.facts.works { Outcome::Done } else { Outcome::Wanting };
    console.say_json(&console.deliver(answer, folder, &args.output)?).map(|()| outcome)
}

pub fn sensitivity(args: &args::Sensitivity, console: &Console) -> Result<Outcome> {
    let scenario = args.play.load(&args.scenario, console)?;
    let names = args.params.iter().chain(&args.param).flat_map(|names| names.split(','));
    let named: Vec<Word> =
        names.map(|name| Word::new(Origin::loose("the command", name))).collect();
    let folder = args.output.folder(&args.scenario, false, &sensitivity::PRODUCTS)?;
    let answer =
        console.with_progress(|progress| sensitivity::sensitivity(scenario, &named, progress))?;
    console.say_json(&console.deliver(answer, folder, &args.output)?).map(|()| Outcome::Done)
}

pub fn roll(args: &args::Roll, console: &Console) -> Result<Outcome> {
    let adjustments = args::Play { set: args.set.clone(), ..Default::default() }.adjustments()?;
    let scenario = match &args.rules {
        Some(name) => rulebook(name, adjustments)?,
        None => Scenario::new(Document::empty(), adjustments)?,
    };
    // A roll writes no report unless one is asked for.
    let out = args.output.out.clone().or_else(|| args.output.open.then(|| "reports/roll".into()));
    let folder = out
        .as_ref()
        .map(|out| {
            Folder::prepare(out, None, false, &args.output.pictures().files(&roll::PRODUCTS))
        })
        .transpose()?;
    let rolls: Vec<_> =
        args.expressions.iter().map(|text| Origin::loose("the roll", text)).collect();
    roll::warnings(&scenario, &rolls).iter().for_each(|warning| console.warn(warning));
    let mut answer = roll::roll(&scenario, &rolls)?;
    console.say(&terminal::text(&answer.page))?;
    answer.page.title = args.expressions.join(", ");
    if let Some(folder) = folder {
        let path = console.write(&answer, folder, &args.output)?;
        console.say(&format!("Report: {}\n", path.display()))?;
    }
    console.say_json(&answer).map(|()| Outcome::Done)
}
