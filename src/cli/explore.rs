//! The commands that try many values: `sweep`, `tune`, `sensitivity` and `roll`.

use super::console::Console;
use super::inspect::{read_column, rulebook};
use super::{Outcome, args};
use crate::language::count::{Quantity, quantity};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::document::Document;
use crate::model::scenario::Scenario;
use crate::report::folder::Folder;
use crate::report::{self, csv, terminal};
use crate::study::grid::Grid;
use crate::study::{roll, sensitivity, sweep, tune};

fn grid(varied: &args::Varied, play: &args::Play, console: &Console) -> Result<Grid> {
    let grid = Grid::new(play.load(&varied.scenario, console)?, &varied.vary)?;
    // Warnings that loading did not give are those of plans that hide a varied path.
    grid.scenario_at(0)?
        .warnings
        .iter()
        .skip(grid.scenario.warnings.len())
        .for_each(|warning| console.warn(warning));
    grid.scenario_at(grid.points().len() - 1).map(|_| grid)
}

pub fn sweep(args: &args::Sweep, console: &Console) -> Result<Outcome> {
    use report::sweep::{PICTURES, TABLES};
    let grid = grid(&args.varied, &args.play, console)?;
    let extra = map_all(&args.metric, |name| {
        read_column(&grid.scenario, &Origin::loose("--metric", name))
    })?;
    let worth = args
        .worth
        .as_ref()
        .map(|worth| read_worth(&grid.scenario, &Origin::loose("--worth", worth)))
        .transpose()?;
    let folder = args.output.folder(&args.varied.scenario, false, &TABLES, &PICTURES)?;
    let sweep = console.with_progress(|progress| sweep::sweep(grid, &extra, worth, progress))?;
    console
        .say_json(&console.deliver(
            &report::sweep::report(&sweep)?,
            folder,
            &args.output,
            &TABLES,
        )?)
        .map(|()| Outcome::Done)
}

fn read_worth(scenario: &Scenario, text: &Origin) -> Result<f64> {
    match (quantity(text, &scenario.game.currency)?, scenario.game.compare) {
        (_, None) => Err(text
            .error("a best buy needs a cost and an effect")
            .help("add `compare: { cost: …, effect: … }` to the scenario")),
        (Quantity::Amount(worth), _) => Ok(worth),
        (Quantity::Percentage(_), _) => Err(text
            .error("a worth is an amount, not a percentage")
            .help("give it in the units of the cost")),
    }
}

pub fn tune(args: &args::Tune, console: &Console) -> Result<Outcome> {
    use report::tune::{PICTURES, TABLES};
    let grid = grid(&args.varied, &args.play, console)?;
    let wanted = map_all(&args.want, |text| grid.scenario.intent(&Origin::loose("--want", text)))?;
    let intents = if wanted.is_empty() { grid.scenario.intents.clone() } else { wanted };
    if intents.is_empty() {
        return Err(Error::new("there is no intent to meet")
            .help("give one with `--want`, or under the scenario's `expect`"));
    }
    let folder = args.output.folder(&args.varied.scenario, false, &TABLES, &PICTURES)?;
    let tuning = console.with_progress(|progress| tune::tune(grid, intents, progress))?;
    console.say_json(&console.deliver(
        &report::tune::report(&tuning)?,
        folder,
        &args.output,
        &TABLES,
    )?)?;
    Ok(if tuning.works() { Outcome::Done } else { Outcome::Wanting })
}

pub fn sensitivity(args: &args::Sensitivity, console: &Console) -> Result<Outcome> {
    use report::sensitivity::{PICTURES, TABLES};
    let scenario = args.play.load(&args.scenario, console)?;
    let names = args.params.iter().chain(&args.param).flat_map(|names| names.split(','));
    let named: Vec<Word> =
        names.map(|name| Word::new(Origin::loose("the command", name))).collect();
    let folder = args.output.folder(&args.scenario, false, &TABLES, &PICTURES)?;
    let study =
        console.with_progress(|progress| sensitivity::sensitivity(scenario, &named, progress))?;
    console
        .say_json(&console.deliver(
            &report::sensitivity::report(&study)?,
            folder,
            &args.output,
            &TABLES,
        )?)
        .map(|()| Outcome::Done)
}

pub fn roll(args: &args::Roll, console: &Console) -> Result<Outcome> {
    use report::roll::{PICTURES, TABLES};
    let adjustments = args::Play { set: args.set.clone(), ..Default::default() }.adjustments()?;
    let scenario = match &args.rules {
        Some(name) => rulebook(name, adjustments)?,
        None => Scenario::new(Document::empty(), adjustments)?,
    };
    let folder = args
        .output
        .out
        .as_ref()
        .map(|out| Folder::prepare(out, None, false, &[&TABLES[..], &PICTURES[..]].concat()))
        .transpose()?;
    let rolls: Vec<_> =
        map_all(&args.expressions, |text| roll::roll(&scenario, &Origin::loose("the roll", text)))?
            .into_iter()
            .flatten()
            .collect();
    let mut report = report::roll::report(&scenario.game, &rolls)?;
    console.say(&terminal::text(&report.page))?;
    report.page.title = args.expressions.join(", ");
    if let Some(folder) = folder {
        console.say(&format!(
            "Report: {}\n",
            console.write(&report, folder, &args.output)?.display()
        ))?;
    }
    if console.json {
        report.json["odds"] = csv::json(&report.frames[0].1);
    }
    console.say_json(&report.json).map(|()| Outcome::Done)
}
